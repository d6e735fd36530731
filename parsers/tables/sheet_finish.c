/* What only the whole of a table can say: its decimal marks, and which rows are totals. */
#include "parsers/tables/sheet.h"

#include <math.h>

/* How far rounded fractions may add up beside their total. */
static const double ROUNDING = 0.002;

static guint repeats_of(const Sheet *sheet, size_t name)
{
    return g_array_index(sheet->repeats, guint, name);
}

static double summary_value(const Sheet *sheet, guint index, size_t column, DecimalMark mark)
{
    return table_value(sheet->sums[mark], g_array_index(sheet->summaries, SummaryRow, index).name,
                       column);
}

static double sum_of_rows(const Sheet *sheet, const bool *is_left_out, size_t column,
                          DecimalMark mark)
{
    double sum = 0;
    for (size_t name = 0; name < sheet->repeats->len; name++) {
        const double value = table_value(sheet->sums[mark], name, column);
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
static double summary_total(const Sheet *sheet, guint index, size_t column, DecimalMark mark,
                            double sum)
{
    const double value = summary_value(sheet, index, column, mark);
    const guint lines = repeats_of(sheet, g_array_index(sheet->summaries, SummaryRow, index).name);
    return agrees(sum, value / lines) ? value / lines : value;
}

/* For each name, whether it stands for other rows. */
static bool *find_summaries(const Sheet *sheet)
{
    bool *is_summary = g_new0(bool, sheet->repeats->len + 1);
    for (guint i = 0; i < sheet->summaries->len; i++)
        is_summary[g_array_index(sheet->summaries, SummaryRow, i).name] = true;
    const size_t column = sheet->main;
    const double sums[MARK_COUNT] = {sum_of_rows(sheet, is_summary, column, MARK_POINT),
                                     sum_of_rows(sheet, is_summary, column, MARK_COMMA)};
    const bool has_several_rows = sheet->repeats->len >= sheet->summaries->len + 2;
    for (guint i = 0; i < sheet->summaries->len; i++) {
        const SummaryRow row = g_array_index(sheet->summaries, SummaryRow, i);
        bool is_sum = false;
        for (int mark = 0; mark < MARK_COUNT; mark++)
            is_sum |= agrees(sums[mark], summary_total(sheet, i, column, mark, sums[mark]));
        is_summary[row.name] = row.label != LABEL_MAYBE_TOTAL || (is_sum && has_several_rows);
    }
    return is_summary;
}

/* NAN if the table states none. */
static double stated_total(const Sheet *sheet, const bool *is_summary, size_t column,
                           DecimalMark mark, double sum)
{
    double total = NAN;
    for (guint i = 0; i < sheet->summaries->len; i++) {
        const SummaryRow row = g_array_index(sheet->summaries, SummaryRow, i);
        if (is_summary[row.name] && row.label != LABEL_SUMMARY)
            total = fmax(total, summary_total(sheet, i, column, mark, sum));
    }
    const bool line_applies = column == sheet->main || agrees(sum, sheet->total_line[mark]);
    return isnan(total) && line_applies ? sheet->total_line[mark] : total;
}

static bool total_proves_mark(const Sheet *sheet, const bool *is_summary, size_t column,
                              DecimalMark *proven)
{
    bool adds_up[MARK_COUNT];
    for (int mark = 0; mark < MARK_COUNT; mark++) {
        const double sum = sum_of_rows(sheet, is_summary, column, mark);
        const double total = stated_total(sheet, is_summary, column, mark, sum);
        adds_up[mark] = fabs(sum - total) <= 1e-9 * total;
    }
    *proven = adds_up[MARK_COMMA] ? MARK_COMMA : MARK_POINT;
    return adds_up[MARK_POINT] != adds_up[MARK_COMMA];
}

static DecimalMark settle_mark(const Sheet *sheet, const bool *is_summary, size_t index,
                               const Column *witness)
{
    const Column *column = sheet_column(sheet, index);
    const char given = sheet->reader->options->decimal_mark;
    DecimalMark mark = decimal_mark_of(given);
    if (given || sheet->is_own || column_proves_mark(column, &mark) ||
        column->ambiguous.line == 0 || total_proves_mark(sheet, is_summary, index, &mark) ||
        (witness && column_proves_mark(witness, &mark)) || column_suggests_mark(column, &mark))
        return mark;
    const bool has_comma = strchr(column->ambiguous.text, ',') != NULL;
    profile_note(sheet->reader->profile, NOTE_DAMAGE, column->ambiguous.line,
                 "“%s” in “%s” was read as %s; --decimal-mark settles it.", column->ambiguous.text,
                 column->heading, has_comma ? "thousands" : "a fraction");
    return MARK_POINT;
}

/* A column whose cells prove a mark, which the others then likely share; or NULL. */
static const Column *find_witness(const Sheet *sheet)
{
    DecimalMark mark = MARK_POINT;
    for (size_t i = 0; i < sheet->columns->len; i++) {
        if (column_proves_mark(sheet_column(sheet, i), &mark))
            return sheet_column(sheet, i);
    }
    return NULL;
}

static void copy_column(const Sheet *sheet, const bool *is_summary, size_t column, DecimalMark mark)
{
    Table *table = sheet->reader->profile->table;
    table_column(table, sheet_column(sheet, column)->heading);
    for (SymbolId name = 0; name < sheet->repeats->len; name++) {
        if (!is_summary[name])
            table_add(table, table_row(table, name), column,
                      table_value(sheet->sums[mark], name, column));
    }
}

static void settle_total(const Sheet *sheet, const bool *is_summary, DecimalMark mark)
{
    Profile *profile = sheet->reader->profile;
    const Column *column = sheet_column(sheet, sheet->chosen);
    if (column->role == ROLE_OVERLAPS || column->role == ROLE_STATISTIC) {
        profile->table->overlapping = sheet->reader->has_no_total = true;
        return;
    }
    const double sum = sum_of_rows(sheet, is_summary, sheet->chosen, mark);
    const double total = stated_total(sheet, is_summary, sheet->chosen, mark, sum);
    if (!isnan(total) && !agrees(sum, total)) {
        profile_note(profile, NOTE_DAMAGE, 0, "The rows add up to %s, but the stated total is %s.",
                     number_grouped(sum).text, number_grouped(total).text);
        profile->total = fmax(sum, total);
    } else if (column->unit == unit_canonical(UNIT_PERCENT)) {
        profile->total = fmax(sum, 100);
    }
}

static void settle_unit(const Sheet *sheet)
{
    Profile *profile = sheet->reader->profile;
    const Column *column = sheet_column(sheet, sheet->chosen);
    if (column->unit)
        profile_set_unit(profile, column->unit);
    else if (column->role == ROLE_COUNT && sheet->counts_events)
        profile_set_unit(profile, UNIT_EVENTS);
    else if (!sheet->is_own)
        profile->unit = unit_canonical(column->role == ROLE_COUNT ? UNIT_EVENTS : "units");
}

static void note_summed_statistic(const Sheet *sheet, const bool *is_summary)
{
    const Column *column = sheet_column(sheet, sheet->chosen);
    Profile *profile = sheet->reader->profile;
    for (SymbolId name = 0; column->role == ROLE_STATISTIC && name < sheet->repeats->len; name++) {
        if (!is_summary[name] && repeats_of(sheet, name) > 1) {
            profile_note(profile, NOTE_DAMAGE, 0,
                         "Rows of one name, such as “%s”, add up their “%s”.",
                         profile_symbol(profile, name)->name, column->heading);
            return;
        }
    }
}

void sheet_finish(const Sheet *sheet)
{
    Profile *profile = sheet->reader->profile;
    profile->table = table_new();
    profile->table->chosen = sheet->chosen;
    g_autofree bool *is_summary = find_summaries(sheet);
    const Column *witness = find_witness(sheet);
    for (size_t column = 0; column < sheet->columns->len; column++) {
        const DecimalMark mark = settle_mark(sheet, is_summary, column, witness);
        copy_column(sheet, is_summary, column, mark);
        if (column == sheet->chosen) {
            column_check(sheet_column(sheet, column), mark, sheet->reader);
            settle_total(sheet, is_summary, mark);
        } else {
            column_warn(sheet_column(sheet, column), profile);
        }
    }
    settle_unit(sheet);
    note_summed_statistic(sheet, is_summary);
}
