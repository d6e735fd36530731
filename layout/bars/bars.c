/* Ranked bars: checks the request, fits names and rows to the room, and sets them on pages. */
#include "layout/bars/cells.h"
#include "layout/bars/marks.h"
#include "layout/bars/notes.h"
#include "layout/common/categories.h"
#include "model/error.h"

#include <math.h>

/* In ems. */
#define MIN_NAME_WIDTH 7.0
#define MAX_SITE_WIDTH 22.0 /* of a wait site's name beside its bar */
#define SPARE_WIDTH 4.0     /* what marks get beyond their least before a minor column is kept */
#define PLAIN_TABLE_WIDTH 34.5
#define STRIPED_WIDTH 45.0 /* across more, the eye needs stripes to keep to a row */
#define NAME_GAP 0.6       /* between a name and its bar */

/* Parts of the whole width: what names keep before any number gives way to them, and what marks
 * keep however long the names are. */
#define NAMES_PART 0.42
#define MARKS_PART 0.3

#define FROM "from "

typedef struct {
    Label name;
    Label caller;
    bool is_one_line; /* the caller follows the name */
} RowLabel;

/* In less height, one row with a wrapped name might not fit. */
static bool is_roomy(const ChartRequest *request)
{
    const double continued = request->continued_height > 0 ? request->continued_height : HUGE_VAL;
    return fmin(request->height, continued) >= 9 * request->style->row;
}

/* Long names of wait sites have a line of the whole width, over the bar and the numbers. */
static bool names_are_above(const BarLayout *layout)
{
    return !column_is_shown(layout->names);
}

static RowLabel fit_label(const BarLayout *layout, const RankedRow *row, double width)
{
    Labeler *labeler = layout->request->labeler;
    const unsigned lines = is_roomy(layout->request) && !row->is_sum ? 3 : 1;
    RowLabel label = {
        .name = row->function
                    ? label_wrapped(labeler, row->function, row_face(row), width, lines)
                    : label_wrapped_text(labeler, row->name, row_face(row), width, lines)};
    if (!row->caller)
        return label;
    g_autofree char *caller = g_strconcat(FROM, row->caller, NULL);
    label.caller = label_wrapped_text(labeler, caller, FACE_REGULAR, width, MIN(lines, 2));
    label.is_one_line =
        layout->ranking->kind == RANKS_WAIT_SITES && names_are_above(layout) &&
        label.name.line_count == 1 &&
        label.name.width + 0.25 * layout->style->font_size + label.caller.width <= width;
    return label;
}

static double label_height(const Style *style, RowLabel label)
{
    return (MAX(label.name.line_count, 1) + (label.is_one_line ? 0 : label.caller.line_count)) *
           style->label_line;
}

/* Where names stand above the bars, a sum's takes the place of the bar that it does not have. */
static double label_room(const BarLayout *layout, const RankedRow *row)
{
    if (!names_are_above(layout))
        return layout->names->width + 0.01;
    return row->is_sum ? layout->bars->width : layout->request->width;
}

static double widest_label(const BarLayout *layout, double width)
{
    double widest = 0;
    for (guint i = 0; i < layout->visible.rows->len; i++) {
        const RowLabel label = fit_label(layout, visible_row(&layout->visible, i), width);
        widest = fmax(widest, label.name.text ? fmax(label.name.width, label.caller.width) : width);
    }
    return widest;
}

/* Drops the columns that would leave names too little. Returns the width that the rest leave. */
static double drop_columns(const BarLayout *layout, double names_width)
{
    Columns *columns = layout->columns;
    const double font_size = layout->style->font_size;
    const double width = layout->request->width - (names_width > 0 ? columns->gap : 0);
    const double kept = fmin(names_width, NAMES_PART * width);
    columns_drop(columns, PRIORITY_LOW, width - kept - SPARE_WIDTH * font_size);
    columns_drop(columns, PRIORITY_HIGH, width - kept);
    columns_drop(columns, PRIORITY_VERY_HIGH, width - fmin(kept, MIN_NAME_WIDTH * font_size));
    return width - columns_width(columns, PRIORITY_LOW);
}

/* 0 sets them above. A table with no marks stays as narrow as is good to read. */
static double choose_names_width(const BarLayout *layout)
{
    const Columns *columns = layout->columns;
    const double whole = layout->request->width;
    const double font_size = layout->style->font_size;
    const double widest = widest_label(layout, whole);
    if (layout->ranking->kind == RANKS_WAIT_SITES && is_roomy(layout->request) &&
        fmin(widest, MAX_SITE_WIDTH * font_size) + columns->gap +
                columns_width(columns, PRIORITY_MEDIUM) >
            whole &&
        columns_width(columns, PRIORITY_VERY_HIGH) <= whole) {
        drop_columns(layout, 0);
        return 0;
    }
    const double room = fmax(drop_columns(layout, widest), font_size);
    if (!column_is_shown(layout->bars))
        return fmin(room, fmax(widest, PLAIN_TABLE_WIDTH * font_size - (whole - room)));
    const double marks = layout->bars->width * (1 + column_is_shown(layout->wait_range));
    const double max =
        fmax(room - fmax(MARKS_PART * whole - marks, 0), fmin(room, NAMES_PART * whole));
    return fmax(widest > max ? widest_label(layout, max) : widest, 1);
}

static double whole_pixels(const Style *style, double length)
{
    const double pixel = style_pixel(style);
    return floor(length / pixel + 0.01) * pixel;
}

static double lane_count(const BarLayout *layout)
{
    return layout->marks == MARKS_CHANGES ? 1 : (double)layout->ranking->series_count;
}

/* Of the line with a row's marks and numbers. Two of the style's rows at the most, so that it fits
 * in the least height that a chart is given. */
static double line_height(const BarLayout *layout)
{
    const Style *style = layout->style;
    return CLAMP(style_snap(style, (0.55 * lane_count(layout) + 0.5) * style->font_size),
                 style->row, 2 * style->row);
}

static double min_row_height(const BarLayout *layout, const RankedRow *row)
{
    const Style *style = layout->style;
    if (row->is_sum)
        return row == &layout->ranking->sums[SUM_OTHERS] ? style->row : line_height(layout);
    const double text = label_height(style, fit_label(layout, row, label_room(layout, row)));
    if (names_are_above(layout))
        return style_snap(style, text + 0.3 * style->font_size) + line_height(layout);
    const double padding = text > style->label_line ? 0.55 * style->font_size : 0;
    return fmax(whole_pixels(style, text + padding), line_height(layout));
}

/* Rows open up a little where there is room. */
static void add_rows(const BarLayout *layout)
{
    const Style *style = layout->style;
    const VisibleRows *visible = &layout->visible;
    for (guint i = 0; i < visible->rows->len; i++)
        columns_add_row(layout->columns, min_row_height(layout, visible_row(visible, i)));
    const double spare = layout->request->height - style->row -
                         columns_height(layout->columns, 0, visible->rows->len);
    const double part = layout->request->fills ? 0.6 : style->size.is_captioned ? 0 : 0.12;
    const double wanted = fmax(part * line_height(layout),
                               0.6 * lane_count(layout) * style->font_size - line_height(layout));
    const double padding =
        whole_pixels(style, CLAMP(spare / MAX(visible->rows->len, 1), 0, wanted));
    for (guint i = 0; i < visible->rows->len; i++)
        g_array_index(layout->columns->heights, double, i) += padding;
}

static void lay_out(BarLayout *layout, const ChartRequest *request, Ranking *ranking,
                    size_t max_ranked)
{
    *layout = (BarLayout){
        request, request->style, ranking,
        .visible = visible_rows_new(ranking, &request->options, max_ranked, is_roomy(request))};
    bars_choose_scales(layout);
    bars_add_columns(layout);
    layout->names->width = choose_names_width(layout);
    layout->width = columns_place(layout->columns, request->width);
    if (!layout->scale.is_log && request->options.axis_max == 0)
        scale_round_near(&layout->scale, request->style);
    add_rows(layout);
}

static void layout_clear(BarLayout *layout)
{
    columns_free(layout->columns);
    g_ptr_array_unref(layout->visible.rows);
}

/* The height of a row depends on the width of the names, and that on the rows; so this starts with
 * as many as could fit, and takes some away until they do. */
static void lay_out_on_one_page(BarLayout *layout, const ChartRequest *request, Ranking *ranking)
{
    const double room = request->height - request->style->row + 0.01;
    for (size_t max_ranked = (size_t)(room / request->style->row);; layout_clear(layout)) {
        lay_out(layout, request, ranking, max_ranked);
        const size_t count = layout->visible.ranked_count;
        const double excess = columns_height(layout->columns, 0, layout->visible.rows->len) - room;
        if (excess <= 0 || count <= 1)
            return;
        const double max_row_height = 6 * request->style->row;
        max_ranked = count - (size_t)CLAMP(excess / max_row_height, 1, (double)count - 1);
    }
}

/* Returns the text that names the row on its own, or NO_ITEM. */
static ItemId draw_label(const BarLayout *layout, Drawing *drawing, const RankedRow *row,
                         RowLabel label, double top)
{
    const Style *style = layout->style;
    Pen pen = {row->is_sum ? style->theme->muted : style->theme->ink, .face = row_face(row)};
    Point at = {0, top + style->label_line / 2};
    if (column_is_shown(layout->bars) && layout->ranking->kind != RANKS_WAIT_SITES) {
        pen.align = ALIGN_RIGHT;
        at.x = layout->bars->left - NAME_GAP * style->font_size;
    }
    const ItemId item = draw_text(drawing, style, at, pen, label.name.text ? label.name.text : "…");
    if (label.caller.text) {
        at.x += label.is_one_line ? label.name.width + 0.25 * style->font_size : 0;
        at.y += label.is_one_line ? 0 : MAX(label.name.line_count, 1) * style->label_line;
        draw_text(drawing, style, at, (Pen){style->theme->muted, .align = pen.align},
                  label.caller.text);
    }
    return label.name.text && !(row->caller && layout->ranking->kind == RANKS_WAIT_SITES) ? item
                                                                                          : NO_ITEM;
}

/* The height that marks take in a line. */
static Box marks_band(const BarLayout *layout, Box line)
{
    const Style *style = layout->style;
    const bool has_lanes = lane_count(layout) > 1;
    const double part = names_are_above(layout) && !has_lanes ? 0.25 : 0.14;
    const double max = has_lanes
                           ? fmax(line_height(layout), 0.6 * lane_count(layout) * style->font_size)
                           : 1.15 * style->font_size;
    const double margin = style_snap(
        style, fmax(part * fmin(line.height, 1.6 * line_height(layout)), (line.height - max) / 2));
    return (Box){line.x, line.y + margin, line.width, line.height - 2 * margin};
}

static void draw_row(const BarLayout *layout, Plot *plot, Drawing *drawing, size_t index, Box box)
{
    const RankedRow *row = visible_row(&layout->visible, index);
    const RowLabel label = fit_label(layout, row, label_room(layout, row));
    const double text = label_height(layout->style, label);
    double text_top = box.y + (box.height - text) / 2;
    if (names_are_above(layout) && !row->is_sum) {
        const double line = line_height(layout);
        box.y += whole_pixels(layout->style,
                              (box.height + text - line) / 2 + 0.1 * layout->style->font_size);
        box.height = line;
        text_top = box.y - text + 0.1 * layout->style->font_size;
        columns_draw_grid(layout->columns, drawing, box.y + 0.1 * line, box.y + 0.9 * line);
    }
    const ItemId item = draw_label(layout, drawing, row, label, text_top);
    bars_draw_marks(layout, plot, drawing, row, marks_band(layout, box), item);
    columns_draw_row(layout->columns, drawing, index, box.y + box.height / 2);
}

/* A rule under the causes and above the sums, and a dotted one where rows are left out. */
static void draw_divider(const BarLayout *layout, Drawing *drawing, size_t index, double y)
{
    const Style *style = layout->style;
    const VisibleRows *visible = &layout->visible;
    const bool ends_causes =
        index > 0 && visible_row(visible, index - 1)->cause && !visible_row(visible, index)->cause;
    if (row_follows_gap(layout, index)) {
        const PathStep steps[] = {{STEP_MOVE, .to = {0, y}}, {STEP_LINE, .to = {layout->width, y}}};
        drawing_add_path(drawing, steps, G_N_ELEMENTS(steps),
                         (Stroke){1.2 * style->hairline, DASH_DOTTED}, style->theme->muted);
    } else if (index == visible->ranked_count || ends_causes) {
        drawing_add_rect(drawing, (Box){0, y, layout->width, style->hairline}, style->theme->rule);
    }
}

static void draw_stripes(const BarLayout *layout, Drawing *drawing, size_t first, size_t end)
{
    const Style *style = layout->style;
    const bool is_needed = lane_count(layout) > (layout->marks == MARKS_DOTS ? 1 : 2) ||
                           layout->width > STRIPED_WIDTH * style->font_size ||
                           !column_is_shown(layout->bars) || names_are_above(layout);
    const double bleed = fmin(style->size.margin, 0.4 * style->font_size);
    for (size_t i = first; i < end && is_needed && end - first > 2; i += 2) {
        const Box row = {-bleed, style->row + columns_height(layout->columns, first, i),
                         layout->width + 2 * bleed, columns_height(layout->columns, i, i + 1)};
        drawing_add_rect(drawing, row,
                         color_mix(style->theme->background, style->theme->grid, 0.3));
    }
}

static void draw_page(const BarLayout *layout, Plot *plot, size_t first, size_t end)
{
    const Style *style = layout->style;
    const Columns *columns = layout->columns;
    const size_t ranked_end = CLAMP(layout->visible.ranked_count, first, end);
    Drawing *drawing = plot_add_part(plot);
    drawing->height = style->row;
    chart_begin_tooltips(drawing, bars_chart.name, layout->request->input.profiles[0]);
    columns_draw_head(columns, drawing, style->line / 2);
    draw_stripes(layout, drawing, first, ranked_end);
    if (!names_are_above(layout))
        columns_draw_grid(columns, drawing, style->line,
                          style->row + columns_height(columns, first, ranked_end));
    for (size_t i = first; i < end; i++) {
        const Box box = {0, drawing->height, layout->width, columns_height(columns, i, i + 1)};
        draw_divider(layout, drawing, i, box.y);
        draw_row(layout, plot, drawing, i, box);
        drawing->height += box.height;
    }
}

static void draw_bars(const ChartRequest *request, Plot *plot)
{
    const ChartInput *input = &request->input;
    const ChartOptions *options = &request->options;
    const Grouping grouping = grouping_of(options->group_by, options->categories);
    g_autoptr(Ranking) ranking =
        ranking_new(input->profiles, input->count, input->comparison,
                    (RankOptions){grouping, RANK_BY_SELF, options->highlight, options->normalize,
                                  options->order == ORDER_INPUT, .is_for_chart = true});
    g_autoptr(Groups) categories = grouping.by == GROUP_BY_CATEGORY && ranking->series_count == 1
                                       ? categories_new(input->profiles, 1, grouping, 0, 0)
                                       : NULL;
    const bool has_pages = request->continued_height >= 4 * request->style->row &&
                           (request->options.top > 0 || ranking->has_matches);
    BarLayout layout;
    if (has_pages)
        lay_out(&layout, request, ranking, SIZE_MAX);
    else
        lay_out_on_one_page(&layout, request, ranking);
    layout.categories = categories;
    bars_add_notes(&layout, plot);
    const size_t count = layout.visible.rows->len;
    size_t first = 0;
    do {
        const double height = first == 0 ? request->height : request->continued_height;
        const size_t end =
            has_pages ? columns_page_end(layout.columns, first, height - request->style->row)
                      : count;
        draw_page(&layout, plot, first, end);
        first = end;
    } while (first < count);
    layout_clear(&layout);
}

static bool check_profile(const Profile *profile, const ChartOptions *options, GError **error)
{
    if (profile->is_reversed) {
        return fail(error, ERROR_USAGE,
                    "%s: its stacks are reversed, which bars cannot show; draw it with `icicle`, "
                    "or leave out --reverse",
                    profile->input->name);
    }
    if (!(profile->total > 0) && (options->normalize || options->min_share > 0)) {
        return fail(error, ERROR_INPUT,
                    "%s: has no total to take shares of; draw `bars` without %s",
                    profile->input->name, options->normalize ? "--normalize" : "--min-share");
    }
    if (profile_has_rows(profile) && table_has_mixed_units(profile->table) &&
        (options->log || options->axis_max > 0)) {
        return fail(error, ERROR_INPUT,
                    "%s: its rows differ in unit and share no axis; draw `bars` without %s",
                    profile->input->name, options->log ? "--log" : "--axis-max");
    }
    return groups_check(profile, grouping_of(options->group_by, options->categories),
                        bars_chart.name, error);
}

static bool check_bars(const ChartInput *input, const ChartOptions *options, GError **error)
{
    const Profile *first = input->profiles[0];
    if (input->count > SERIES_COUNT) {
        return fail(error, ERROR_USAGE,
                    "%s: bars can tell at most %d inputs apart; add them up with --merge, draw "
                    "them with `breakdown`, or give each a section with `report`",
                    input->profiles[SERIES_COUNT]->input->name, SERIES_COUNT);
    }
    for (size_t i = 0; i < input->count; i++) {
        const Profile *profile = input->profiles[i];
        if (profile_has_rows(profile) != profile_has_rows(first)) {
            return fail(error, ERROR_INPUT,
                        "%s: is a table and %s has stacks, so they share no rows; draw them with "
                        "`report`",
                        (profile_has_rows(profile) ? profile : first)->input->name,
                        (profile_has_rows(profile) ? first : profile)->input->name);
        }
        if (!check_profile(profile, options, error))
            return false;
    }
    return !input->comparison || check_profile(input->comparison->before, options, error);
}

const Chart bars_chart = {
    .name = "bars",
    .summary = "ranked bars of events, of the hottest functions, or of wait sites",
    .supported_options = SUPPORTS_GROUP_BY | SUPPORTS_CATEGORY | SUPPORTS_SORT | SUPPORTS_LOG |
                         SUPPORTS_AXIS_MAX | SUPPORTS_TOP,
    .takes_series = true,
    .check = check_bars,
    .draw = draw_bars,
};
