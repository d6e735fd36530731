#include "parsers/tables/column.h"

#include "model/text.h"

#include <math.h>

static void keep_example(Example *example, Span cell, size_t line)
{
    if (example->line > 0)
        return;
    g_autofree char *clean = text_clean(span_head(cell, EXAMPLE_BYTES));
    g_strlcpy(example->text, clean, sizeof example->text);
    example->line = line;
}

/* Not `KB` and `MB`, which may count in thousands or in 1,024s. */
static double unit_bytes(const char *unit)
{
    return g_str_equal(unit, UNIT_BYTES) || g_str_has_suffix(unit, "iB")
               ? unit_factor(unit, UNIT_BYTES)
               : 0;
}

static const char *unit_of(const Column *column, Span spelling)
{
    if (span_is(spelling, "B"))
        return unit_canonical(UNIT_BYTES);
    const bool is_binary =
        column->counts_in_1024s && spelling.length == 2 && spelling.data[1] == 'B';
    g_autofree char *text = is_binary ? g_strdup_printf("%ciB", g_ascii_toupper(spelling.data[0]))
                                      : span_copy(spelling);
    return unit_canonical(text);
}

double column_unit_factor(const Column *column, Span unit)
{
    const char *from = unit_of(column, unit);
    if (!column->unit || from == column->unit)
        return 1;
    const double seconds = written_unit_seconds(span_of(column->unit));
    if (seconds > 0)
        return round(written_unit_seconds(unit) * 1e9) / round(seconds * 1e9);
    if (unit_is_rate(column->unit))
        return unit_factor(from, column->unit);
    const double bytes = unit_bytes(column->unit);
    return bytes > 0 ? unit_bytes(from) / bytes : 0;
}

static void convert(Column *column, Span cell, WrittenNumber *number, size_t line)
{
    if (!column->unit)
        column->unit = span_is(number->unit, "mins") || span_is(number->unit, "hrs")
                           ? unit_canonical(UNIT_SECONDS)
                           : unit_of(column, number->unit);
    const double factor = column_unit_factor(column, number->unit);
    if (factor == 0)
        keep_example(&column->other_unit, cell, line);
    for (int mark = 0; mark < MARK_COUNT; mark++) {
        number->value[mark] *= factor > 0 ? factor : (double)NAN;
        number->spread[mark] *= factor;
    }
}

void column_take(Column *column, Span cell, WrittenNumber *number, size_t line)
{
    for (int mark = 0; mark < MARK_COUNT; mark++) {
        if (isnan(number->value[mark]))
            keep_example(&column->against[mark], cell, line);
    }
    const double value = written_number_value(number, MARK_POINT);
    if (value < 0)
        keep_example(&column->negative, cell, line);
    if (written_number_is_ambiguous(number)) {
        keep_example(&column->ambiguous, cell, line);
        column->has_final_zero |= span_ends_with(number->digits, "0");
    } else if (span_is_digits(number->digits)) {
        column->has_long_whole |= value >= 1000;
        column->has_short_whole |= value > 0 && value < 1000;
    }
    if (number->unit.length > 0)
        convert(column, cell, number, line);
    else if (value != 0)
        keep_example(&column->bare, cell, line);
}

bool column_proves_mark(const Column *column, DecimalMark *mark)
{
    const size_t against_point = column->against[MARK_POINT].line;
    const size_t against_comma = column->against[MARK_COMMA].line;
    if (against_point == 0 && against_comma == 0)
        return false;
    *mark = against_point > 0 ? MARK_COMMA : MARK_POINT;
    return true;
}

/* A writer of fractions gives every cell three places, or else drops final zeros, so `12.040`
 * beside `770` has thousands. But people who type times, sizes and readings do not, and a file that
 * commas separate has no decimal ones. */
bool column_suggests_mark(const Column *column, char separator, DecimalMark *mark)
{
    const bool has_comma = strchr(column->ambiguous.text, ',') != NULL;
    const bool is_whole = column->role == ROLE_COUNT || column->unit == unit_canonical(UNIT_BYTES);
    const bool has_fractions = !is_whole && (column->unit || column->kind == METRIC_READING ||
                                             heading_is_duration(span_of(column->heading)));
    if (column->role == ROLE_SHARE || (separator == ',' && !has_comma && !is_whole)) {
        *mark = has_comma ? MARK_COMMA : MARK_POINT;
        return true;
    }
    const bool is_grouped =
        column->role == ROLE_COUNT ||
        (column->has_short_whole && column->has_final_zero && (has_comma || !has_fractions));
    if (is_grouped == column->has_long_whole)
        return false;
    *mark = is_grouped == has_comma ? MARK_POINT : MARK_COMMA;
    return true;
}

void column_check(const Column *column, DecimalMark mark, Reader *reader)
{
    const Example *against = &column->against[mark];
    if (column->other_unit.line > 0) {
        reader->line = column->other_unit.line;
        reader_fail(reader, "“%s” is not in %s, the unit of column “%s”; write all in one unit",
                    column->other_unit.text, column->unit, column->heading);
    } else if (column->bare.line > 0 && column->unit && !column->has_unit_in_heading) {
        reader->line = column->bare.line;
        reader_fail(reader,
                    "“%s” has no unit, but other cells of column “%s” are in %s; write all "
                    "in one unit",
                    column->bare.text, column->heading, column->unit);
    } else if (against->line > 0) {
        reader->line = against->line;
        reader_fail(reader,
                    "“%s” is no number with a decimal %s; write all of column “%s” with one mark, "
                    "and name that with --decimal-mark",
                    against->text, mark == MARK_POINT ? "point" : "comma", column->heading);
    } else if (column->negative.line > 0) {
        reader->line = column->negative.line;
        reader_fail(reader,
                    "column “%s” has a negative number, which is no weight; choose another with "
                    "--metric, or compare two tables with --baseline",
                    column->heading);
    }
}

void column_warn(const Column *column, Profile *profile)
{
    const size_t line =
        column->first_unreadable ? column->first_unreadable : column->other_unit.line;
    if (line > 0)
        input_note(profile->input, NOTE_DAMAGE, line, "Some cells of “%s” could not be read.",
                   column->heading);
}
