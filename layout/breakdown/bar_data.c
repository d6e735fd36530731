#include "layout/breakdown/bar_data.h"

#include "analysis/runs/runs.h"
#include "model/compare.h"

#include <math.h>

enum { MAX_DECIMALS = 12, MAX_COMPARED_COLUMNS = 100 };

#define MIN_WHISKER_CONTRAST 4

/* In the headings of columns that restate or describe the others, and so are no parts. */
#define SUMMARY_WORD                                                                               \
    "(?<![a-z])(total|overall|cum(ulative)?|sum|all|mean|avg|average|median|min|max|std(dev)?|sd|" \
    "err(or)?|ci|p\\d\\d+)(?![a-z])"

/* NULL if the input states none. */
static const char *column_unit(const Profile *profile, size_t column)
{
    const Metric metric = profile_column_metric(profile, column);
    return metric.unit_is_stated ? metric.unit : NULL;
}

/* How many of `unit` one of the column is; 0 if they measure different things. */
static double column_factor(const Profile *profile, size_t column, const char *unit)
{
    const char *own = column_unit(profile, column);
    return own && unit ? unit_factor(own, unit) : own == unit;
}

static GArray *columns_like(const Profile *profile, const GArray *columns, size_t like)
{
    GArray *alike = g_array_new(false, false, sizeof(size_t));
    for (guint i = 0; i < columns->len; i++) {
        if (column_factor(profile, g_array_index(columns, size_t, i), column_unit(profile, like)) >
            0)
            g_array_append_val(alike, g_array_index(columns, size_t, i));
    }
    return alike;
}

static char *heading_without_unit(const Profile *profile, size_t column)
{
    const Span name =
        name_without_unit(table_metric(profile->table, column)->name, column_unit(profile, column));
    return g_strstrip(g_ascii_strdown(name.data, (gssize)name.length));
}

/* `total time`, `p99` and, beside `parse`, `parse_sum`. But `all_reduce` and `sum_rows` are steps
 * like any other. */
static bool is_summary(const Profile *profile, size_t column)
{
    g_autofree char *heading = heading_without_unit(profile, column);
    if (!g_regex_match_simple(SUMMARY_WORD, heading, 0, 0))
        return false;
    if (g_regex_match_simple("(?<![a-z])(total|overall|cum(ulative)?|stddev|ci|p\\d\\d+)(?![a-z])",
                             heading, 0, 0))
        return true;
    g_autoptr(GRegex) summary = g_regex_new(
        "[\\W_]*(" SUMMARY_WORD "|(?<![a-z])(time|duration|size|of)(?![a-z]))[\\W_]*", 0, 0, NULL);
    g_autofree char *rest = g_regex_replace_literal(summary, heading, -1, 0, "", 0, NULL);
    bool is_restating = !rest || !*rest;
    for (size_t other = 0;
         other < MIN(profile->table->columns->len, MAX_COMPARED_COLUMNS) && !is_restating;
         other++) {
        g_autofree char *name = heading_without_unit(profile, other);
        is_restating = other != column && g_str_equal(name, rest);
    }
    return is_restating;
}

/* The columns (size_t) that can be parts of one whole: the amounts whose unit converts to that of
 * the chosen column. If that leaves only one, as `calls` of `parse (ms), send (s), calls`, the
 * stated unit of the first amount serves instead. */
static GArray *part_columns(const Profile *profile)
{
    const Table *table = profile->table;

    g_autoptr(GArray) columns = g_array_new(false, false, sizeof(size_t));
    for (size_t column = 0; column < table->columns->len; column++) {
        if (metric_adds_up(profile_column_metric(profile, column)) && !is_summary(profile, column))
            g_array_append_val(columns, column);
    }
    g_autoptr(GArray) like_chosen = columns_like(profile, columns, table->chosen);
    if (like_chosen->len > 1 || columns->len == 0 ||
        !column_unit(profile, g_array_index(columns, size_t, 0)))
        return g_steal_pointer(&like_chosen);
    return columns_like(profile, columns, g_array_index(columns, size_t, 0));
}

/* "parse" of "parse (ms)", whose figures may be shown in another unit. The brackets of
 * "read_ms (cold)" hold no unit, and stay. */
static char *column_name(const Profile *profile, size_t column)
{
    const char *heading = table_metric(profile->table, column)->name;
    const char *bracket = strpbrk(heading, "([");
    if (!bracket || bracket == heading || !column_unit(profile, column))
        return g_strchomp(g_strdup(heading));
    g_autofree char *stated = g_strndup(bracket + 1, strlen(bracket) - MIN(strlen(bracket), 2));
    const bool names_unit = column_factor(profile, column, unit_canonical(stated)) > 0;
    return g_strchomp(
        g_strndup(heading, names_unit ? (size_t)(bracket - heading) : strlen(heading)));
}

bool stacks_columns(const ChartInput *input, const ChartOptions *options)
{
    const Profile *profile = input->profiles[0];
    if (input->count > 1 || input->comparison || !profile_has_rows(profile) ||
        profile->table->lists_frames || table_has_mixed_units(profile->table) ||
        grouping_of(options->group_by, options->categories).by != GROUP_BY_NOTHING)
        return false;
    g_autoptr(GArray) columns = part_columns(profile);
    return columns->len > 1;
}

typedef struct {
    size_t column;
    double factor; /* to the unit of the bars */
    double sum;
} ColumnPart;

static double cell_weight(const Table *table, size_t row, const ColumnPart *part)
{
    return fmax(table_value(table, row, part->column) * part->factor, 0);
}

static int compare_sums(gconstpointer left, gconstpointer right)
{
    const ColumnPart *a = left;
    const ColumnPart *b = right;
    return COMPARE(b->sum, a->sum);
}

static int compare_columns(gconstpointer left, gconstpointer right)
{
    const ColumnPart *a = left;
    const ColumnPart *b = right;
    return COMPARE(a->column, b->column);
}

/* Puts first, in the order of the table, the heaviest columns, which get a name. Returns how many
 * those are. */
static guint choose_named(GArray *parts, const ChartOptions *options)
{
    const size_t max_named = options->top > 0 ? MIN(options->top, MAX_CATEGORIES) : MAX_CATEGORIES;
    double total = 0;
    for (guint i = 0; i < parts->len; i++)
        total += g_array_index(parts, ColumnPart, i).sum;
    g_array_sort(parts, compare_sums);
    guint named = 0;
    while (named < MIN(parts->len, max_named) &&
           g_array_index(parts, ColumnPart, named).sum >= total * options->min_share / 100)
        named++;
    qsort(parts->data, named, sizeof(ColumnPart), compare_columns);
    return named;
}

static GArray *weigh_columns(const Profile *profile, const GArray *columns, const char *unit)
{
    GArray *parts = g_array_new(false, false, sizeof(ColumnPart));
    for (guint i = 0; i < columns->len; i++) {
        const size_t column = g_array_index(columns, size_t, i);
        ColumnPart part = {column, column_factor(profile, column, unit), 0};
        for (size_t row = 0; row < profile->table->rows->len; row++)
            part.sum += cell_weight(profile->table, row, &part);
        g_array_append_val(parts, part);
    }
    return parts;
}

static void gather_rows(StackedBars *bars, const ChartRequest *request)
{
    const Profile *profile = request->input.profiles[0];
    const Table *table = profile->table;
    g_autoptr(GArray) columns = part_columns(profile);
    const char *unit = column_unit(profile, g_array_index(columns, size_t, 0));
    g_autoptr(GArray) parts = weigh_columns(profile, columns, unit);
    /* The option is in the unit of the chosen column, which need not be the first. */
    const double factor = column_factor(profile, table->chosen, unit);
    bars->axis_max *= factor > 0 ? factor : 1;
    const guint named = choose_named(parts, &request->options);
    bars->column_names = g_new0(char *, named + 2);
    for (guint i = 0; i < named; i++)
        bars->column_names[i] = column_name(profile, g_array_index(parts, ColumnPart, i).column);
    bars->column_names[named] = g_strdup(NAME_OTHER);
    bars->parts =
        palette_of_names(request, (const char *const *)bars->column_names, named + 1, true);
    for (size_t row = 0; row < table->rows->len; row++) {
        StackedBar bar = {profile_symbol(profile, table_row_at(table, row)->name)->name,
                          unit ? unit : UNIT_PLAIN, .margin = NAN};
        for (guint i = 0; i < parts->len; i++) {
            const double value = cell_weight(table, row, &g_array_index(parts, ColumnPart, i));
            bar.weights.of[MIN(i, named)] += value;
            bar.sum += value;
        }
        bar.whole = bar.sum;
        g_array_append_val(bars->bars, bar);
    }
}

void stacked_bars_note_omissions(const StackedBars *bars, const Profile *profile, Plot *plot)
{
    enum { MAX_NAMED = 3 };
    const Table *table = profile->table;
    const char *unit = *stacked_bar(bars, 0)->unit ? stacked_bar(bars, 0)->unit : NULL;
    for (size_t column = 0, named = 0; column < table->columns->len && named < MAX_NAMED;
         column++) {
        const char *heading = table_metric(table, column)->name;
        if (column_factor(profile, column, unit) == 0 || is_summary(profile, column))
            continue;
        bool has_negative = false;
        for (size_t row = 0; row < table->rows->len; row++)
            has_negative |= table_value(table, row, column) < 0;
        const bool is_reading = !metric_adds_up(profile_column_metric(profile, column));
        if (is_reading || has_negative)
            plot_note(plot,
                      is_reading ? "“%s” is taken for a reading, and is not stacked."
                                 : "Negative values of “%s” are left out.",
                      heading);
        named += is_reading || has_negative;
    }
}

static void gather_inputs(StackedBars *bars, const ChartRequest *request)
{
    bars->categories = chart_categories_new(request);
    bars->parts = palette_of_categories(request, bars->categories);
    g_autoptr(GPtrArray) sides = chart_input_sides(&request->input);
    for (guint i = 0; i < sides->len; i++) {
        const Profile *profile = sides->pdata[i];
        StackedBar bar = {profile->input->name, profile->metric.unit,
                          categories_weigh(bars->categories, profile),
                          .margin = margin_of_spread(spread_of_total(profile))};
        bar.sum = category_weights_sum(&bar.weights);
        bar.whole = profile->total > 0 ? profile->total : bar.sum;
        g_array_append_val(bars->bars, bar);
    }
}

/* In units of the last digit that is shown. */
static double rounded_digits(const StackedBars *bars, double weight)
{
    return round(weight / bars->multiple * pow(10, bars->decimals));
}

static bool all_end_in_zero(const StackedBars *bars)
{
    for (size_t i = 0; i < bars->bars->len; i++) {
        for (size_t part = 0; part < bars->parts.count; part++) {
            if (fmod(rounded_digits(bars, stacked_bar(bars, i)->weights.of[part]), 10) != 0)
                return false;
        }
    }
    return true;
}

/* One multiple and one number of decimals for all, so that the largest bar has three or four
 * digits. */
static void choose_number_format(StackedBars *bars)
{
    static const char *const times[] = {UNIT_NANOSECONDS, UNIT_MICROSECONDS, UNIT_MILLISECONDS,
                                        UNIT_SECONDS, NULL};
    static const char *const sizes[] = {"B", "KiB", "MiB", "GiB", "TiB", NULL};
    static const char *const prefixes[] = {"", "k", "M", "G", "T", "P", "E", NULL};
    const char *unit = stacked_bar(bars, 0)->unit;
    const char *const *names = unit_seconds(unit) > 0          ? times
                               : g_str_equal(unit, UNIT_BYTES) ? sizes
                                                               : prefixes;
    double largest = 0;
    for (size_t i = 0; i < bars->bars->len; i++)
        largest = fmax(largest, stacked_bar(bars, i)->sum);
    size_t chosen = 0;
    for (;; chosen++) {
        bars->multiple =
            names == prefixes ? pow(1e3, (double)chosen) : unit_factor(names[chosen], unit);
        if (largest / bars->multiple < 1e4 || !names[chosen + 1])
            break;
    }
    bars->suffix = number_printf("%s%s%s", *names[chosen] ? " " : "", names[chosen],
                                 g_str_equal(unit, UNIT_PERCENT) ? "%" : "");
    bars->decimals = (int)CLAMP(2 - floor(log10(largest / bars->multiple)), 0, MAX_DECIMALS);
    while (bars->decimals > 0 && all_end_in_zero(bars))
        bars->decimals--;
}

StackedBars *stacked_bars_new(const ChartRequest *request)
{
    StackedBars *bars = g_new0(StackedBars, 1);
    bars->bars = g_array_new(false, false, sizeof(StackedBar));
    bars->is_normalized = request->options.normalize;
    bars->axis_max = request->options.axis_max;
    bars->is_of_rows = stacks_columns(&request->input, &request->options);
    (bars->is_of_rows ? gather_rows : gather_inputs)(bars, request);
    choose_number_format(bars);
    return bars;
}

void stacked_bars_free(StackedBars *bars)
{
    g_clear_pointer(&bars->categories, groups_free);
    g_strfreev(bars->column_names);
    g_array_unref(bars->bars);
    g_free(bars);
}

double stacked_value(const StackedBars *bars, const StackedBar *bar, double weight)
{
    if (bars->is_normalized)
        return bar->whole > 0 ? weight / bar->whole * 100 : 0;
    return weight;
}

Scale stacked_scale(const StackedBars *bars)
{
    double high = 0;
    for (size_t i = 0; i < bars->bars->len; i++) {
        const StackedBar *bar = stacked_bar(bars, i);
        const double margin = bars->is_normalized ? 0 : fmin(fmax(bar->margin, 0), bar->sum);
        high = fmax(high, stacked_value(bars, bar, bar->sum + margin));
    }
    if (bars->is_normalized)
        return (Scale){0, high > 0 ? high : 100, .unit = UNIT_PERCENT};
    const char *unit = stacked_bar(bars, 0)->unit;
    high = fmax(high, bars->axis_max);
    return (Scale){0, high > 0 ? high : 1, unit,
                   .noun = *unit && !number_shows_unit(unit) ? unit : NULL};
}

static NumberText value_text(const StackedBars *bars, const Scale *scale, double value)
{
    if (bars->is_normalized)
        return number_printf(scale->high < 20 ? "%.1f%%" : "%.0f%%", value);
    const double digits = rounded_digits(bars, value);
    if (digits == 0)
        return (NumberText){""};
    return bars->decimals == 0 ? number_grouped(digits)
                               : number_printf("%.*f", bars->decimals, value / bars->multiple);
}

/* A figure stands as near the middle of its part as it can while left of the whisker, which starts
 * at x = `whisker`. If it has no room there, it stands on a patch that covers the whisker's line.
 */
static void draw_value(Drawing *drawing, const Style *style, Box box, Paint paint, const char *text,
                       double whisker)
{
    const double width =
        text_width(style, text, FACE_REGULAR) + 0.3 * style->font_size + 2 * style->hairline;
    const double right = box.x + box.width;
    const bool is_clear = box.x + width <= whisker;
    const double from = is_clear ? box.x : fmax(box.x, whisker + 0.3 * style->font_size);
    const double to = is_clear ? fmin(right, whisker) : right;
    if (!*text || width > to - from || 1.2 * style->font_size > box.height)
        return;
    const Point middle = {CLAMP(box.x + box.width / 2, from + width / 2, to - width / 2),
                          box.y + box.height / 2};
    const Box patch = {middle.x - width / 2 + style->hairline, middle.y - 0.55 * style->font_size,
                       width - 2 * style->hairline, 1.1 * style->font_size};
    if (!is_clear)
        drawing_add_rect(drawing, patch, paint.fill);
    draw_text_on(drawing, style, middle,
                 (Pen){theme_ink_on(style->theme, paint.fill), .align = ALIGN_CENTER}, text, box,
                 paint);
}

/* Neighbours are parted by a gap, or where they are outlined, share one line. */
static Box part_box(const Scale *scale, const Style *style, double from, double to, Box bar)
{
    const double length = fabs(scale_position(scale, to) - scale_position(scale, from));
    const double gap = length > 3 * style->hairline && !scale->is_upright ? style->hairline : 0;
    const double drawn = style->theme->is_grey ? length + style->hairline : length - gap;
    if (scale->is_upright)
        return (Box){bar.x, scale_position(scale, to), bar.width, drawn};
    return (Box){scale_position(scale, from), bar.y, drawn, bar.height};
}

/* On a dark part a whisker goes on in the colour of its figure. */
static void lighten_whisker(Drawing *drawing, const Style *style, Box box, Paint paint,
                            double whisker)
{
    const Color ink = theme_ink_on(style->theme, paint.fill);
    const double middle = box.y + box.height / 2;
    const double cap = 0.2 * style->font_size;
    if (whisker >= box.x + box.width ||
        color_contrast(paint.fill, style->theme->ink) >= MIN_WHISKER_CONTRAST)
        return;
    draw_horizontal_rule(drawing, style, fmax(box.x, whisker), box.x + box.width, middle, ink);
    if (whisker >= box.x)
        draw_vertical_rule(drawing, style, whisker, middle - cap, middle + cap, ink);
}

void stacked_bar_draw(const StackedBars *bars, const StackedBar *bar, const Scale *scale,
                      Drawing *drawing, const Style *style, double across, double thickness)
{
    const bool has_whisker = !bars->is_normalized && bar->margin > 0;
    const double whisker =
        has_whisker ? scale_position(scale, bar->sum - bar->margin) : (double)INFINITY;
    const Paint *paints = bars->parts.paints;
    Box boxes[MAX_CATEGORIES + 1] = {0};
    double from = 0;
    for (size_t part = 0; part < bars->parts.count; part++) {
        const double weight = bar->weights.of[part];
        const double to = from + stacked_value(bars, bar, weight);
        if (!(weight > 0))
            continue;
        boxes[part] = part_box(scale, style, from, to, (Box){across, across, thickness, thickness});
        draw_area(drawing, style, boxes[part], paints[part]);
        g_autofree char *name = g_strdup_printf("%s: %s", bar->name, bars->parts.names[part]);
        draw_tooltip_in_unit(drawing, name, weight, bar->unit, weight / bar->whole * 100,
                             boxes[part], NO_ITEM);
        from = to;
    }
    if (has_whisker)
        scale_draw_interval(scale, drawing, style, across + thickness / 2, bar->sum - bar->margin,
                            bar->sum + bar->margin);
    for (size_t part = 0; part < bars->parts.count && !scale->is_upright; part++) {
        const double value = stacked_value(bars, bar, bar->weights.of[part]);
        if (!(value > 0))
            continue;
        lighten_whisker(drawing, style, boxes[part], paints[part], whisker);
        draw_value(drawing, style, boxes[part], paints[part], value_text(bars, scale, value).text,
                   whisker);
    }
}
