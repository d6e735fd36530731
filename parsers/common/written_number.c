#include "parsers/common/written_number.h"

#include "model/units.h"
#include "parsers/common/scan.h"

#include <math.h>

enum { MAX_NUMBER_BYTES = 160, MAX_UNIT_BYTES = 12 };

static bool take_space(Span *text)
{
    return take_prefix(text, " ") || take_prefix(text, "\u00A0") || take_prefix(text, "\u202F") ||
           take_prefix(text, "\u2009");
}

/* A separator of thousands that has a digit after it. */
static bool take_grouping(Span *text, DecimalMark mark)
{
    Span rest = *text;
    const bool found = take_prefix(&rest, mark == MARK_POINT ? "," : ".") || take_space(&rest) ||
                       take_prefix(&rest, "'") || take_prefix(&rest, "’") ||
                       take_prefix(&rest, "_");
    if (!found || rest.length == 0 || !is_digit(rest.data[0]))
        return false;
    *text = rest;
    return true;
}

typedef struct {
    char text[MAX_NUMBER_BYTES];
    size_t length;
} PlainDigits;

static void append(PlainDigits *plain, Span part)
{
    memcpy(plain->text + plain->length, part.data, part.length);
    plain->length += part.length;
}

/* Groups have three digits, or in India two in all but the last. */
static bool take_whole_part(Span *text, DecimalMark mark, PlainDigits *plain)
{
    const Span first = take_digits(text);
    append(plain, first);
    if (first.length == 0 || first.length > 3 || first.data[0] == '0')
        return true;
    bool saw_three = false;
    size_t last_length = 3;
    while (take_grouping(text, mark)) {
        const Span group = take_digits(text);
        if (group.length != 3 && (group.length != 2 || saw_three || first.length == 3))
            return false;
        append(plain, group);
        saw_three = group.length == 3;
        last_length = group.length;
    }
    return last_length == 3;
}

static Span take_exponent(Span *text)
{
    Span rest = *text;
    if (!take_prefix(&rest, "e") && !take_prefix(&rest, "E"))
        return SPAN("");
    if (!take_prefix(&rest, "+"))
        take_prefix(&rest, "-");
    if (take_digits(&rest).length == 0)
        return SPAN("");
    const Span exponent = span_between(text->data, rest.data);
    *text = rest;
    return exponent;
}

static bool is_unit(Span text)
{
    for (size_t i = 0; i < text.length; i++) {
        const char c = text.data[i];
        if (!g_ascii_isalpha(c) && c != '%' && (c != '/' || i == 0) && (unsigned char)c < 0x80)
            return false;
    }
    return text.length <= MAX_UNIT_BYTES && !span_contains(text, "±");
}

static void parse_by_mark(Span text, DecimalMark mark, WrittenNumber *number)
{
    PlainDigits plain = {.length = 0};
    Span rest = text;
    number->value[mark] = NAN;
    if (!take_whole_part(&rest, mark, &plain))
        return;
    const bool is_grouped = plain.length < text.length - rest.length;
    if (take_prefix(&rest, mark == MARK_POINT ? "." : ",")) {
        append(&plain, SPAN("."));
        append(&plain, take_digits(&rest));
    }
    if (!is_grouped)
        append(&plain, take_exponent(&rest));
    const Span digits = span_between(text.data, rest.data);
    take_space(&rest);
    rest = span_trim_start(rest);
    if (is_unit(rest) && parse_number((Span){plain.text, plain.length}, &number->value[mark])) {
        number->digits = digits;
        number->unit = rest;
    }
}

/* Removes a sign, or an accountant's parentheses. */
static bool take_minus(Span *text)
{
    if (span_ends_with(*text, ")") && take_prefix(text, "("))
        return take_suffix(text, ")");
    return !take_prefix(text, "+") && (take_prefix(text, "-") || take_prefix(text, "−"));
}

double written_unit_seconds(Span unit)
{
    if (span_is(unit, "m") || span_is(unit, "min") || span_is(unit, "mins"))
        return 60;
    if (span_is(unit, "h") || span_is(unit, "hr") || span_is(unit, "hrs"))
        return 3600;
    return unit_seconds(parse_unit(unit));
}

static bool take_decimal(Span *text, double *value)
{
    PlainDigits plain = {.length = 0};
    append(&plain, take_digits(text));
    if (plain.length > 0 && (take_prefix(text, ".") || take_prefix(text, ","))) {
        append(&plain, SPAN("."));
        append(&plain, take_digits(text));
    }
    return parse_number((Span){plain.text, plain.length}, value);
}

/* `1m30s` or `2h 5min`: two or more parts, each in a smaller unit. Else NAN. */
static double parse_duration(Span text)
{
    double seconds = 0;
    double last_unit = HUGE_VAL;
    size_t parts = 0;
    for (double count = 0; take_decimal(&text, &count); parts++) {
        size_t length = 0;
        while (length < text.length && !is_digit(text.data[length]))
            length++;
        const double unit = written_unit_seconds(span_trim(span_head(text, length)));
        if (unit == 0 || unit >= last_unit)
            return NAN;
        seconds += count * unit;
        last_unit = unit;
        text = span_after(text, length);
    }
    return parts > 1 && text.length == 0 ? seconds : (double)NAN;
}

/* `0:01:30` or `1:30.5`, but not `1:30`, which may be hours. Else NAN. */
static double parse_clock(Span text)
{
    double seconds = 0;
    size_t parts = 0;
    for (Span part; take_field(&text, ':', &part); parts++) {
        const bool is_whole = span_is_digits(part);
        const size_t digits = span_leading_digits(part).length;
        double count = 0;
        if (!take_decimal(&part, &count) || part.length > 0 || (text.data && !is_whole) ||
            (parts > 0 && (digits != 2 || count >= 60)))
            return NAN;
        seconds = 60 * seconds + count;
        if (!text.data && (parts == 2 || (parts == 1 && !is_whole)))
            return seconds;
    }
    return NAN;
}

static bool parse_alone(Span text, WrittenNumber *number)
{
    *number = (WrittenNumber){.value = {NAN, NAN}, .digits = text, .unit = SPAN("")};
    if (text.length == 0 || text.length > MAX_NUMBER_BYTES || g_ascii_isalpha(text.data[0]))
        return false;
    if (parse_whole_number(text, &number->value[MARK_POINT])) {
        number->value[MARK_COMMA] = number->value[MARK_POINT];
        return true;
    }
    const double sign = take_minus(&text) ? -1 : 1;
    for (int mark = 0; mark < MARK_COUNT; mark++) {
        parse_by_mark(text, (DecimalMark)mark, number);
        number->value[mark] *= sign;
    }
    if (!isnan(written_number_value(number, MARK_POINT)))
        return true;
    const double seconds = span_contains(text, ":") ? parse_clock(text) : parse_duration(text);
    number->value[MARK_POINT] = number->value[MARK_COMMA] = sign * seconds;
    number->unit = SPAN(UNIT_SECONDS);
    return !isnan(seconds);
}

/* A unit may follow either number or both, and a spread in percent is one of the value. */
static bool attach_spread(WrittenNumber *number, const WrittenNumber *spread)
{
    const bool is_relative = span_is(spread->unit, "%") && !span_is(number->unit, "%");
    if (number->unit.length == 0 && !is_relative)
        number->unit = spread->unit;
    double factor = 1;
    if (!is_relative && spread->unit.length > 0 && !span_equals(spread->unit, number->unit))
        factor = written_unit_seconds(spread->unit) / written_unit_seconds(number->unit);
    for (int mark = 0; mark < MARK_COUNT; mark++) {
        number->spread[mark] =
            spread->value[mark] * (is_relative ? fabs(number->value[mark]) / 100 : factor);
        if (!(number->spread[mark] >= 0 && isfinite(number->spread[mark])))
            number->value[mark] = NAN;
    }
    number->has_spread = true;
    return !isnan(written_number_value(number, MARK_POINT));
}

bool written_number_parse(Span text, WrittenNumber *number)
{
    static const char *const signs[] = {"±", "+/-", "+-"};
    if (parse_alone(text, number))
        return true;
    for (size_t i = 0; i < G_N_ELEMENTS(signs) && span_leading_digits(text).length > 0; i++) {
        const char *sign = span_find(text, signs[i]);
        WrittenNumber spread;
        if (sign)
            return parse_alone(span_trim(span_from(text, sign + strlen(signs[i]))), &spread) &&
                   parse_alone(span_trim(span_between(text.data, sign)), number) &&
                   attach_spread(number, &spread);
    }
    return false;
}

double written_number_value(const WrittenNumber *number, DecimalMark mark)
{
    const DecimalMark other = mark == MARK_POINT ? MARK_COMMA : MARK_POINT;
    return number->value[isnan(number->value[mark]) ? other : mark];
}

double written_bare_number(Span text, DecimalMark mark)
{
    WrittenNumber number;
    return written_number_parse(text, &number) && number.unit.length == 0
               ? written_number_value(&number, mark)
               : (double)NAN;
}

double written_ungrouped_number(Span text)
{
    return written_bare_number(text, span_contains(text, ",") ? MARK_COMMA : MARK_POINT);
}

double written_setting(Span text, DecimalMark mark)
{
    WrittenNumber number;
    if (!written_number_parse(text, &number) || number.has_spread)
        return NAN;
    const double value = written_number_value(&number, mark);
    if (number.unit.length == 0 || span_is(number.unit, "%"))
        return value;
    g_autofree char *size = g_strdup_printf("%.*s%s", SPAN_ARGS(number.unit),
                                            span_ends_with(number.unit, "B") ? "" : "B");
    const double multiple = unit_factor(size, UNIT_BYTES);
    return multiple > 0 ? value * multiple : (double)NAN;
}

bool written_number_is_ambiguous(const WrittenNumber *number)
{
    return islessgreater(number->value[MARK_POINT], number->value[MARK_COMMA]);
}
