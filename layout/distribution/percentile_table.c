#include "layout/distribution/percentile_table.h"

#include "layout/common/line_names.h"

#include <math.h>

/* In ems. */
#define GAP 0.7
#define MIN_NAME_WIDTH 7
#define MAX_NAME_WIDTH 24

enum { KEYS, NAMES, COUNTS };

Bucket overflow_of(const Distribution *values)
{
    Bucket overflow = {INFINITY, INFINITY, 0};
    for (guint i = 0; i < values->buckets->len; i++) {
        const Bucket bucket = g_array_index(values->buckets, Bucket, i);
        if (isinf(bucket.high))
            overflow =
                (Bucket){fmin(overflow.low, bucket.low), INFINITY, overflow.count + bucket.count};
    }
    return overflow;
}

static bool has_percentile(const SeriesLine *line, double percent)
{
    return percent == 100 ||
           percent <= highest_percentile(series_of_line(line)->values->count) + 1e-9;
}

static NumberText percentile_text(const SeriesLine *line, double percent)
{
    const Distribution *values = series_of_line(line)->values;
    const char *unit = ((const NamedSeries *)line->source)->profile->distributions->unit;
    const double value = distribution_percentile(values, percent);
    if (!has_percentile(line, percent) || isnan(value))
        return number_printf("–");
    return isinf(value)
               ? number_printf("≥ %s", number_in_column(overflow_of(values).low, unit).text)
               : number_in_column(value, unit);
}

static Color number_color(const Theme *theme, const SeriesLine *line)
{
    return line->look.is_muted ? theme->muted : theme->ink;
}

static void add_percentiles(Columns *table, const GArray *lines, Column head, double percent)
{
    bool is_known = false;
    for (guint i = 0; i < lines->len; i++)
        is_known |= has_percentile(line_at(lines, i), percent);
    Column *column = columns_add(table, head);
    for (guint i = 0; i < lines->len && is_known; i++)
        columns_add_cell(table, column, percentile_text(line_at(lines, i), percent).text,
                         number_color(table->style->theme, line_at(lines, i)), FACE_REGULAR);
}

/* The numbers leave the names their least width, and the names then take what is left. */
static void add_names(Columns *table, const ChartRequest *request, const GArray *lines,
                      double width)
{
    const double em = table->style->font_size;
    double widest = 0;
    for (guint i = 0; i < lines->len; i++)
        widest = fmax(widest, text_width(table->style, line_at(lines, i)->name, FACE_REGULAR));
    columns_drop(table, PRIORITY_VERY_HIGH, width - table->gap - fmin(widest, MIN_NAME_WIDTH * em));
    const double room =
        fmin(width - table->gap - columns_width(table, PRIORITY_LOW), MAX_NAME_WIDTH * em);
    Column *names = &table->items[NAMES];
    names->max_width = fmax(room, em);
    for (guint i = 0; i < lines->len; i++) {
        const SeriesLine *line = line_at(lines, i);
        const Label label = line_label(request, line, room, 1);
        columns_add_cell(table, names, label.text ? label.text : line->name, line->look.ink,
                         FACE_REGULAR);
    }
}

Columns *percentile_table_new(const ChartRequest *request, const GArray *lines, bool is_named,
                              double width)
{
    const Style *style = request->style;
    Columns *table = columns_new(style, GAP * style->font_size);
    columns_add(table, (Column){.priority = PRIORITY_ESSENTIAL,
                                .width = lines->len > 1 ? line_key_width(style) : 0});
    columns_add(table, (Column){.kind = COLUMN_LEFT, .priority = PRIORITY_ESSENTIAL});
    columns_add(table, (Column){.head = "count", .priority = PRIORITY_MEDIUM});
    for (guint i = 0; i < lines->len; i++) {
        const SeriesLine *line = line_at(lines, i);
        const double count = series_of_line(line)->values->count;
        columns_add_cell(table, &table->items[COUNTS], number_grouped(count).text,
                         number_color(style->theme, line), FACE_REGULAR);
        columns_add_row(table, style->line);
    }
    add_percentiles(table, lines, (Column){.head = "p50", .priority = PRIORITY_ESSENTIAL}, 50);
    add_percentiles(table, lines, (Column){.head = "p99", .priority = PRIORITY_VERY_HIGH}, 99);
    add_percentiles(table, lines, (Column){.head = "p99.9", .priority = PRIORITY_LOW}, 99.9);
    add_percentiles(table, lines, (Column){.head = "max", .priority = PRIORITY_HIGH}, 100);
    if (is_named)
        add_names(table, request, lines, width);
    columns_drop(table, PRIORITY_VERY_HIGH, width);
    const double gaps = (double)table->count - 1;
    const double spare = width - columns_width(table, PRIORITY_LOW);
    table->gap += CLAMP(spare / gaps, 0, 0.6 * style->font_size);
    table->items[KEYS].width -= lines->len > 1 ? table->gap - 0.5 * style->font_size : 0;
    columns_place(table, 0);
    return table;
}

Drawing *percentile_table_draw(const Columns *table, const GArray *lines)
{
    const Style *style = table->style;
    const double width = columns_width(table, PRIORITY_LOW);
    Drawing *drawing = drawing_new();
    columns_draw_head(table, drawing, style->line / 2);
    draw_horizontal_rule(drawing, style, 0, width, style->line + style->hairline,
                         style->theme->rule);
    drawing->height = style->row;
    for (guint i = 0; i < lines->len; i++) {
        const SeriesLine *line = line_at(lines, i);
        const NamedSeries *named = line->source;
        const double y = drawing->height + style->line / 2;
        if (lines->len > 1)
            line_draw_key(drawing, style, line, (Point){0, y});
        columns_draw_row(table, drawing, i, y);
        draw_tooltip_in_unit(drawing, line->name, named->series->values->count, "values", NAN,
                             (Box){0, drawing->height, width, style->line}, NO_ITEM);
        drawing->height += style->line;
    }
    return drawing;
}
