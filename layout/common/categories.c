#include "layout/common/categories.h"

#include "model/error.h"

#include <math.h>

/* In ems. */
#define MAX_LABEL_WIDTH 17

static Paint paint_at(const Theme *theme, size_t place, bool is_other)
{
    return is_other ? theme->other : theme->categories[place];
}

Paint category_paint(const Theme *theme, const Groups *categories, SymbolId id)
{
    const FrameKind wait = group_wait_kind(categories, id);
    return kind_is_wait(wait) ? theme_kind_paint(theme, wait)
                              : paint_at(theme, id, id == categories->rest);
}

static size_t count_names(const GArray *categories)
{
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; patterns_given(categories) && i < categories->len; i++)
        g_hash_table_add(names, g_array_index(categories, Pattern, i).replacement);
    g_hash_table_remove(names, NAME_OTHER);
    return g_hash_table_size(names);
}

bool chart_check_categories(const ChartInput *input, const ChartOptions *options,
                            const char *chart_name, GError **error)
{
    const Grouping grouping = grouping_of(options->group_by, options->categories);
    if (patterns_given(options->categories) && grouping.by != GROUP_BY_CATEGORY) {
        return fail(error, ERROR_USAGE,
                    "--category and --group-by both say what the parts are; give one of them");
    }
    if (count_names(options->categories) > MAX_CATEGORIES) {
        return fail(error, ERROR_USAGE,
                    "colours can tell at most %d categories apart; give two patterns the same "
                    "name, or draw `bars --group-by category`",
                    MAX_CATEGORIES);
    }
    g_autoptr(GPtrArray) sides = chart_input_sides(input);
    for (guint i = 0; i < sides->len; i++) {
        if (!groups_check(sides->pdata[i], grouping, chart_name, error))
            return false;
    }
    return true;
}

Groups *chart_categories_new(const ChartRequest *request)
{
    const ChartOptions *options = &request->options;
    g_autoptr(GPtrArray) sides =
        chart_input_sides(request->panels ? request->panels : &request->input);
    return categories_new((const Profile *const *)sides->pdata, sides->len,
                          grouping_of(options->group_by, options->categories), options->top,
                          options->min_share);
}

static double label_width(const ChartRequest *request)
{
    const double em = request->style->font_size;
    return fmin(MAX_LABEL_WIDTH * em, request->width - 2 * em);
}

/* A highlight that matches no part leaves them all as they are. */
static void mute_unmatched(Palette *parts, const ChartRequest *request)
{
    const GArray *highlight = request->options.highlight;
    bool has_match = false;
    for (size_t i = 0; i < parts->count; i++)
        has_match |= patterns_match(highlight, parts->names[i]);
    for (size_t i = 0; i < parts->count && has_match; i++) {
        if (!patterns_match(highlight, parts->names[i]))
            parts->paints[i].fill =
                color_mix(parts->paints[i].fill, request->style->theme->background, 0.6);
    }
}

Palette palette_of_categories(const ChartRequest *request, const Groups *categories)
{
    Palette parts = {.count = categories->names->count};
    for (SymbolId id = 0; id < categories->names->count; id++) {
        const Symbol *symbol = &categories->names->items[id];
        const double width = label_width(request);
        const FrameKind wait = group_wait_kind(categories, id);
        const char *label = kind_is_wait(wait) ? kind_name(wait)
                            : categories->are_functions
                                ? label_symbol(request->labeler, symbol, FACE_REGULAR, width)
                                : label_text(request->labeler, symbol->name, FACE_REGULAR, width);
        parts.order[id] = id;
        parts.names[id] = symbol->name;
        parts.labels[id] = label ? label : symbol->name;
        /* --color takes the whole name, or the one that the legend shows. */
        const Paint paint = category_paint(request->style->theme, categories, id);
        parts.paints[id] =
            chart_paint_of(request, symbol->name, chart_paint_of(request, parts.labels[id], paint));
    }
    mute_unmatched(&parts, request);
    return parts;
}

Palette palette_of_names(const ChartRequest *request, const char *const *names, size_t count,
                         bool has_other)
{
    Palette parts = {.count = count};
    for (size_t i = 0; i < count; i++) {
        const char *label =
            label_text(request->labeler, names[i], FACE_REGULAR, label_width(request));
        parts.order[i] = (SymbolId)i;
        parts.names[i] = names[i];
        parts.labels[i] = label ? label : names[i];
        parts.paints[i] = chart_paint_of(
            request, names[i], paint_at(request->style->theme, i, has_other && i + 1 == count));
    }
    mute_unmatched(&parts, request);
    return parts;
}

void palette_add_legend(const Palette *parts, const CategoryWeights *weights, Plot *plot)
{
    for (size_t i = 0; i < parts->count; i++) {
        if (weights->of[i] > 0)
            plot_add_legend(plot, parts->labels[i], parts->paints[i]);
    }
    plot->needs_legend = true;
}
