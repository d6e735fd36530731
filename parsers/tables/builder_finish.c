/* What only the whole of a table can say: its decimal marks, and which rows are totals. */
#include "parsers/tables/cell_log.h"
#include "parsers/tables/parameter.h"

#include <math.h>

/* How far rounded fractions may add up beside their total. */
static const double ROUNDING = 0.002;

static guint repeats_of(const TableBuilder *builder, size_t key)
{
    return g_array_index(builder->repeats, guint, key);
}

static double summary_value(const TableBuilder *builder, guint index, size_t column,
                            DecimalMark mark)
{
    return table_value(builder->sums[mark],
                       g_array_index(builder->summaries, SummaryRow, index).key, column);
}

static double sum_of_rows(const TableBuilder *builder, const bool *is_left_out, size_t column,
                          DecimalMark mark)
{
    double sum = 0;
    for (size_t key = 0; key < builder->repeats->len; key++) {
        const double value = table_value(builder->sums[mark], key, column);
        sum += is_left_out[key] || isnan(value) ? 0 : value;
    }
    return sum;
}

static bool agrees(double sum, double total)
{
    const bool is_whole = sum == trunc(sum) && total == trunc(total);
    return fabs(sum - total) <= (is_whole ? 0 : ROUNDING * total);
}

/* A total may stand both above and below the rows, or once under each group of them. */
static double summary_total(const TableBuilder *builder, guint index, size_t column,
                            DecimalMark mark, double sum)
{
    const double value = summary_value(builder, index, column, mark);
    const guint lines =
        repeats_of(builder, g_array_index(builder->summaries, SummaryRow, index).key);
    return agrees(sum, value / lines) ? value / lines : value;
}

/* Whether the last row is the sum of at least three others, under a word that we do not know. */
static bool ends_in_sum(const TableBuilder *builder, DecimalMark mark, double *value)
{
    enum { MIN_OTHER_ROWS = 3 };
    const guint count = builder->repeats->len;
    if (count <= MIN_OTHER_ROWS || builder->is_from_flamepress || builder->summaries->len > 0 ||
        builder_column(builder, builder->chosen)->kind == METRIC_READING ||
        builder_column(builder, builder->chosen)->role == ROLE_OVERLAPS)
        return false;
    *value = table_value(builder->sums[mark], count - 1, builder->chosen);
    double others = 0;
    for (RowKey key = 0; key < count - 1; key++)
        others += fmax(table_value(builder->sums[mark], key, builder->chosen), 0);
    return *value > 0 && fabs(others - *value) <= 1e-9 * *value;
}

/* Small and round numbers add up by chance, as 10, 10, 20 and 40 do, and so do powers of two. */
static bool is_beyond_chance(double sum)
{
    enum { MIN_DIGITS = 3 };
    int exponent = 0;
    PlainNumber digits = number_plain(sum);
    const bool is_power_of_two = frexp(sum, &exponent) == 0.5;
    /* From the first digit that is not 0 to the last: 1,230 has 3 and 1,200 has 2. A fraction needs
     * one more, for its point. */
    const size_t significant_length = strlen(g_strstrip(g_strdelimit(digits.text, "0.", ' ')));
    return !is_power_of_two && significant_length >= MIN_DIGITS + (sum != trunc(sum));
}

/* For each key, whether it stands for other rows. */
static bool *find_summaries(const TableBuilder *builder)
{
    bool *is_summary = g_new0(bool, builder->repeats->len + 1);
    for (guint i = 0; i < builder->summaries->len; i++)
        is_summary[g_array_index(builder->summaries, SummaryRow, i).key] = true;
    const size_t column = builder->main;
    const double sums[MARK_COUNT] = {sum_of_rows(builder, is_summary, column, MARK_POINT),
                                     sum_of_rows(builder, is_summary, column, MARK_COMMA)};
    const bool has_several_rows = builder->repeats->len >= builder->summaries->len + 2;
    for (guint i = 0; i < builder->summaries->len; i++) {
        const SummaryRow row = g_array_index(builder->summaries, SummaryRow, i);
        bool is_sum = false;
        for (int mark = 0; mark < MARK_COUNT; mark++)
            is_sum |= agrees(sums[mark], summary_total(builder, i, column, mark, sums[mark]));
        is_summary[row.key] = row.label == LABEL_MAYBE_TOTAL
                                  ? is_sum && has_several_rows
                                  : builder->repeats->len > builder->summaries->len;
    }
    return is_summary;
}

/* NAN if the table states none. */
static double stated_total(const TableBuilder *builder, const bool *is_summary, size_t column,
                           DecimalMark mark, double sum)
{
    double total = NAN;
    for (guint i = 0; i < builder->summaries->len; i++) {
        const SummaryRow row = g_array_index(builder->summaries, SummaryRow, i);
        if (is_summary[row.key] && row.label != LABEL_SUMMARY)
            total = fmax(total, summary_total(builder, i, column, mark, sum));
    }
    const Span unit = span_of_string(builder->total_unit);
    const double factor =
        unit.length > 0 ? column_unit_factor(builder_column(builder, column), unit) : 0;
    const double on_line = builder->total_line[mark] * (factor > 0 ? factor : 1);
    return isnan(total) && (column == builder->main || agrees(sum, on_line)) ? on_line : total;
}

static bool total_proves_mark(const TableBuilder *builder, const bool *is_summary, size_t column,
                              DecimalMark *proven)
{
    bool adds_up[MARK_COUNT];
    for (int mark = 0; mark < MARK_COUNT; mark++) {
        const double sum = sum_of_rows(builder, is_summary, column, mark);
        const double total = stated_total(builder, is_summary, column, mark, sum);
        adds_up[mark] = fabs(sum - total) <= 1e-9 * total;
    }
    *proven = adds_up[MARK_COMMA] ? MARK_COMMA : MARK_POINT;
    return adds_up[MARK_POINT] != adds_up[MARK_COMMA];
}

static DecimalMark choose_mark(const TableBuilder *builder, const bool *is_summary, size_t index,
                               const Column *with_mark)
{
    const Column *column = builder_column(builder, index);
    const char given = builder->reader->options->decimal_mark;
    DecimalMark mark = decimal_mark_of(given);
    if (given || builder->is_from_flamepress || column_proves_mark(column, &mark) ||
        column->ambiguous.line == 0 || total_proves_mark(builder, is_summary, index, &mark) ||
        (with_mark && column_proves_mark(with_mark, &mark)) ||
        column_suggests_mark(column, builder->layout.dialect.separator, &mark))
        return mark;
    const bool has_comma = strchr(column->ambiguous.text, ',') != NULL;
    input_note(builder->reader->input, NOTE_DAMAGE, column->ambiguous.line,
               "“%s” in “%s” was read as %s; --decimal-mark settles it.", column->ambiguous.text,
               column->heading, has_comma ? "thousands" : "a fraction");
    return MARK_POINT;
}

/* A column whose cells prove a mark, which the others then likely share; or NULL. */
static const Column *find_column_with_mark(const TableBuilder *builder)
{
    DecimalMark mark = MARK_POINT;
    for (size_t i = 0; i < builder->columns->len; i++) {
        if (column_proves_mark(builder_column(builder, i), &mark))
            return builder_column(builder, i);
    }
    return NULL;
}

static Metric metric_of_column(const TableBuilder *builder, const Column *column)
{
    Metric metric = metric_default();
    const Better better = heading_better(span_of(column->heading));
    if (column->unit)
        metric_set_unit(&metric, column->unit);
    else if (column->role == ROLE_COUNT && builder->counts_events)
        metric_set_unit(&metric, UNIT_EVENTS);
    else if (!builder->is_from_flamepress)
        metric.unit = unit_canonical(column->role == ROLE_COUNT ? UNIT_EVENTS : UNIT_UNKNOWN);
    metric.kind = column->kind;
    metric_name_column(&metric, column->heading);
    metric.better = better != BETTER_UNSTATED ? better : metric.better;
    const Span heading = span_of(column->heading);
    if (metric.quantity == QUANTITY_OTHER && metric.better != BETTER_HIGHER &&
        (heading_has(heading, "p99 99th") || span_is(heading, "99%")) &&
        !span_contains(heading, "99.") && !heading_is_spread(heading))
        metric.quantity = QUANTITY_TAIL;
    return metric;
}

/* The values of one log are not independent: they say how a request or a second varies, and not
 * how the next run would. */
static Spread spread_of(const TableBuilder *builder, RowKey key, size_t column, DecimalMark mark)
{
    const Spread of_rows = table_spread(builder->sums[mark], key, column);
    if (repeats_of(builder, key) == 1)
        return (Spread){table_value(builder->spreads[mark], key, column), 0};
    const bool is_log = !builder->roles.has_runs && repeats_of(builder, key) >= MIN_LOG_ROWS &&
                        (builder->has_latencies || builder->roles.time != NO_CELL);
    return is_log ? (Spread){NAN, 0} : of_rows;
}

static void copy_column(const TableBuilder *builder, const SymbolId *names, size_t column,
                        DecimalMark mark)
{
    Table *table = builder->reader->profile->table;
    table_column_like(table, metric_of_column(builder, builder_column(builder, column)));
    for (RowKey key = 0; key < builder->repeats->len; key++) {
        if (names[key] == NO_SYMBOL)
            continue;
        const size_t row = table_find_row(table, names[key]);
        const Spread spread = spread_of(builder, key, column, mark);
        table_add(table, row, column, table_value(builder->sums[mark], key, column));
        if (!isnan(spread.deviation))
            table_set_spread(table, row, column, spread);
    }
}

static void set_total(const TableBuilder *builder, const bool *is_summary, DecimalMark mark)
{
    Profile *profile = builder->reader->profile;
    const Column *column = builder_column(builder, builder->chosen);
    if (column->role == ROLE_OVERLAPS || column->kind == METRIC_READING) {
        profile->table->overlapping = column->role == ROLE_OVERLAPS;
        return;
    }
    const double sum = sum_of_rows(builder, is_summary, builder->chosen, mark);
    const double total = stated_total(builder, is_summary, builder->chosen, mark, sum);
    if (builder->is_pprof && !isnan(total)) {
        profile->total = fmax(sum, total);
    } else if (!isnan(total) && !agrees(sum, total)) {
        input_note(profile->input, NOTE_DAMAGE, 0,
                   "The rows add up to %s, but the stated total is %s.", number_grouped(sum).text,
                   number_grouped(total).text);
        profile->total = fmax(sum, total);
    } else if (column->unit == unit_canonical(UNIT_PERCENT)) {
        profile->total = fmax(sum, 100);
    }
}

/* The first name that several lines had, or NULL. */
static const char *first_repeated(const TableBuilder *builder, const SymbolId *names)
{
    for (RowKey key = 0; key < builder->repeats->len; key++) {
        if (names[key] != NO_SYMBOL && repeats_of(builder, key) > 1)
            return profile_symbol(builder->reader->profile, names[key])->name;
    }
    return NULL;
}

/* Unweighted, since nothing says for sure that the count is what they are the means of. */
static void warn_of_averaged_means(const TableBuilder *builder, const SymbolId *names)
{
    const Column *column = builder_column(builder, builder->chosen);
    Profile *profile = builder->reader->profile;
    const Column *count = builder_column(builder, builder->main);
    if (!heading_has(span_of(column->heading), HEADINGS_OF_MEANS) || count->role != ROLE_COUNT ||
        count->combination != COMBINE_SUM || builder->roles.time != NO_CELL)
        return;
    const char *repeated = first_repeated(builder, names);
    if (repeated)
        input_note(profile->input, NOTE_DAMAGE, 0,
                   "Rows of one name, such as “%s”, show the plain mean of their “%s”.", repeated,
                   column->heading);
}

/* Under a heading that we do not know, they may as well have been repeated runs. */
static void note_added_times(const TableBuilder *builder, const SymbolId *names)
{
    const Column *column = builder_column(builder, builder->chosen);
    const size_t cell = builder->roles.name;
    if (column->combination != COMBINE_SUM || !heading_is_duration(span_of(column->heading)) ||
        cell == NO_CELL || builder->roles.time != NO_CELL ||
        heading_name_rank(span_of(builder->survey.columns[cell].heading)) > 0)
        return;
    const char *repeated = first_repeated(builder, names);
    if (repeated)
        input_note(builder->reader->input, NOTE_LIMIT, 0,
                   "Rows of one name, such as “%s”, are added up; give repeats a column “run”.",
                   repeated);
}

static void note_last_sum(const TableBuilder *builder, double sum, bool is_left_out)
{
    enum { MIN_WHOLE_TOTAL = 30 };
    Profile *profile = builder->reader->profile;
    const Table *table = profile->table;
    if (is_left_out)
        input_note(profile->input, NOTE_LIMIT, 0,
                   "The last row is the sum of the others, and is taken for their total.");
    else if (sum >= MIN_WHOLE_TOTAL || sum != trunc(sum))
        input_note(profile->input, NOTE_DAMAGE, 0,
                   "The row “%s” is the sum of the others; if it is their total, call it Total.",
                   profile_symbol(profile, table_row_at(table, table->rows->len - 1)->name)->name);
}

static SymbolId *fill_long(const TableBuilder *builder, bool *is_summary, const DecimalMark *marks,
                           DecimalMark usual_mark)
{
    Profile *profile = builder->reader->profile;
    double last = 0;
    const bool has_last_sum = ends_in_sum(builder, marks[builder->chosen], &last);
    if (has_last_sum && is_beyond_chance(last))
        is_summary[builder->repeats->len - 1] = true;
    SymbolId *names = builder_name_rows(builder, is_summary, usual_mark);
    if (reader_failed(builder->reader))
        return names;
    for (size_t column = 0; column < builder->columns->len; column++)
        copy_column(builder, names, column, marks[column]);
    builder_copy_spreads(builder, names);
    profile->table->chosen = builder->chosen;
    set_total(builder, is_summary, marks[builder->chosen]);
    if (has_last_sum)
        note_last_sum(builder, last, is_beyond_chance(last));
    warn_of_averaged_means(builder, names);
    note_added_times(builder, names);
    return names;
}

/* What the columns of a wide table have in common. */
static Metric metric_of_wide(const TableBuilder *builder, bool *units_differ)
{
    Metric common = metric_of_column(builder, builder_column(builder, builder->chosen));
    for (size_t i = 0; i < builder->columns->len; i++) {
        if (i == builder->chosen || !builder_draws(builder, i))
            continue;
        const Metric own = metric_of_column(builder, builder_column(builder, i));
        common.name = g_intern_static_string(metric_adds_up(common) ? "count" : "value");
        common.better = own.better == common.better ? own.better : BETTER_UNSTATED;
        *units_differ |= own.unit != common.unit;
    }
    return common;
}

static SymbolId *fill_wide(const TableBuilder *builder, const DecimalMark *marks)
{
    Reader *reader = builder->reader;
    Table *table = reader->profile->table;
    bool units_differ = false;
    table_column_like(table, metric_of_wide(builder, &units_differ));
    SymbolId *names = g_new(SymbolId, builder->columns->len);
    for (size_t i = 0; i < builder->columns->len; i++) {
        const Column *column = builder_column(builder, i);
        names[i] = NO_SYMBOL;
        if (builder_draws(builder, i) && column->negative.line > 0) {
            input_note(reader->input, NOTE_DAMAGE, column->negative.line,
                       "“%s” has negative numbers, and is left out.", column->heading);
        } else if (builder_draws(builder, i)) {
            TableRow *row = add_distinct_row(reader, span_of(column->heading));
            row->unit = units_differ ? metric_of_column(builder, column).unit : NULL;
            names[i] = row->name;
            table_add(table, table->rows->len - 1, 0, table_value(builder->sums[marks[i]], 0, i));
        }
    }
    return names;
}

void builder_finish(const TableBuilder *builder)
{
    Reader *reader = builder->reader;
    Profile *profile = reader->profile;
    profile->table = table_new();
    g_autofree bool *is_summary = find_summaries(builder);
    g_autofree DecimalMark *marks = g_new0(DecimalMark, builder->columns->len);
    const Column *with_mark = find_column_with_mark(builder);
    for (size_t column = 0; column < builder->columns->len; column++) {
        marks[column] = choose_mark(builder, is_summary, column, with_mark);
        if (column == builder->chosen)
            column_check(builder_column(builder, column), marks[column], reader);
        else
            column_warn(builder_column(builder, column), profile);
    }
    const DecimalMark usual_mark =
        marks[with_mark ? (size_t)(with_mark - builder_column(builder, 0)) : builder->chosen];
    g_autofree SymbolId *names = builder->is_wide
                                     ? fill_wide(builder, marks)
                                     : fill_long(builder, is_summary, marks, usual_mark);
    if (reader_failed(reader))
        return;
    if (profile->metric.name)
        profile->metric = *table_metric(profile->table, profile->table->chosen);
    cell_log_finish(builder->log, names, marks);
    /* --unit would otherwise reach only the values. */
    if (profile_is_distribution(profile) && reader->options->unit &&
        !profile->metric.unit_is_stated)
        metric_set_unit(&profile->metric, reader->options->unit);
}
