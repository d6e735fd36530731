/* The call tree: decides how many rows there can be, and sets them on pages. */
#include "analysis/comparison/verdict_text.h"
#include "layout/tree/cells.h"
#include "layout/tree/names.h"

#include <math.h>

/* In percent of what is drawn, where --min-share does not say: the least call that is worth a row,
 * and the least that is worth going on to another page. */
#define MIN_SHARE 0.05
#define MIN_CONTINUED_SHARE 0.5

/* Without --min-share, and with it or for highlights. */
enum { USUAL_PAGES = 4, MAX_PAGES = 100 };

static double head_height(const Style *style)
{
    return style->line + style_snap(style, 0.3 * style->font_size);
}

/* For rows. A continued page gives one line to the path. */
static double page_room(const TreeLayout *layout, size_t page)
{
    const ChartRequest *request = layout->request;
    const double height =
        page == 0 ? request->height : request->continued_height - layout->line_height;
    return height - head_height(layout->style);
}

static size_t lines_in_pages(const TreeLayout *layout, size_t pages)
{
    size_t lines = 0;
    for (size_t page = 0; page < pages; page++)
        lines += (size_t)fmax(page_room(layout, page) / layout->line_height + 1e-6, 1);
    return lines;
}

static RowLimits limits_for(const TreeLayout *layout, size_t pages)
{
    const ChartOptions *options = &layout->request->options;
    const double share = pages > 1 ? MIN_CONTINUED_SHARE : MIN_SHARE;
    const double min = options->min_share > 0 ? options->min_share * layout->profile->total / 100
                                              : share * tree_total(layout->profile->tree) / 100;
    /* A call of just the share that was asked for must not be lost to rounding. */
    return (RowLimits){lines_in_pages(layout, pages), tree_max_forks(layout->request),
                       min * (1 - 1e-9), options->compacting};
}

/* As many as the rows need with every chain folded, and some room over. Chains unfold to fill the
 * last page, but never ask for another. */
static size_t count_pages(const TreeLayout *layout)
{
    const ChartOptions *options = &layout->request->options;
    if (layout->request->continued_height == 0)
        return 1;
    RowLimits limits = limits_for(layout, MAX_PAGES);
    limits.compacting = options->compacting == COMPACT_NEVER ? COMPACT_NEVER : COMPACT_ALWAYS;
    g_auto(TreeRows) rows = tree_rows_new(layout->request, layout->matches, limits);
    const double wanted =
        (double)rows.count / (options->compacting == COMPACT_AS_NEEDED ? FOLDED_PART : 1);
    const size_t max = options->min_share > 0 || layout->matches ? MAX_PAGES : USUAL_PAGES;
    size_t pages = 1;
    while (pages < max && (double)lines_in_pages(layout, pages) < wanted)
        pages++;
    return pages;
}

/* Spreads a few rows over a height that is there anyway. */
static double filling_line_height(const TreeLayout *layout, size_t lines)
{
    const double pixel = style_pixel(layout->style);
    return CLAMP(floor(page_room(layout, 0) / (double)MAX(lines, 1) / pixel) * pixel,
                 layout->line_height, style_snap(layout->style, 1.4 * layout->line_height));
}

static void place_columns(TreeLayout *layout)
{
    g_clear_pointer(&layout->columns, columns_free);
    const double right = tree_add_columns(layout);
    tree_place_names(layout, right + 1.2 * layout->columns->gap);
}

static size_t rows_left_over(const TreeLayout *layout, size_t pages)
{
    size_t end = 0;
    for (size_t page = 0; page < pages; page++)
        end = columns_page_end(layout->columns, end, page_room(layout, page));
    return layout->rows.count - end;
}

/* Names that wrap take height from the rows, so there may be a few rounds, each with fewer. */
static void lay_out(TreeLayout *layout)
{
    const size_t pages = count_pages(layout);
    for (RowLimits limits = limits_for(layout, pages);;) {
        layout->rows = tree_rows_new(layout->request, layout->matches, limits);
        place_columns(layout);
        const size_t left_over = rows_left_over(layout, pages);
        if (left_over == 0)
            break;
        limits.max_rows = layout->rows.count - MAX(left_over / 3, 1);
        tree_rows_clear(&layout->rows);
    }
    if (layout->request->fills && layout->request->continued_height == 0) {
        const double height = columns_height(layout->columns, 0, layout->rows.count);
        layout->line_height =
            filling_line_height(layout, (size_t)ceil(height / layout->line_height - 1e-6));
        place_columns(layout);
    }
}

static bool is_first_cause(const TreeLayout *layout, const TreeRow *row)
{
    return row->cause && row->cause == verdict_cause(layout->comparison);
}

/* A band behind a highlight or the first cause, and a rule above each further outermost call. */
static void draw_row_background(const TreeLayout *layout, Drawing *drawing, size_t index,
                                double top)
{
    const Theme *theme = layout->style->theme;
    const TreeRow *row = &layout->rows.items[index];
    const Box box = {0, top, layout->request->width,
                     columns_height(layout->columns, index, index + 1)};
    if (row->is_match || is_first_cause(layout, row)) {
        const Color tint = row->is_match || theme->is_grey  ? theme->total
                           : row->cause->change.percent > 0 ? theme->grew
                                                            : theme->shrank;
        drawing_add_rect(drawing, box,
                         color_mix(theme->background, tint,
                                   theme->is_grey  ? 0.45
                                   : row->is_match ? 0.22
                                                   : 0.14));
    }
    if (row->caller == NO_ROW && index > 0 && row[-1].caller != NO_ROW)
        drawing_add_rect(drawing, (Box){0, top, box.width, layout->style->hairline}, theme->grid);
}

static void draw_head(const TreeLayout *layout, Drawing *drawing)
{
    const Style *style = layout->style;
    const Scale *scale = &layout->scale;
    columns_draw_head(layout->columns, drawing, style->line / 2);
    tree_draw_name_head(layout, drawing, style->line / 2);
    const Box edge = {scale->start, style->line, style->hairline, drawing->height - style->line};
    drawing_add_rect(drawing, edge, style->theme->grid);
    drawing_add_rect(drawing,
                     (Box){edge.x + scale->length - edge.width, edge.y, edge.width, edge.height},
                     style->theme->grid);
    drawing_add_rect(drawing, (Box){0, style->line, layout->request->width, style->hairline},
                     style->theme->rule);
}

static void draw_page(TreeLayout *layout, Plot *plot, size_t first, size_t end)
{
    Drawing *drawing = plot_add_part(plot);
    const TreeRow *rows = layout->rows.items;
    const double half_line = layout->line_height / 2;
    const bool has_path = first > 0 && rows[first].caller != NO_ROW;
    const double top = head_height(layout->style) + (has_path ? layout->line_height : 0);
    drawing->height = top + columns_height(layout->columns, first, end);
    chart_begin_tooltips(drawing, tree_chart.name, layout->profile);
    draw_head(layout, drawing);
    if (has_path)
        tree_draw_path(layout, drawing, &rows[first], top - half_line);
    for (size_t i = first; i < end; i++) {
        const double row_top = top + columns_height(layout->columns, first, i);
        draw_row_background(layout, drawing, i, row_top);
        columns_draw_row(layout->columns, drawing, i, row_top + half_line);
        tree_draw_bar(layout, plot, drawing, &rows[i], row_top + half_line);
        tree_draw_name(layout, drawing, &rows[i], row_top + half_line);
    }
    tree_draw_connectors(layout, plot, drawing, first, end, top);
}

static void note_summing(const TreeLayout *layout, Plot *plot)
{
    const bool is_reversed = layout->profile->is_reversed;
    const double share = profile_share(layout->profile, layout->rows.heaviest_left_out);
    const double asked = layout->request->options.min_share;
    const NumberText size = share < asked ? number_printf("under %s%%", number_grouped(asked).text)
                            : share < 0.05
                                ? number_printf("under 0.1%%")
                                : number_printf("of %s or less", number_percent(share).text);
    plot_note(plot, "%s %s%s are summed after their %s.", is_reversed ? "Callers" : "Calls",
              size.text, layout->comparison ? " on both sides" : "",
              is_reversed ? "callee" : "caller");
}

static void add_notes(const TreeLayout *layout, Plot *plot)
{
    const TreeRows *rows = &layout->rows;
    const Profile *profile = layout->profile;
    if (rows->count == 0)
        plot_note(plot, "There are no stacks.");
    if (rows->matches_left_out > 0)
        plot_note(plot, "No room for %s more highlighted %s.",
                  number_grouped((double)rows->matches_left_out).text,
                  rows->matches_left_out == 1 ? "call" : "calls");
    if (rows->heaviest_left_out > 0)
        note_summing(layout, plot);
    if (!profile->is_reversed && profile_has_pruned_stacks(profile))
        plot_note(plot, "Self includes calls that the input does not list.");
    for (size_t i = 0; i < rows->count; i++) {
        if (rows->items[i].frame_count > 1)
            plot_explain(plot, "Numbers are for a row’s last name.");
    }
}

/* The request is for the joined profile, if there is one. */
static void draw_rows(const ChartRequest *request, const JoinedProfile *joined, Coloring coloring,
                      Plot *plot)
{
    const Style *style = request->style;
    const Profile *profile = request->input.profiles[0];
    g_autoptr(Matches) matches = matches_find(profile, request->options.highlight,
                                              MIN_SHARE * tree_total(profile->tree) / 100);
    const bool is_tight = style->size.is_captioned || request->fills;
    const bool is_colored = coloring.theme != NULL;
    TreeLayout layout = {request,
                         style,
                         profile,
                         request->input.comparison,
                         matches,
                         joined,
                         .line_height = is_tight ? style->line : style->row,
                         .is_colored = is_colored,
                         .coloring = coloring};
    lay_out(&layout);
    add_notes(&layout, plot);
    size_t first = 0;
    do {
        const size_t end = columns_page_end(layout.columns, first, page_room(&layout, first > 0));
        draw_page(&layout, plot, first, end);
        first = end;
    } while (first < layout.rows.count);
    if (is_colored && !layout.comparison)
        coloring_add_legend(&layout.coloring, plot);
    coloring_clear(&layout.coloring);
    columns_free(layout.columns);
    tree_rows_clear(&layout.rows);
}

static void draw_tree(const ChartRequest *request, Plot *plot)
{
    const ChartOptions *options = &request->options;
    const bool is_colored =
        options->color_by != COLOR_BY_DEFAULT || patterns_given(options->categories);
    Coloring coloring = is_colored ? coloring_new(request) : (Coloring){0};
    /* A comparison knows the change and the noise of single paths only. */
    const bool joins = options->compacting != COMPACT_NEVER && !request->input.comparison;
    g_autoptr(JoinedProfile) joined =
        joins ? joined_profile_new(request->input.profiles[0], options->highlight) : NULL;
    ChartRequest shown = *request;
    if (joined) {
        shown.input.profiles = (const Profile *const *)&joined->profile;
        coloring_use_nodes_of(&coloring, joined->profile);
    }
    draw_rows(&shown, joined, coloring, plot);
}

/* A tree takes the inputs, colours and scales that a flame graph takes. */
static bool check_tree(const ChartInput *input, const ChartOptions *options, GError **error)
{
    return flame_chart.check(input, options, error);
}

const Chart tree_chart = {
    .name = "tree",
    .summary = "call tree: a row for each call path, with bars",
    .supported_options = SUPPORTS_COLOR_BY | SUPPORTS_CATEGORY | SUPPORTS_SORT | SUPPORTS_COMPACT |
                         SUPPORTS_AXIS_MAX,
    .check = check_tree,
    .draw = draw_tree,
};
