/* The sections that are one chart each. */
#include "layout/report/sections.h"
#include "model/transform.h"

#include <math.h>

/* A comparison needs both sides reversed whole, or a pruned path would pass for a new one. That
 * takes memory for every frame of every stack. */
#define MAX_FRAMES_REVERSED 4e6

enum { MAX_TREE_PATHS = 150, MIN_GROUPED_ROWS = 20 };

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

static double count_frames(const CallTree *tree)
{
    g_autofree uint32_t *depths = g_new0(uint32_t, tree->count);
    double frames = 0;
    for (NodeId id = 1; id < tree->count; id++) {
        depths[id] = depths[tree->nodes[id].parent] + 1;
        frames += tree->nodes[id].self > 0 ? depths[id] : 0;
    }
    return frames;
}

/* It borrows all but `tree` from `profile`. */
static Profile reversed_view(const Profile *profile, CallTree *tree)
{
    Profile view = *profile;
    view.tree = tree;
    view.is_reversed = true;
    return view;
}

static void add_icicle_of(const Chapter *chapter, ChartInput reversed)
{
    const double height =
        fmin(chapter_room_or_page(chapter, 0.3),
             fmax(0.5 * chapter->document->height, 20 * chapter->document->style->row));
    ChartBlock block = chapter_chart_block(
        chapter, &icicle_chart, "Reversed icicle",
        "Stacks merged from the leaf: callers hang under each function.", height);
    block.request.input = reversed;
    g_autoptr(GPtrArray) remarks = g_ptr_array_new();
    if (chapter->profile->stated->len > 0)
        g_ptr_array_add(remarks, (gpointer) "Widths follow the call paths that the input lists, so "
                                            "they can differ from its figures for self.");
    block.remarks = remarks;
    add_chart_block(chapter, &block);
}

void add_reversed_icicle(const Chapter *chapter)
{
    const Comparison *comparison = chapter->input.comparison;
    const CallTree *tree = chapter->profile->tree;
    if (!chapter_has_calls(chapter) || chapter->profile->is_reversed ||
        (comparison &&
         count_frames(tree) + count_frames(comparison->before->tree) > MAX_FRAMES_REVERSED))
        return;
    const double thinnest =
        tree_total(tree) * chapter->document->style->hairline / chapter->document->width;
    g_auto(Transformed) after = transform_reverse(tree, comparison ? 0 : thinnest);
    const Profile view = reversed_view(chapter->profile, after.tree);
    const Profile *const profiles[] = {&view};
    if (after.tree->exceeded)
        return;
    if (!comparison) {
        add_icicle_of(chapter, (ChartInput){profiles, 1, NULL});
        return;
    }
    g_auto(Transformed) before = transform_reverse(comparison->before->tree, 0);
    const Profile baseline = reversed_view(comparison->before, before.tree);
    g_autoptr(Comparison) reversed = comparison_new(&baseline, &view, comparison->normalized, NULL);
    add_icicle_of(chapter, (ChartInput){profiles, 1, reversed});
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

static bool shows_a_prefix(const Plot *plot)
{
    const GArray *tooltips = ((const Drawing *)plot->parts->pdata[0])->tooltips;
    for (guint i = 0; i < tooltips->len; i++) {
        const char *title = g_array_index(tooltips, Tooltip, i).title;
        if (title && strstr(title, "* ("))
            return true;
    }
    return false;
}

void add_groups(const Chapter *chapter)
{
    const Table *table = chapter->profile->table;
    if (chapter_is_unchanged(chapter))
        return;
    if (table ? table->ordered || table->overlapping || table->rows->len < MIN_GROUPED_ROWS
              : count_modules(chapter->profile) < 2)
        return;
    ChartBlock block = chapter_chart_block(chapter, &bars_chart, table ? "By prefix" : "By module",
                                           NULL, chapter_room_or_page(chapter, 0.2));
    block.request.options.group_by = table ? GROUP_BY_PREFIX : GROUP_BY_MODULE;
    block.request.options.top = table ? 12 : 8;
    g_autoptr(Plot) plot = chapter_draw(&block);
    if (plot && (!table || shows_a_prefix(plot)))
        document_add_section(chapter->document, plot->parts, block.title);
}

static size_t count_paths(const Profile *profile, double least_share)
{
    size_t count = 0;
    for (NodeId id = 1; id < profile->tree->count; id++)
        count += profile_share(profile, profile_node(profile, id)->total) >= least_share;
    return count;
}

static bool ends_in_stub(const Plot *plot, const Document *document)
{
    const Drawing *last = plot->parts->pdata[plot->parts->len - 1];
    return plot->parts->len > 1 && last->height < 0.15 * document->height;
}

/* Takes the least of a few round shares that leaves the tree a few pages long, and ends it well. */
void add_call_tree(const Chapter *chapter)
{
    static const double shares[] = {0.5, 0.75, 1, 1.5, 2, 2.5, 3, 4, 5, 10};
    if (!chapter_has_calls(chapter))
        return;
    const double asked = chapter->figure->options.min_share;
    ChartBlock block = chapter_chart_block(chapter, &tree_chart, "Call tree", NULL,
                                           chapter_room_or_page(chapter, 0.2));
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
