#include "layout/breakdown/history.h"

#include "analysis/comparison/verdict_text.h"

#include <math.h>

/* In ems. */
#define MIN_PITCH 0.1
#define MAX_NAME_WIDTH 9
#define NAME_GAP 0.9

/* The largest change from one bar to the next. */
typedef struct {
    size_t bar;  /* the later of the two; 0 if nothing changes */
    size_t part; /* the one that changed most in that direction */
    double size; /* in the scale's unit */
} Jump;

typedef struct {
    const StackedBars *bars;
    const ChartRequest *request;
    Drawing *drawing;
    size_t first; /* the bars before it have no room */
    Scale scale;
    double left;
    double pitch;
} History;

static double part_change(const StackedBars *bars, size_t index, size_t part)
{
    const StackedBar *before = stacked_bar(bars, index - 1);
    const StackedBar *after = stacked_bar(bars, index);
    return stacked_value(bars, after, after->weights.of[part]) -
           stacked_value(bars, before, before->weights.of[part]);
}

/* Normalized bars all total 100%, so their jump is the largest rise of one part. */
static Jump jump_at(const StackedBars *bars, size_t index)
{
    const double change = stacked_bar(bars, index)->sum - stacked_bar(bars, index - 1)->sum;
    const double direction = bars->is_normalized || change >= 0 ? 1 : -1;
    Jump jump = {index, 0, change};
    for (size_t part = 1; part < bars->parts.count; part++) {
        if (direction * part_change(bars, index, part) >
            direction * part_change(bars, index, jump.part))
            jump.part = part;
    }
    jump.size = bars->is_normalized ? part_change(bars, index, jump.part) : change;
    return jump;
}

static Jump largest_jump(const StackedBars *bars, size_t first)
{
    Jump largest = {0};
    for (size_t index = first + 1; index < bars->bars->len; index++) {
        const Jump jump = jump_at(bars, index);
        largest = fabs(jump.size) > fabs(largest.size) ? jump : largest;
    }
    return largest;
}

static double middle_of(const History *history, size_t index)
{
    return history->left + ((double)(index - history->first) + 0.5) * history->pitch;
}

static const char *name_of(const History *history, size_t index)
{
    const ChartRequest *request = history->request;
    const double width = fmin(MAX_NAME_WIDTH * request->style->font_size, request->width / 4);
    return label_text(request->labeler, stacked_bar(history->bars, index)->name, FACE_REGULAR,
                      width);
}

static char *describe_jump(const History *history, Jump jump, bool names_part)
{
    const StackedBars *bars = history->bars;
    const char *name = name_of(history, jump.bar);
    const char *part = bars->parts.labels[jump.part];
    GString *text = g_string_new("largest step");
    g_string_append_printf(text, "%s%s: ", name ? ", " : "", name ? name : "");
    if (bars->is_normalized) {
        g_string_append_printf(text, "%s%s%s points", names_part ? part : "", names_part ? " " : "",
                               number_change(jump.size).text);
        return g_string_free(text, false);
    }
    const double before = stacked_bar(bars, jump.bar - 1)->sum;
    const double after = stacked_bar(bars, jump.bar)->sum;
    g_string_append(text, before > 0 ? number_growth((after / before - 1) * 100, before, after).text
                                     : "new");
    if (names_part && part_change(bars, jump.bar, jump.part) / jump.size > 0.5)
        g_string_append_printf(text, ", mostly %s", part);
    return g_string_free(text, false);
}

/* In the top line, right of `from`. */
static void mark_jump(const History *history, Jump jump, double from)
{
    const Style *style = history->request->style;
    const double room = history->request->width - from;
    g_autofree char *full = describe_jump(history, jump, true);
    g_autofree char *brief = describe_jump(history, jump, false);
    const char *text = text_width(style, full, FACE_BOLD) <= room ? full : brief;
    const double width = text_width(style, text, FACE_BOLD);
    const double x = middle_of(history, jump.bar);
    const StackedBar *bar = stacked_bar(history->bars, jump.bar);
    const double top = scale_position(&history->scale, stacked_value(history->bars, bar, bar->sum));
    draw_vertical_rule(history->drawing, style, x, style->line, top, style->theme->ink);
    if (width <= room) {
        const double left = CLAMP(x - width / 2, from, history->request->width - width);
        draw_text(history->drawing, style, (Point){left, style->line / 2},
                  (Pen){style->theme->ink, .face = FACE_BOLD}, text);
    }
}

typedef struct {
    double left;
    double right;
} Extent;

/* Under its bar, unless that place is taken. */
static void draw_name(const History *history, size_t index, GArray *taken)
{
    const Style *style = history->request->style;
    const char *name = name_of(history, index);
    const double width = name ? text_width(style, name, FACE_REGULAR) : 0;
    const double x = middle_of(history, index);
    const double left = CLAMP(x - width / 2, history->left - 0.3 * style->font_size,
                              history->request->width - width);
    const double gap = NAME_GAP * style->font_size;
    bool is_free = name != NULL;
    for (guint i = 0; i < taken->len; i++) {
        const Extent other = g_array_index(taken, Extent, i);
        is_free &= left >= other.right + gap || left + width + gap <= other.left;
    }
    if (!is_free)
        return;
    g_array_append_vals(taken, &(Extent){left, left + width}, 1);
    const double top = history->scale.start;
    const double tick_end = top + scale_axis_height(style) - style->line;
    draw_vertical_rule(history->drawing, style, x, top, tick_end, style->theme->muted);
    draw_text(history->drawing, style, (Point){left, tick_end + style->line / 2},
              (Pen){.color = style->theme->muted}, name);
}

/* The ends and the largest step first, then every so many. */
static void draw_names(const History *history, Jump jump)
{
    const Style *style = history->request->style;
    const size_t count = history->bars->bars->len;
    g_autoptr(GArray) taken = g_array_new(false, false, sizeof(Extent));
    draw_name(history, history->first, taken);
    draw_name(history, count - 1, taken);
    if (jump.bar > 0)
        draw_name(history, jump.bar, taken);
    double widest = 0;
    for (guint i = 0; i < taken->len; i++)
        widest = fmax(widest,
                      g_array_index(taken, Extent, i).right - g_array_index(taken, Extent, i).left);
    const double needed = (widest + NAME_GAP * style->font_size) / history->pitch;
    const size_t stride = needed <= 1 ? 1 : (size_t)ceil(scale_round_step(needed, UNIT_PLAIN, 1));
    for (size_t index = history->first + stride; index < count; index += stride)
        draw_name(history, index, taken);
}

static void draw_columns(const History *history)
{
    const StackedBars *bars = history->bars;
    const Style *style = history->request->style;
    const double gap =
        history->pitch > 4 * style->hairline ? fmax(0.14 * history->pitch, style->hairline) : 0;
    for (size_t index = history->first; index < bars->bars->len; index++) {
        const StackedBar *bar = stacked_bar(bars, index);
        const double x = middle_of(history, index);
        stacked_bar_draw(bars, bar, &history->scale, history->drawing, style,
                         x - (history->pitch - gap) / 2, history->pitch - gap);
    }
}

static const char *quantity_of(const StackedBars *bars, const ChartRequest *request)
{
    if (bars->is_normalized)
        return "share";
    const char *unit = stacked_bar(bars, 0)->unit;
    return unit == request->input.profiles[0]->metric.unit
               ? metric_quantity_name(request->input.profiles[0]->metric)
               : unit;
}

void history_draw(const StackedBars *bars, const ChartRequest *request, Drawing *drawing,
                  Plot *plot)
{
    const Style *style = request->style;
    const size_t count = bars->bars->len;
    const double natural = fmax(0.3 * request->width, 14 * style->font_size);
    drawing->height = request->fills ? request->height : fmin(request->height, natural);

    History history = {bars, request, drawing, .scale = stacked_scale(bars)};
    Scale *scale = &history.scale;
    scale->is_upright = true;
    scale->start = drawing->height - scale_axis_height(style);
    scale->length = scale->start - style->line - 0.6 * style->font_size;
    scale->overhang = 0.6 * style->font_size;
    const char *noun =
        label_text(request->labeler, quantity_of(bars, request), FACE_REGULAR, request->width / 3);
    scale->noun = NULL;
    const ItemId title = draw_text(drawing, style, (Point){0, style->line / 2},
                                   (Pen){.color = style->theme->muted}, noun ? noun : "");
    scale_round_near(scale, style);
    history.left = scale_axis_width(scale, style);
    const double width = request->width - history.left;
    const size_t shown = MIN(count, (size_t)(width / (MIN_PITCH * style->font_size)));
    history.first = count - shown;
    history.pitch = width / (double)shown;

    scale_draw_grid(scale, drawing, style, history.left, request->width);
    scale_draw_numbers(scale, drawing, style, history.left - 0.4 * style->font_size);
    draw_columns(&history);
    /* The rows of a table need not follow each other. */
    const Jump jump = bars->is_of_rows ? (Jump){0} : largest_jump(bars, history.first);
    if (jump.bar > 0)
        mark_jump(&history, jump, text_right(drawing, title) + style->font_size);
    draw_names(&history, jump);
    if (history.first > 0)
        plot_note(plot, "The first %s have no room.", number_grouped((double)history.first).text);
}
