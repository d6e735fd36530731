/* The sections that are one chart each. */
#include "layout/report/sections.h"
#include "model/transform.h"

#include <math.h>

enum { MAX_TREE_PATHS = 150, MIN_GROUPED_ROWS = 20, MAX_PREFIXES = 12, MAX_MODULES = 8 };

static void add_chart_block(const Chapter *chapter, const ChartBlock *block)
{
    g_autoptr(Plot) plot = chapter_draw(block);
    if (plot)
        document_add_section(chapter->document, plot->parts, block->title);
}

void add_large_flame(const Chapter *chapter, size_t labels_so_far)
{
    if (!chapter_has_calls(chapter))
        return;
    const double height =
        fmin(chapter_room_or_page(chapter, 0.45),
             fmax(0.6 * chapter->document->height, 30 * chapter->document->style->row));
    const ChartBlock block =
        chapter_chart_block(chapter, &flame_chart, "Flame graph in detail",
                            "The same stacks, with room for more of their frames.", height);
    g_autoptr(Plot) plot = chapter_draw(&block);
    if (plot && plot_label_count(plot) > labels_so_far)
        document_add_section(chapter->document, plot->parts, block.title);
}

void add_reversed_icicle(const Chapter *chapter)
{
    const Document *document = chapter->document;
    const Profile *profile = chapter->profile;
    if (!chapter_has_calls(chapter))
        return;
    g_auto(Transformed) reversed = transform_reverse(
        profile->tree, tree_total(profile->tree) * document->style->hairline / document->width);
    if (reversed.tree->exceeded)
        return;
    /* The chart reads only the tree, so all else is borrowed and a large profile is not copied. */
    Profile view = *profile;
    view.tree = reversed.tree;
    view.times = NULL;
    view.is_reversed = true;
    const double height = fmin(chapter_room_or_page(chapter, 0.3),
                               fmax(0.5 * document->height, 20 * document->style->row));
    ChartBlock block = chapter_chart_block(
        chapter, &icicle_chart, "Reversed icicle",
        "Stacks merged from the leaf: callers hang under each function.", height);
    block.request.input = (ChartInput){(const Profile *[]){&view}, 1, NULL};
    g_autoptr(GPtrArray) remarks = g_ptr_array_new();
    if (profile_has_pruned_stacks(profile))
        g_ptr_array_add(remarks, (gpointer) "Widths follow the call paths that the input lists, so "
                                            "they can differ from its figures for self.");
    block.remarks = remarks;
    add_chart_block(chapter, &block);
}

static size_t count_modules(const Profile *profile)
{
    g_autoptr(GHashTable) modules = g_hash_table_new(g_str_hash, g_str_equal);
    for (SymbolId symbol = 0; symbol < profile->symbols->count; symbol++) {
        const char *module = profile_symbol(profile, symbol)->module;
        if (module)
            g_hash_table_add(modules, (gpointer)module);
    }
    return g_hash_table_size(modules);
}

/* Whether any of the heaviest prefixes joins several rows. */
static bool prefixes_join_rows(const Profile *profile)
{
    g_autoptr(GroupMap) map = group_map_new(&profile, 1, (Grouping){.by = GROUP_BY_PREFIX});
    g_autofree uint32_t *members = group_map_members(map, profile->symbols);
    g_autofree double *weights = group_map_weigh(map, profile);
    double joined = 0;
    for (SymbolId group = 0; group < map->names->count; group++)
        joined = fmax(joined, members[group] > 1 ? weights[group] : 0);
    size_t heavier = 0;
    for (SymbolId group = 0; group < map->names->count; group++)
        heavier += weights[group] > joined;
    return joined > 0 && heavier < MAX_PREFIXES;
}

static void add_grouped_bars(const Chapter *chapter, const char *title, GroupBy by, size_t top)
{
    ChartBlock block =
        chapter_chart_block(chapter, &bars_chart, title, NULL, chapter_room_or_page(chapter, 0.2));
    block.request.options.group_by = by;
    block.request.options.top = top;
    add_chart_block(chapter, &block);
}

void add_groups(const Chapter *chapter)
{
    const Profile *profile = chapter->profile;
    if (!profile_has_rows(profile)) {
        if (count_modules(profile) > 1)
            add_grouped_bars(chapter, "By module", GROUP_BY_MODULE, MAX_MODULES);
    } else if (!profile->table->ordered && profile->table->rows->len >= MIN_GROUPED_ROWS &&
               prefixes_join_rows(profile)) {
        add_grouped_bars(chapter, "By prefix", GROUP_BY_PREFIX, MAX_PREFIXES);
    }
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
        add_chart_block(chapter, &block);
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

void add_call_graph(const Chapter *chapter)
{
    if (!chapter_has_calls(chapter))
        return;
    const ChartBlock block = chapter_chart_block(chapter, &graph_chart, "Call graph", NULL,
                                                 chapter_room_or_page(chapter, ROOM_FOR_GRAPH));
    add_chart_block(chapter, &block);
}
