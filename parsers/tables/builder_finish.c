/* What only the whole of a table can say: its decimal marks, and which rows are totals. */
#include "parsers/tables/builder.h"

#include <math.h>

/* How far rounded fractions may add up beside their total. */
static const double ROUNDING = 0.002;

static guint repeats_of(const TableBuilder *builder, size_t name)
{
    return g_array_index(builder->repeats, guint, name);
}

static double summary_value(const TableBuilder *builder, guint index, size_t column,
                            DecimalMark mark)
{
    return table_value(builder->sums[mark],
                       g_array_index(builder->summaries, SummaryRow, index).name, column);
}

static double sum_of_rows(const TableBuilder *builder, const bool *is_left_out, size_t column,
                          DecimalMark mark)
{
    double sum = 0;
    for (size_t name = 0; name < builder->repeats->len; name++) {
        const double value = table_value(builder->sums[mark], name, column);
        sum += is_left_out[name] || isnan(value) ? 0 : value;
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
        repeats_of(builder, g_array_index(builder->summaries, SummaryRow, index).name);
    return agrees(sum, value / lines) ? value / lines : value;
}

/* For each name, whether it stands for other rows. */
static bool *find_summaries(const TableBuilder *builder)
{
    bool *is_summary = g_new0(bool, builder->repeats->len + 1);
    for (guint i = 0; i < builder->summaries->len; i++)
        is_summary[g_array_index(builder->summaries, SummaryRow, i).name] = true;
    const size_t column = builder->main;
    const double sums[MARK_COUNT] = {sum_of_rows(builder, is_summary, column, MARK_POINT),
                                     sum_of_rows(builder, is_summary, column, MARK_COMMA)};
    const bool has_several_rows = builder->repeats->len >= builder->summaries->len + 2;
    for (guint i = 0; i < builder->summaries->len; i++) {
        const SummaryRow row = g_array_index(builder->summaries, SummaryRow, i);
        bool is_sum = false;
        for (int mark = 0; mark < MARK_COUNT; mark++)
            is_sum |= agrees(sums[mark], summary_total(builder, i, column, mark, sums[mark]));
        is_summary[row.name] = row.label != LABEL_MAYBE_TOTAL || (is_sum && has_several_rows);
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
        if (is_summary[row.name] && row.label != LABEL_SUMMARY)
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
    profile_note(builder->reader->profile, NOTE_DAMAGE, column->ambiguous.line,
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

static void copy_column(const TableBuilder *builder, const bool *is_summary, size_t column,
                        DecimalMark mark)
{
    Table *table = builder->reader->profile->table;
    table_column(table, builder_column(builder, column)->heading);
    const ColumnRole role = builder_column(builder, column)->role;
    *table_column_info(table, column) = (ColumnInfo){builder_column(builder, column)->unit,
                                                     role == ROLE_STATISTIC ? VALUES_STATISTICS
                                                     : role == ROLE_SHARE   ? VALUES_SHARES
                                                                            : VALUES_AMOUNTS};
    for (SymbolId name = 0; name < builder->repeats->len; name++) {
        if (is_summary[name])
            continue;
        const size_t row = table_row(table, name);
        table_add(table, row, column, table_value(builder->sums[mark], name, column));
        const double deviation = table_value(builder->spreads[mark], name, column);
        if (!isnan(deviation) && repeats_of(builder, name) == 1)
            table_set_spread(table, row, column, (Spread){deviation, 0});
    }
}

/* The first column with one of `words` in its heading, or the number of columns. */
static size_t find_column(const TableBuilder *builder, const char *words)
{
    size_t i = 0;
    while (i < builder->columns->len &&
           !heading_has(span_of(builder_column(builder, i)->heading), words))
        i++;
    return i;
}

/* A column of standard deviations is the spread of the means just before it. */
static void copy_deviations(const TableBuilder *builder)
{
    Table *table = builder->reader->profile->table;
    const size_t means = find_column(builder, "mean avg average");
    const size_t deviations = find_column(builder, "stddev stdev std sd");
    if (deviations != means + 1 || deviations >= builder->columns->len)
        return;
    const char *unit = builder_column(builder, deviations)->unit;
    const double factor =
        unit ? column_unit_factor(builder_column(builder, means), span_of(unit)) : 1;
    for (size_t row = 0; row < table->rows->len && factor > 0; row++) {
        const double deviation = factor * table_value(table, row, deviations);
        if (deviation >= 0 && repeats_of(builder, table_row_at(table, row)->name) == 1)
            table_set_spread(table, row, means, (Spread){deviation, 0});
    }
}

static void set_total(const TableBuilder *builder, const bool *is_summary, DecimalMark mark)
{
    Profile *profile = builder->reader->profile;
    const Column *column = builder_column(builder, builder->chosen);
    if (column->role == ROLE_OVERLAPS || column->role == ROLE_STATISTIC) {
        profile->table->overlapping = builder->reader->has_no_total = true;
        return;
    }
    const double sum = sum_of_rows(builder, is_summary, builder->chosen, mark);
    const double total = stated_total(builder, is_summary, builder->chosen, mark, sum);
    if (builder->is_pprof && !isnan(total)) {
        profile->total = fmax(sum, total);
    } else if (!isnan(total) && !agrees(sum, total)) {
        profile_note(profile, NOTE_DAMAGE, 0, "The rows add up to %s, but the stated total is %s.",
                     number_grouped(sum).text, number_grouped(total).text);
        profile->total = fmax(sum, total);
    } else if (column->unit == unit_canonical(UNIT_PERCENT)) {
        profile->total = fmax(sum, 100);
    }
}

static void set_unit(const TableBuilder *builder)
{
    Profile *profile = builder->reader->profile;
    const Column *column = builder_column(builder, builder->chosen);
    if (column->unit)
        profile_set_unit(profile, column->unit);
    else if (column->role == ROLE_COUNT && builder->counts_events)
        profile_set_unit(profile, UNIT_EVENTS);
    else if (!builder->is_from_flamepress)
        profile->unit = unit_canonical(column->role == ROLE_COUNT ? UNIT_EVENTS : "units");
}

/* A total under a word that we do not know would double the table. Small counts add up by chance.
 */
static void warn_of_unknown_total(const TableBuilder *builder)
{
    enum { MIN_OTHER_ROWS = 3, MIN_WHOLE_TOTAL = 30 };
    Profile *profile = builder->reader->profile;
    const Table *table = profile->table;
    if (table->rows->len <= MIN_OTHER_ROWS || table->overlapping || builder->is_from_flamepress ||
        table->rows->len < builder->repeats->len)
        return;
    const size_t last = table->rows->len - 1;
    const double value = table_value(table, last, builder->chosen);
    double others = 0;
    for (size_t row = 0; row < last; row++)
        others += fmax(table_value(table, row, builder->chosen), 0);
    if (value > 0 && fabs(others - value) <= 1e-9 * value &&
        (value >= MIN_WHOLE_TOTAL || value != trunc(value)))
        profile_note(profile, NOTE_DAMAGE, 0,
                     "The row “%s” is the sum of the others; if it is their total, call it Total.",
                     profile_symbol(profile, table_row_at(table, last)->name)->name);
}

static void note_averaged_rows(const TableBuilder *builder, const bool *is_summary)
{
    const Column *column = builder_column(builder, builder->chosen);
    Profile *profile = builder->reader->profile;
    for (SymbolId name = 0; column->combination == COMBINE_MEAN && name < builder->repeats->len;
         name++) {
        if (!is_summary[name] && repeats_of(builder, name) > 1) {
            profile_note(profile, NOTE_DAMAGE, 0,
                         "Rows of one name, such as “%s”, show the plain mean of their “%s”.",
                         profile_symbol(profile, name)->name, column->heading);
            return;
        }
    }
}

void builder_finish(const TableBuilder *builder)
{
    Profile *profile = builder->reader->profile;
    profile->table = table_new();
    profile->table->chosen = builder->chosen;
    g_autofree bool *is_summary = find_summaries(builder);
    const Column *with_mark = find_column_with_mark(builder);
    for (size_t column = 0; column < builder->columns->len; column++) {
        const DecimalMark mark = choose_mark(builder, is_summary, column, with_mark);
        copy_column(builder, is_summary, column, mark);
        if (column == builder->chosen) {
            column_check(builder_column(builder, column), mark, builder->reader);
            set_total(builder, is_summary, mark);
        } else {
            column_warn(builder_column(builder, column), profile);
        }
    }
    copy_deviations(builder);
    set_unit(builder);
    warn_of_unknown_total(builder);
    note_averaged_rows(builder, is_summary);
}
