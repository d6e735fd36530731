/* The call tree: decides how many rows there can be, and sets them in parts. */
#include "layout/tree/branches.h"
#include "layout/tree/figures.h"
#include "layout/tree/gauge.h"
#include "layout/tree/names.h"

#include <math.h>

/* In percent of what is drawn, where --min-share does not say: the least call that is worth a row,
 * and the least that is worth going on to another page. */
#define MIN_SHARE 0.05
#define MIN_CONTINUED_SHARE 0.5

/* Without --min-share, and with it or for highlights. */
enum { USUAL_PARTS = 4, MAX_PARTS = 100 };

typedef struct {
    Figures figures;
    Gauge gauge;
    Branches branches;
} Columns;

static double head_height(const Sheet *sheet)
{
    return sheet->style->line + style_snap(sheet->style, 0.3 * sheet->style->font_size);
}

static size_t rows_in(const Sheet *sheet, double height)
{
    return (size_t)fmax((height - head_height(sheet)) / sheet->row_height + 1e-6, 1);
}

/* A continued part gives one row to the path. */
static size_t continued_rows(const Sheet *sheet)
{
    return rows_in(sheet, sheet->request->continued_height - sheet->row_height);
}

static size_t rows_in_parts(const Sheet *sheet, size_t parts)
{
    return rows_in(sheet, sheet->request->height) + (parts - 1) * continued_rows(sheet);
}

static Outline outline_for(const Sheet *sheet, const Matches *matches, double share, size_t parts,
                           Compacting compacting)
{
    const ChartRequest *request = sheet->request;
    const double least = request->options.min_share > 0
                             ? request->options.min_share * sheet->profile->total / 100
                             : share * tree_total(sheet->profile->tree) / 100;
    const Budget budget = {rows_in_parts(sheet, parts), branches_most_forks(request), compacting};
    /* A call of just the share that was asked for must not be lost to rounding. */
    return tree_outline_new(request, matches, least * (1 - 1e-9), budget);
}

/* As many as the calls that tell something need, with some room over. Chains unfold to fill the
 * last part, but never ask for another. */
static size_t count_parts(const Sheet *sheet, const Matches *matches)
{
    const ChartOptions *options = &sheet->request->options;
    if (sheet->request->continued_height == 0)
        return 1;
    const Compacting tightest =
        options->compacting == COMPACT_NEVER ? COMPACT_NEVER : COMPACT_ALWAYS;
    g_auto(Outline) outline = outline_for(sheet, matches, MIN_CONTINUED_SHARE, MAX_PARTS, tightest);
    const double rows =
        outline.rows->len / (options->compacting == COMPACT_AS_NEEDED ? TELLING_PART : 1);
    const size_t most = options->min_share > 0 || matches ? MAX_PARTS : USUAL_PARTS;
    size_t parts = 1;
    while (parts < most && (double)rows_in_parts(sheet, parts) < rows)
        parts++;
    return parts;
}

static Outline choose_outline(const Sheet *sheet, const Matches *matches)
{
    const size_t parts = count_parts(sheet, matches);
    return outline_for(sheet, matches, parts > 1 ? MIN_CONTINUED_SHARE : MIN_SHARE, parts,
                       sheet->request->options.compacting);
}

static void draw_head(const Sheet *sheet, const Columns *columns, Drawing *drawing, double bottom)
{
    const Style *style = sheet->style;
    const Line line = {drawing, NULL, style->line / 2};
    const double rule = style->line + style->hairline;
    gauge_draw_scale(&columns->gauge, sheet, line, rule, bottom);
    figures_draw_heads(&columns->figures, sheet, line);
    const double left = branches_text_left(&columns->branches, sheet, &(Row){0});
    const char *head = sheet->profile->is_reversed ? "function, then its callers" : "call path";
    if (left + text_width(style, head, FACE_REGULAR) <= sheet->request->width)
        draw_text(drawing, style, (Point){left, line.middle}, (Pen){.color = style->theme->muted},
                  head);
    draw_horizontal_rule(drawing, style, 0, sheet->request->width, rule - style->hairline / 2,
                         style->theme->rule);
}

static Line line_at(const Sheet *sheet, Drawing *drawing, size_t index, double top)
{
    return (Line){drawing, outline_row(&sheet->outline, index), top + sheet->row_height / 2};
}

static void draw_row(const Sheet *sheet, Columns *columns, Line line)
{
    const Theme *theme = sheet->style->theme;
    if (line.row->is_match) {
        const Box band = {0, line.middle - sheet->row_height / 2, sheet->request->width,
                          sheet->row_height};
        drawing_add_rect(line.drawing, band,
                         color_mix(theme->background, theme->total, theme->is_grey ? 0.45 : 0.22));
    }
    if (line.row->caller == NO_ROW && line.row != outline_row(&sheet->outline, 0) &&
        line.row[-1].caller != NO_ROW)
        draw_horizontal_rule(line.drawing, sheet->style, 0, sheet->request->width,
                             line.middle - (sheet->row_height - sheet->style->hairline) / 2,
                             theme->grid);
    figures_draw(&columns->figures, sheet, line);
    gauge_draw(&columns->gauge, sheet, line);
    names_draw(sheet, line, branches_text_left(&columns->branches, sheet, line.row));
}

static void draw_part(const Sheet *sheet, Columns *columns, size_t first, size_t end,
                      Drawing *drawing)
{
    const bool has_path = first > 0 && outline_row(&sheet->outline, first)->caller != NO_ROW;
    const double top = head_height(sheet) + (has_path ? sheet->row_height : 0);
    drawing->height = top + (double)(end - first) * sheet->row_height;
    chart_begin_tooltips(drawing, tree_chart.name, sheet->profile);
    draw_head(sheet, columns, drawing, drawing->height);
    if (has_path)
        names_draw_path(sheet, line_at(sheet, drawing, first, head_height(sheet)),
                        columns->branches.left);
    for (size_t i = first; i < end; i++)
        draw_row(sheet, columns,
                 line_at(sheet, drawing, i, top + (double)(i - first) * sheet->row_height));
    branches_draw(&columns->branches, sheet, drawing, first, end, top);
}

static void draw_parts(const Sheet *sheet, Plot *plot)
{
    g_auto(Figures) figures = figures_new(sheet);
    const double gap = sheet_gap(sheet);
    Columns columns = {figures, .gauge = gauge_new(sheet, figures.right + gap)};
    columns.branches = branches_new(sheet, columns.gauge.left + columns.gauge.width + 1.2 * gap);
    const size_t count = sheet->outline.rows->len;
    size_t first = 0;
    size_t end = MIN(rows_in(sheet, sheet->request->height), count);
    do {
        draw_part(sheet, &columns, first, end, plot_add_part(plot));
        first = end;
        end = MIN(end + continued_rows(sheet), count);
    } while (first < count);
    gauge_add_legend(&columns.gauge, sheet, plot);
}

static void note_summing(const Sheet *sheet, Plot *plot)
{
    const bool is_reversed = sheet->profile->is_reversed;
    const double share = profile_share(sheet->profile, sheet->outline.heaviest_left_out);
    const double asked = sheet->request->options.min_share;
    g_autofree char *size =
        share < asked  ? g_strdup_printf("under %s%%", number_grouped(asked).text)
        : share < 0.05 ? g_strdup("under 0.1%")
                       : g_strdup_printf("of %s or less", number_percent(share).text);
    plot_note(plot, "%s %s%s are summed after their %s.", is_reversed ? "Callers" : "Calls", size,
              sheet->comparison ? " on both sides" : "", is_reversed ? "callee" : "caller");
}

static void add_notes(const Sheet *sheet, Plot *plot)
{
    const Outline *outline = &sheet->outline;
    if (outline->rows->len == 0)
        plot_note(plot, "There are no stacks.");
    if (outline->matches_left_out > 0)
        plot_note(plot, "No room for %s more highlighted %s.",
                  number_grouped((double)outline->matches_left_out).text,
                  outline->matches_left_out == 1 ? "call" : "calls");
    if (outline->heaviest_left_out > 0)
        note_summing(sheet, plot);
    if (sheet->profile->stated->len > 0 && !sheet->profile->is_reversed)
        plot_note(plot, "Self includes calls that the input does not list.");
    for (guint i = 0; i < outline->rows->len; i++) {
        if (outline_row(outline, i)->frame_count > 1)
            plot_note(plot, "Figures are for a row’s last name.");
    }
}

/* Spreads a few rows over a height that is there anyway. */
static double filling_row_height(const Sheet *sheet)
{
    const double pixel = style_snap(sheet->style, 0);
    const double each =
        (sheet->request->height - head_height(sheet)) / MAX(sheet->outline.rows->len, 1);
    return CLAMP(floor(each / pixel) * pixel, sheet->row_height,
                 style_snap(sheet->style, 1.4 * sheet->row_height));
}

static void draw_tree(const ChartRequest *request, Plot *plot)
{
    const Style *style = request->style;
    const Profile *profile = request->input.profiles[0];
    g_autoptr(Matches) matches = matches_find(profile, request->options.highlight,
                                              MIN_SHARE * tree_total(profile->tree) / 100);
    const bool is_tight = style->size.is_captioned || request->fills;
    Sheet sheet = {request,         style,
                   profile,         request->input.comparison,
                   matches != NULL, .row_height = is_tight ? style->line : style->row,
                   .plot = plot};
    g_auto(Outline) outline = choose_outline(&sheet, matches);
    sheet.outline = outline;
    if (request->fills && request->continued_height == 0)
        sheet.row_height = filling_row_height(&sheet);
    add_notes(&sheet, plot);
    draw_parts(&sheet, plot);
}

/* A tree takes the inputs, colours and scales that a flame graph takes. */
static bool check_tree(const ChartInput *input, const ChartOptions *options, GError **error)
{
    return flame_chart.check(input, options, error);
}

const Chart tree_chart = {
    .name = "tree",
    .summary = "call tree: a row for each call path, with bars",
    .supported_options = SUPPORTS_COLOR_BY | SUPPORTS_SORT | SUPPORTS_COMPACT | SUPPORTS_AXIS_MAX,
    .check = check_tree,
    .draw = draw_tree,
};
