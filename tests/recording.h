/* Profiles with times, built sample by sample. */
#pragma once

#include "analysis/groups/categories.h"
#include "tests/support.h"

/* In seconds of CPU time. It shares its symbols with `beside`, if that is not NULL. */
static inline Profile *recording_new(const char *name, const Profile *beside)
{
    Profile *profile = profile_of_input(input_new(name));
    if (beside) {
        symbols_free(profile->symbols);
        profile->symbols = symbols_share(beside->symbols);
    }
    metric_set_unit(&profile->metric, UNIT_SECONDS);
    metric_set_name(&profile->metric, SPAN("cpu-clock"));
    profile->times = times_new();
    return profile;
}

/* A frame is "name", "name@module", or "!command". Names in brackets are waits, or have no symbol.
 */
static inline NodeId stack_of(Profile *profile, const char *frames)
{
    g_auto(GStrv) names = g_strsplit(frames, ";", 0);
    NodeId node = ROOT;
    for (char **name = names; *name; name++) {
        g_auto(GStrv) parts = g_strsplit(*name + (**name == '!'), "@", 2);
        Frame frame = {span_of(parts[0]), span_of(parts[1] ? parts[1] : ""), .kind = KIND_PROGRAM};
        if (**name == '!' || **name == '[')
            frame.kind = **name == '!' ? KIND_COMMAND : KIND_NO_SYMBOL;
        else if (parts[1] && g_str_has_prefix(parts[1], "lib"))
            frame.kind = KIND_LIBRARY;
        for (FrameKind wait = KIND_ASLEEP; wait <= KIND_RUNNABLE; wait++) {
            if (g_str_equal(*name, number_printf("[%s]", kind_name(wait)).text))
                frame.kind = wait;
        }
        node = tree_child(profile->tree, node, symbols_intern_frame(profile->symbols, &frame));
    }
    return node;
}

static inline void record(Profile *profile, const char *frames, const char *thread, Sample sample)
{
    sample.stack = stack_of(profile, frames);
    sample.thread =
        thread ? symbols_intern(profile->symbols, span_of(thread), KIND_COMMAND) : NO_SYMBOL;
    sample.has_time = true;
    profile_add_sample(profile, &sample);
}

static inline Profile *finished(Profile *profile)
{
    profile_sum(profile);
    profile->total = tree_total(profile->tree);
    return profile;
}

/* From lines such as "main;work 3", with no times. */
static inline Profile *stacks_of(const char *name, const Profile *beside, const char *lines)
{
    Profile *profile = recording_new(name, beside);
    g_clear_pointer(&profile->times, times_free);
    g_auto(GStrv) each = g_strsplit(lines, "\n", 0);
    for (char **line = each; *line && **line; line++) {
        char *space = strrchr(*line, ' ');
        *space = '\0';
        tree_add(profile->tree, stack_of(profile, *line), g_ascii_strtod(space + 1, NULL));
    }
    return finished(profile);
}

/* Six seconds at 1,000 samples a second: `load` for the first, then `parse` and `send` at random,
 * and `compact` in a thread of its own for the first quarter of each second from the third on. */
static inline Profile *server_with_phases(void)
{
    Profile *profile = recording_new("server", NULL);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int ms = 0; ms < 6000; ms++) {
        const Sample sample = {.weight = 0.001, .seconds = ms / 1000.0};
        if (ms < 1000)
            record(profile, "main;load;read", "server 1", sample);
        else if (ms >= 2000 && ms % 1000 < 250)
            record(profile, "janitor_main;compact;merge", "janitor 3", sample);
        else
            record(profile, g_rand_boolean(random) ? "main;serve;parse" : "main;serve;send",
                   "worker 2", sample);
    }
    profile->samples = 6000;
    return finished(profile);
}

static inline GArray *categories_named(const char *const *sources)
{
    GArray *patterns = patterns_new();
    for (; *sources; sources++)
        assert_true(patterns_add_category(patterns, *sources, NULL));
    return patterns;
}
