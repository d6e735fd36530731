#include "layout/flame/frames.h"

#include "layout/common/coloring.h"

#include <math.h>

typedef struct {
    const Stage *stage;
    const Style *style;
    const Comparison *comparison;
    Drawing *drawing;
    Plot *plot;
    Coloring coloring;
    double largest_change;
} Painting;

/* The whole of a cell's place, gaps included. */
static Box place_of(const Stage *stage, const Cell *cell)
{
    return (Box){cell->start * stage->scale, stage_y(stage, cell->row + !stage->hangs),
                 cell->weight * stage->scale, stage->row_height};
}

/* Outlines overlap their neighbours' where a grey theme has them; otherwise gaps part the frames.
 */
static Box body_of(const Painting *painting, Box place)
{
    const double line = painting->style->hairline;
    const bool is_outlined = painting->style->theme->is_grey;
    const bool is_last = place.x + place.width > painting->stage->request->width - line;
    place.width = fmax(place.width + (is_last ? 0 : is_outlined ? line : -line), line);
    place.x = fmin(place.x, painting->stage->request->width - place.width);
    if (painting->stage->hangs)
        return (Box){place.x, place.y + (is_outlined ? -line : line), place.width,
                     place.height + (is_outlined ? line : -line)};
    return (Box){place.x, place.y, place.width, place.height + (is_outlined ? line : -line)};
}

static double change_of(const Painting *painting, const Cell *cell)
{
    const Comparison *comparison = painting->comparison;
    return comparison_change(comparison, comparison_total_before(comparison, cell->last),
                             cell->weight);
}

static Paint paint_of(Painting *painting, const Cell *cell)
{
    const Theme *theme = painting->style->theme;
    if (cell_is_pale(cell))
        return (Paint){theme->pale, HATCH_NONE};
    if (stage_is_match(painting->stage, cell))
        return (Paint){theme->highlight, HATCH_NONE};
    if (!painting->comparison)
        return coloring_paint(&painting->coloring,
                              profile_frame(painting->stage->profile, cell->last));
    Paint paint = theme_change_paint(theme, change_of(painting, cell), painting->largest_change);
    if (comparison_total_before(painting->comparison, cell->last) == 0) {
        paint.hatch = HATCH_RISING;
        plot_add_legend(painting->plot, "new",
                        (Paint){theme_change_paint(theme, 40, 100).fill, HATCH_RISING});
    }
    return paint;
}

static ItemId draw_cell_text(const Painting *painting, size_t index, Box body, Color fill)
{
    const Stage *stage = painting->stage;
    const CellText *text = &stage->texts[index];
    const Theme *theme = painting->style->theme;
    const Cell *cell = stage_cell(stage, index);
    const Box place = place_of(stage, cell);
    const double middle = body.y + body.height / 2;
    const Color ink = cell_is_pale(cell) ? theme->muted : theme_ink_on(theme, fill);
    if (text->figure) {
        const Color softer = color_mix(ink, fill, 0.22);
        const Point end = {place.x + place.width - painting->style->hairline - stage_padding(stage),
                           middle};
        draw_text(painting->drawing, painting->style, end,
                  (Pen){color_contrast(softer, fill) >= 4.6 ? softer : ink, .align = ALIGN_RIGHT},
                  text->figure);
    }
    if (!text->label)
        return NO_ITEM;
    const Pen pen = {ink, .face = stage_is_match(stage, cell) ? FACE_BOLD : FACE_REGULAR};
    return draw_text(painting->drawing, painting->style, (Point){place.x + text->inset, middle},
                     pen, text->label);
}

/* The frames of a run before its last, so that a reader of the SVG can restore them. */
static void add_run_datum(const Painting *painting, const Cell *cell)
{
    const Profile *profile = painting->stage->profile;
    g_autoptr(GArray) path = g_array_new(false, false, sizeof(NodeId));
    tree_path(profile->tree, cell->last, path);
    g_autoptr(GString) lines = g_string_new(NULL);
    for (guint i = path->len - cell->count; i + 1 < path->len; i++) {
        const NodeId node = g_array_index(path, NodeId, i);
        g_string_append_printf(lines, "%s%s\t%s\t%s", lines->len > 0 ? "\n" : "",
                               number_plain(profile_node(profile, node)->total).text,
                               kind_name(profile_frame(profile, node)->kind),
                               profile_frame(profile, node)->name);
    }
    drawing_add_datum(painting->drawing, "through", lines->str);
}

static void add_tooltip(const Painting *painting, size_t index, ItemId label)
{
    const Stage *stage = painting->stage;
    const Cell *cell = stage_cell(stage, index);
    const Symbol *frame = cell_is_pale(cell) ? NULL : profile_frame(stage->profile, cell->last);
    Drawing *drawing = painting->drawing;
    draw_tooltip(drawing, stage->profile, frame ? frame->name : "[smaller]", cell->weight,
                 place_of(stage, cell), label);
    drawing_add_datum(drawing, "depth", number_plain(cell->row).text);
    drawing_add_datum(drawing, "weight", number_plain(cell->weight).text);
    if (!frame) {
        drawing_add_datum(drawing, "pale", number_plain(cell->count).text);
        return;
    }
    if (frame->kind != KIND_UNSTATED)
        drawing_add_datum(drawing, "kind", kind_name(frame->kind));
    if (cell->count > 1)
        add_run_datum(painting, cell);
    if (stage_is_cut(stage, index)) {
        drawing_add_datum(drawing, "cut", "1");
        drawing_add_datum(drawing, "self",
                          number_plain(profile_node(stage->profile, cell->last)->self).text);
    }
}

/* What the callers in a run have beyond its last frame, so that the row still adds up. */
static void draw_run_remainder(const Painting *painting, const Cell *cell)
{
    const Stage *stage = painting->stage;
    const Cell rest = {.row = cell->row,
                       .start = cell->start + cell->weight,
                       .weight = profile_node(stage->profile, cell->first)->total - cell->weight};
    if (rest.weight * stage->scale >= 2 * painting->style->hairline) {
        draw_area(painting->drawing, painting->style, body_of(painting, place_of(stage, &rest)),
                  (Paint){painting->style->theme->pale, HATCH_NONE});
    }
}

static void draw_cut_mark(const Painting *painting, Box body)
{
    const Stage *stage = painting->stage;
    const double line = painting->style->hairline;
    const double thickness = style_snap(painting->style, 0.11 * painting->style->font_size);
    const double y = stage->hangs ? body.y + body.height + line : body.y - line - thickness;
    drawing_add_rect(painting->drawing, (Box){body.x, y, body.width, thickness},
                     painting->style->theme->muted);
    plot_note(painting->plot, "Stacks continue past the dashes.");
}

static void draw_cell(Painting *painting, size_t index)
{
    const Stage *stage = painting->stage;
    const Cell *cell = stage_cell(stage, index);
    const Box place = place_of(stage, cell);
    const Box body = body_of(painting, place);
    const Paint paint = paint_of(painting, cell);
    if (!cell_is_pale(cell) || place.width >= 2 * painting->style->hairline)
        draw_area(painting->drawing, painting->style, body, paint);
    if (!cell_is_pale(cell) && cell->count > 1)
        draw_run_remainder(painting, cell);
    if (stage_is_cut(stage, index))
        draw_cut_mark(painting, body);
    add_tooltip(painting, index, draw_cell_text(painting, index, body, paint.fill));
}

/* A thin match lies under the gap of its neighbour, so it is painted again, a little wider. */
static void redraw_thin_match(const Painting *painting, const Cell *cell)
{
    const double least = 2 * painting->style->hairline;
    Box body = body_of(painting, place_of(painting->stage, cell));
    if (body.width >= 2 * least)
        return;
    body.width = fmax(body.width, least);
    body.x = fmin(body.x, painting->stage->request->width - body.width);
    drawing_add_rect(painting->drawing, body, painting->style->theme->highlight);
}

void frames_draw(const Stage *stage, Drawing *drawing, Plot *plot)
{
    const ChartRequest *request = stage->request;
    Painting painting = {
        stage, request->style, request->input.comparison, drawing, plot, coloring_new(request), 0};
    painting.coloring.is_muted = stage->matches != NULL;
    for (guint i = 0; painting.comparison && i < stage->cells->len; i++) {
        if (!cell_is_pale(stage_cell(stage, i)))
            painting.largest_change =
                fmax(painting.largest_change, fabs(change_of(&painting, stage_cell(stage, i))));
    }
    if (painting.comparison)
        plot_add_change_legend(plot, request->style->theme);

    chart_begin_tooltips(drawing, stage->hangs ? "icicle" : "flame", stage->profile);
    for (guint i = 0; i < stage->cells->len; i++) {
        if (stage_cell(stage, i)->row < stage->row_count)
            draw_cell(&painting, i);
    }
    for (guint i = 0; i < stage->cells->len; i++) {
        if (stage_cell(stage, i)->row < stage->row_count &&
            stage_is_match(stage, stage_cell(stage, i)))
            redraw_thin_match(&painting, stage_cell(stage, i));
    }
    coloring_add_legend(&painting.coloring, plot);
}
