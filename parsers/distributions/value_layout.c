#include "parsers/distributions/value_layout.h"

#include "parsers/common/non_profile.h"
#include "parsers/tables/cells.h"
#include "parsers/tables/headings.h"

#include <math.h>

enum { LINES_LOOKED_AT = 200, MAX_LEADING_LINES = 30, MAX_HEADING_BYTES = 60 };

size_t split_values(Span line, char separator, Span *fields, size_t wanted)
{
    size_t count = 0;
    while (count < wanted && (separator == ' ' ? take_word(&line, &fields[count])
                                               : take_field(&line, separator, &fields[count]))) {
        fields[count] = span_trim(fields[count]);
        count++;
    }
    return count;
}

static Span without_quotes(Span field)
{
    Span inside = field;
    return take_prefix(&inside, "\"") && take_suffix(&inside, "\"") ? inside : field;
}

/* `1 234` is two columns, and `12 main` a row of `uniq -c`. */
bool parse_value(Span field, WrittenNumber *number)
{
    field = without_quotes(field);
    return written_number_parse(field, number) && !number->has_spread &&
           !span_contains(number->digits, " ") && !span_contains(field, ":") &&
           (number->unit.length == 0 || written_unit_seconds(number->unit) > 0 ||
            unit_factor(parse_unit(number->unit), UNIT_BYTES) > 0);
}

bool value_is_missing(Span field)
{
    static const char *const words[] = {"skipped",  "failed", "serialization",
                                        "deadlock", "none",   NULL};
    return cell_is_missing(without_quotes(field)) || span_is_any_caseless(field, words);
}

/* What speaks for each decimal mark. */
typedef struct {
    bool rules_out[MARK_COUNT];
    double largest_whole;
    double least_ambiguous; /* read as a fraction */
    bool has_final_zero;
    char ambiguous_mark; /* as in `1.234`; or 0 */
} MarkEvidence;

static void weigh_marks(MarkEvidence *evidence, const WrittenNumber *number)
{
    for (DecimalMark mark = 0; mark <= MARK_COMMA; mark++)
        evidence->rules_out[mark] |= isnan(number->value[mark]);
    if (span_is_digits(number->digits))
        evidence->largest_whole = fmax(evidence->largest_whole, number->value[MARK_POINT]);
    if (written_number_is_ambiguous(number)) {
        const double fraction = fmin(number->value[MARK_POINT], number->value[MARK_COMMA]);
        evidence->least_ambiguous =
            evidence->ambiguous_mark ? fmin(evidence->least_ambiguous, fraction) : fraction;
        evidence->ambiguous_mark = span_contains(number->digits, ",") ? ',' : '.';
        evidence->has_final_zero |= span_ends_with(number->digits, "0");
    }
}

/* A program that writes `1.200` for a fraction would not write `875` for another value. But a `0`
 * or a timeout of `30` among `12.479` is no such sign: it is nearer to 12 than to 12,000. And times
 * are written in the unit that suits them, with points only for fractions, as in a table. */
static void choose_mark(ValueLayout *layout, MarkEvidence evidence)
{
    const bool is_time = layout->unit.length > 0 ? written_unit_seconds(layout->unit) > 0
                                                 : heading_is_duration(layout->heading);
    const bool is_grouped = evidence.has_final_zero &&
                            !(is_time && evidence.ambiguous_mark == '.') &&
                            evidence.largest_whole > sqrt(1000) * evidence.least_ambiguous;
    if (evidence.rules_out[MARK_POINT] || evidence.rules_out[MARK_COMMA])
        layout->mark = evidence.rules_out[MARK_POINT] ? MARK_COMMA : MARK_POINT;
    else if (evidence.ambiguous_mark == '.')
        layout->mark = is_grouped ? MARK_COMMA : MARK_POINT;
    else if (evidence.ambiguous_mark == ',' && !is_grouped)
        layout->doubt = "Commas are read as grouping thousands; if they are decimal marks, give "
                        "--decimal-mark ,.";
}

typedef struct {
    size_t rows;
    size_t leading; /* lines that are neither rows nor comments, before the first row */
    size_t others;  /* and after it */
    size_t pgbench_rows;
    size_t fio_rows;
    size_t pairs;        /* rows such as `12,5`, which may be two columns */
    size_t rising_pairs; /* whose first number is greater than that of the row before */
    double last_whole;
    MarkEvidence marks;
} RowSurvey;

static bool is_pgbench_row(const Span *fields, size_t count)
{
    enum { EPOCH_DIGITS = 10 };
    return count >= 6 && count <= 8 && span_is_digits(fields[0]) && span_is_digits(fields[1]) &&
           fields[0].length < EPOCH_DIGITS && span_is_digits(fields[3]) &&
           span_is_digits(fields[4]) && fields[4].length == EPOCH_DIGITS &&
           span_is_digits(fields[5]) && fields[5].length <= 6;
}

static bool is_fio_row(Span line, const Span *fields, size_t count)
{
    double size = 0;
    return count >= 4 && count <= 7 && span_contains(line, ", ") && span_is_digits(fields[0]) &&
           span_is_digits(fields[1]) && fields[2].length == 1 && fields[2].data[0] >= '0' &&
           fields[2].data[0] <= '2' && parse_whole_number(fields[3], &size) && fmod(size, 512) == 0;
}

static void survey_pair(RowSurvey *survey, Span field)
{
    double whole = 0;
    if (!parse_number(take_digits(&field), &whole) || !take_prefix(&field, ",") ||
        !span_is_digits(field) || (field.length > 1 && field.data[0] == '0'))
        return;
    survey->rising_pairs += survey->pairs++ == 0 || whole > survey->last_whole;
    survey->last_whole = whole;
}

/* fio writes a priority such as `0x4001` last. */
static bool survey_row(RowSurvey *survey, ValueLayout *layout, Span line)
{
    Span fields[MAX_VALUE_FIELDS] = {line};
    const size_t count =
        layout->separator ? split_values(line, layout->separator, fields, MAX_VALUE_FIELDS) : 1;
    MarkEvidence marks = survey->marks;
    size_t numbers = 0;
    for (size_t i = 0; i < count; i++) {
        WrittenNumber number;
        if (parse_value(fields[i], &number)) {
            weigh_marks(&marks, &number);
            layout->unit = layout->unit.length > 0 || count > 1 ? layout->unit : number.unit;
            numbers++;
        } else if (!value_is_missing(fields[i]) && !(i > 3 && span_is_address(fields[i]))) {
            return false;
        }
    }
    if (numbers < (layout->separator ? 2 : survey->rows == 0))
        return false;
    layout->width = MAX(layout->width, count);
    survey->marks = marks;
    survey->pgbench_rows += layout->separator == ' ' && is_pgbench_row(fields, count);
    survey->fio_rows += is_fio_row(line, fields, count);
    survey_pair(survey, line);
    return true;
}

static bool may_be_heading(Span line)
{
    while (take_prefix(&line, "#"))
        line = span_trim_start(line);
    line = without_quotes(line);
    return line.length > 0 && line.length <= MAX_HEADING_BYTES && !value_is_missing(line) &&
           (g_ascii_isalpha(line.data[0]) || span_starts_with(line, "µ")) &&
           !strchr(".?!", span_end(line)[-1]);
}

static RowSurvey survey_rows(Span head, ValueLayout *layout)
{
    RowSurvey survey = {0};
    for (Span line; survey.rows + survey.others < LINES_LOOKED_AT &&
                    survey.leading < MAX_LEADING_LINES && take_line(&head, &line);) {
        line = span_trim_start(line);
        if (line.length == 0)
            continue;
        const bool is_comment = line.data[0] == '#';
        if (!is_comment && survey_row(&survey, layout, line)) {
            layout->first_row = survey.rows++ == 0 ? line : layout->first_row;
        } else if (survey.rows == 0) {
            layout->heading = line;
            survey.leading += !is_comment;
        } else if (!is_comment && ++survey.others > survey.rows + MAX_LEADING_LINES) {
            break;
        }
    }
    return survey;
}

/* As the heading of a table with several columns has. */
static bool has_separator(Span heading)
{
    return span_contains(heading, ",") || span_contains(heading, ";") ||
           span_contains(heading, "\t") || span_contains(heading, "|") ||
           span_contains(heading, "  ");
}

static Sniff score_of(const RowSurvey *survey, const ValueLayout *layout)
{
    const bool has_heading = may_be_heading(layout->heading);
    const size_t text_lines = survey->leading + survey->others - (has_heading && survey->leading);
    if (survey->rows <= text_lines)
        return SNIFF_NO;
    if (layout->kind == VALUES_PGBENCH || layout->kind == VALUES_FIO)
        return SNIFF_STRONG;
    if (layout->kind == VALUES_LIST ? !has_separator(layout->heading) : layout->heading.length == 0)
        return SNIFF_LIKELY;
    /* Columns under a header are a table, and so may those under a comment be. */
    return survey->leading == 0 ? SNIFF_POSSIBLE : SNIFF_NO;
}

static ValueLayout try_layout(Span head, char separator, char decimal_mark)
{
    enum { MIN_RISING_ROWS = 3 };
    ValueLayout layout = {.separator = separator, .mark = decimal_mark_of(decimal_mark)};
    const RowSurvey survey = survey_rows(head, &layout);
    layout.kind = !separator                              ? VALUES_LIST
                  : survey.pgbench_rows * 2 > survey.rows ? VALUES_PGBENCH
                  : survey.fio_rows * 2 > survey.rows     ? VALUES_FIO
                                                          : VALUES_COLUMNS;
    layout.score = score_of(&survey, &layout);
    layout.heading = !separator && may_be_heading(layout.heading) ? layout.heading : SPAN("");
    layout.rows = survey.rows;
    if (decimal_mark)
        return layout;
    choose_mark(&layout, survey.marks);
    /* `1,200`, `2,185`, `3,240` are a counter and a value. */
    if (!separator && layout.heading.length == 0 && survey.pairs == survey.rows) {
        if (survey.rising_pairs == survey.rows && survey.rows >= MIN_RISING_ROWS)
            layout.rows = 0;
        layout.doubt = "Each line is read as one number; for two columns give --metric 2, or else "
                       "--decimal-mark.";
    }
    return layout;
}

/* Most text has no line of only numbers near its start, which is quick to tell. */
static bool has_numeric_line(Span head)
{
    size_t count = 0;
    for (Span line; count < MAX_LEADING_LINES && take_line(&head, &line);) {
        size_t letters = 0;
        size_t digits = 0;
        line = span_head(span_trim_start(line), MAX_HEADING_BYTES);
        for (size_t i = 0; i < line.length; i++) {
            letters += g_ascii_isalpha(line.data[i]);
            digits += is_digit(line.data[i]);
        }
        if (digits > 0 && letters <= strlen("bytes") && line.data[0] != '#')
            return true;
        count += line.length > 0 && line.data[0] != '#';
    }
    return false;
}

ValueLayout value_layout_find(Span head, char decimal_mark, bool wants_columns)
{
    static const char separators[] = {0, ';', '\t', ',', ' '};
    ValueLayout best = {0};
    if (!has_numeric_line(head))
        return best;
    for (size_t i = wants_columns; i < sizeof separators; i++) {
        const ValueLayout layout = try_layout(head, separators[i], decimal_mark);
        best = layout.rows > best.rows ? layout : best;
    }
    return best;
}
