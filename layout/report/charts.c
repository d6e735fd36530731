/* The sections that are one chart each. */
#include "layout/report/sections.h"

#include <math.h>

enum { MAX_TREE_PATHS = 150, MAX_PREFIXES = 12, MAX_MODULES = 8, MIN_VALUES = 50 };

/* Of a page, for a distribution or a curve. */
#define MIN_FOR_LINES 0.22
#define MAX_FOR_LINES 0.36

void add_reversed_icicle(const Chapter *chapter)
{
    const Document *document = chapter->document;
    const Profile *profile = chapter->profile;
    if (!chapter_has_calls(chapter))
        return;
    g_autoptr(Profile) reversed = profile_reversed(
        profile, tree_total(profile->tree) * document->style->hairline / document->width);
    if (profile_exceeded(reversed))
        return;
    const double height = fmin(chapter_room_or_page(chapter, 0.3),
                               fmax(0.5 * document->height, 20 * document->style->row));
    ChartBlock block = chapter_chart_block(
        chapter, &icicle_chart, "Reversed icicle",
        "Stacks merged from the leaf: callers hang under each function.", height);
    block.request.input = (ChartInput){(const Profile *[]){reversed}, 1, NULL};
    g_autoptr(GPtrArray) remarks = g_ptr_array_new();
    if (profile_has_pruned_stacks(profile))
        g_ptr_array_add(remarks, (gpointer) "Widths follow the call paths that the input lists, so "
                                            "they can differ from its figures for self.");
    block.remarks = remarks;
    chapter_add_chart(chapter, &block);
}

/* The options of the axis and of the rows are meant for the weights, and not for these. */
static void add_lines(const Chapter *chapter, const Chart *chart, const char *title,
                      const char *subtitle)
{
    const Document *document = chapter->document;
    const double part = chapter->max_bars > 0 ? MIN_FOR_LINES : MAX_FOR_LINES;
    const double height = fmin(chapter_room_or_page(chapter, MIN_FOR_LINES),
                               fmax(part * document->height, 15 * document->style->row));
    ChartBlock block = chapter_chart_block(chapter, chart, title, subtitle, height);
    block.request.options.axis_max = 0;
    block.request.options.top = 0;
    block.request.options.normalize = false;
    chapter_add_chart(chapter, &block);
}

/* Any column of a table can be read as values. Ten rates of a sweep are no distribution, though. */
void add_distribution(const Chapter *chapter)
{
    const Profile *profile = chapter->profile;
    if (!profile->distributions || profile->distributions->series->len == 0)
        return;
    const Series *first = &g_array_index(profile->distributions->series, Series, 0);
    const bool is_primary = profile_is_distribution(profile);
    const bool is_sweep = profile_has_rows(profile) && profile->table->parameter_name;
    if (!is_primary && first->name != NO_SYMBOL && unit_seconds(profile->distributions->unit) > 0)
        add_lines(chapter, &distribution_chart, "Durations", "How long each single one took.");
    else if (is_primary || (first->values->count >= MIN_VALUES && !is_sweep))
        add_lines(chapter, &distribution_chart, "Distribution", NULL);
}

void add_curve(const Chapter *chapter)
{
    add_lines(chapter, &curve_chart, "Curve", NULL);
}

void add_groups(const Chapter *chapter)
{
    const GroupBy by = grouping_suggested(chapter->profile, MAX_PREFIXES);
    if (by == GROUP_BY_NOTHING)
        return;
    ChartBlock block =
        chapter_chart_block(chapter, &bars_chart, by == GROUP_BY_MODULE ? "By module" : "By prefix",
                            NULL, chapter_room_or_page(chapter, 0.2));
    block.request.options.group_by = by;
    block.request.options.top = by == GROUP_BY_MODULE ? MAX_MODULES : MAX_PREFIXES;
    chapter_add_chart(chapter, &block);
}

static size_t count_paths(const Profile *profile, double min_share)
{
    size_t count = 0;
    for (NodeId id = 1; id < profile->tree->count; id++)
        count += profile_share(profile, profile_node(profile, id)->total) >= min_share;
    return count;
}

static bool ends_in_stub(const Plot *plot, const Document *document)
{
    const Drawing *last = plot->parts->pdata[plot->parts->len - 1];
    return plot->parts->len > 1 && last->height < 0.15 * document->height;
}

/* Takes the least of a few round shares that leaves the tree a few pages long, and ends it well.
 * A comparison gets what fits on a page. */
void add_call_tree(const Chapter *chapter)
{
    static const double shares[] = {0.5, 0.75, 1, 1.5, 2, 2.5, 3, 4, 5, 10};
    if (!chapter_has_calls(chapter))
        return;
    const double asked = chapter->figure->options.min_share;
    ChartBlock block = chapter_chart_block(chapter, &tree_chart, "Call tree", NULL,
                                           chapter_room_or_page(chapter, 0.2));
    if (chapter->input.comparison) {
        block.request.height = chapter_room_or_page(chapter, 0.4);
        chapter_add_chart(chapter, &block);
        return;
    }
    block.request.continued_height = chapter->document->height;
    for (size_t i = 0; i < G_N_ELEMENTS(shares); i++) {
        const bool is_settled = asked > 0 || i + 1 == G_N_ELEMENTS(shares);
        if (!is_settled && count_paths(chapter->profile, shares[i]) > MAX_TREE_PATHS)
            continue;
        block.request.options.min_share = asked > 0 ? asked : shares[i];
        g_autoptr(Plot) plot = chapter_draw(&block);
        if (plot && (is_settled || !ends_in_stub(plot, chapter->document))) {
            document_add_section(chapter->document, plot->parts, block.title);
            return;
        }
    }
}

void add_call_graph(const Chapter *chapter, double height)
{
    if (!chapter_has_calls(chapter))
        return;
    const ChartBlock block = chapter_chart_block(chapter, &graph_chart, "Call graph", NULL, height);
    chapter_add_chart(chapter, &block);
}
