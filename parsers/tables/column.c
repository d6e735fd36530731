#include "parsers/tables/column.h"

#include "model/text.h"

#include <math.h>

static void keep_example(Example *example, const WrittenNumber *number, size_t line)
{
    if (example->line > 0)
        return;
    const Span written = number->unit.length > 0
                             ? span_between(number->digits.data, span_end(number->unit))
                             : number->digits;
    g_autofree char *clean = text_clean(span_head(written, EXAMPLE_BYTES));
    g_strlcpy(example->text, clean, sizeof example->text);
    example->line = line;
}

/* Not `KB` and `MB`, which may count in thousands or in 1,024s. */
static double unit_bytes(const char *unit)
{
    static const char *const sizes[] = {UNIT_BYTES, "KiB", "MiB", "GiB", "TiB"};
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
        if (g_str_equal(unit, sizes[i]))
            return ldexp(1, 10 * (int)i);
    }
    return 0;
}

/* How many of `to` one of `from` is; 0 if they measure different things. */
static double conversion(const char *from, const char *to)
{
    if (from == to)
        return 1;
    if (unit_seconds(to) > 0)
        return round(unit_seconds(from) * 1e9) / round(unit_seconds(to) * 1e9);
    return unit_bytes(to) > 0 ? unit_bytes(from) / unit_bytes(to) : 0;
}

static void convert(Column *column, WrittenNumber *number, size_t line)
{
    g_autofree char *spelling = span_copy(number->unit);
    const char *unit = unit_canonical(g_str_equal(spelling, "B") ? UNIT_BYTES : spelling);
    column->unit = column->unit ? column->unit : unit;
    const double factor = conversion(unit, column->unit);
    if (factor == 0)
        keep_example(&column->other_unit, number, line);
    for (int mark = 0; mark < MARK_COUNT; mark++)
        number->value[mark] *= factor > 0 ? factor : (double)NAN;
}

void column_take(Column *column, WrittenNumber *number, size_t line)
{
    for (int mark = 0; mark < MARK_COUNT; mark++) {
        if (isnan(number->value[mark]))
            keep_example(&column->against[mark], number, line);
    }
    const double value = written_number_value(number, MARK_POINT);
    if (value < 0)
        keep_example(&column->negative, number, line);
    if (written_number_is_ambiguous(number)) {
        keep_example(&column->ambiguous, number, line);
        column->has_final_zero |= span_ends_with(number->digits, "0");
    } else if (span_is_digits(number->digits)) {
        column->has_long_whole |= value >= 1000;
        column->has_short_whole |= value > 0 && value < 1000;
    }
    if (number->unit.length > 0)
        convert(column, number, line);
    else if (value != 0)
        keep_example(&column->bare, number, line);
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

/* A writer of fractions gives every cell three places, or else drops final zeros. */
bool column_suggests_mark(const Column *column, DecimalMark *mark)
{
    const bool has_comma = strchr(column->ambiguous.text, ',') != NULL;
    const bool is_grouped =
        column->role == ROLE_COUNT || (column->has_short_whole && column->has_final_zero);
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
        profile_note(profile, NOTE_DAMAGE, line, "Some cells of “%s” could not be read.",
                     column->heading);
}
