/* Draws bars from text, and reads them as a person would. */
#pragma once

#include "analysis/names/projection.h"
#include "tests/scenes.h"

static inline Scene *bars_of_input(ChartInput input, const char *size_name, ChartOptions options)
{
    const Style style = fixed_style(size_name, THEMES[0]);
    return layout_checked((Figure){&style, &bars_chart, input, options, .has_pages = true});
}

static inline Scene *bars_of(const char *text, ChartOptions options)
{
    g_autoptr(Profile) profile = read_text(text);
    return layout_simply(&bars_chart, profile, "screen", options);
}

static inline Scene *bars_of_pair(const char *first_text, const char *second_text,
                                  ChartOptions options)
{
    g_autoptr(Profile) first = read_text(first_text);
    g_autoptr(Profile) second = read_text(second_text);
    profiles_align((Profile *[]){first, second}, 2, PROJECT_FUNCTIONS);
    return bars_of_input((ChartInput){(const Profile *[]){first, second}, 2, NULL}, "screen",
                         options);
}

static inline Scene *bars_of_change(const char *before_text, const char *after_text, bool normalize)
{
    g_autoptr(Profile) before = read_text(before_text);
    g_autoptr(Profile) after = read_text(after_text);
    g_autoptr(Comparison) comparison = compare_profiles(before, after, normalize);
    return bars_of_input((ChartInput){(const Profile *[]){after}, 1, comparison}, "screen",
                         (ChartOptions){.normalize = normalize});
}

/* Rows are drawn from left to right and from the top down, so `words` can span several. */
#define assert_says(scene, words)                                                                  \
    do {                                                                                           \
        g_autofree char *said_ = scene_text(scene);                                                \
        assert_contains(said_, words);                                                             \
    } while (0)

static inline double bar_width(const Scene *scene, const char *name)
{
    return tooltip_of(scene, name)->box.width;
}
