#include "parsers/tables/written_number.h"

#include "parsers/common/scan.h"

#include <math.h>

enum { LONGEST_NUMBER = 160, LONGEST_UNIT = 12 };

static Span take_digits(Span *text)
{
    const Span digits = span_leading_digits(*text);
    *text = span_after(*text, digits.length);
    return digits;
}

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
    char text[LONGEST_NUMBER];
    size_t length;
} Plain;

static void append(Plain *plain, Span part)
{
    memcpy(plain->text + plain->length, part.data, part.length);
    plain->length += part.length;
}

/* Groups have three digits, or in India two in all but the last. */
static bool take_whole_part(Span *text, DecimalMark mark, Plain *plain)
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
    return text.length <= LONGEST_UNIT;
}

static void parse_by_mark(Span text, DecimalMark mark, WrittenNumber *number)
{
    Plain plain = {.length = 0};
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

bool written_number_parse(Span text, WrittenNumber *number)
{
    *number = (WrittenNumber){{NAN, NAN}, text, SPAN("")};
    if (text.length == 0 || text.length > LONGEST_NUMBER || g_ascii_isalpha(text.data[0]))
        return false;
    if (span_is_digits(text) && parse_number(text, &number->value[MARK_POINT])) {
        number->value[MARK_COMMA] = number->value[MARK_POINT];
        return true;
    }
    const double sign = take_minus(&text) ? -1 : 1;
    for (int mark = 0; mark < MARK_COUNT; mark++) {
        parse_by_mark(text, (DecimalMark)mark, number);
        number->value[mark] *= sign;
    }
    return !isnan(written_number_value(number, MARK_POINT));
}

double written_number_value(const WrittenNumber *number, DecimalMark mark)
{
    const DecimalMark other = mark == MARK_POINT ? MARK_COMMA : MARK_POINT;
    return number->value[isnan(number->value[mark]) ? other : mark];
}

bool written_number_is_ambiguous(const WrittenNumber *number)
{
    return islessgreater(number->value[MARK_POINT], number->value[MARK_COMMA]);
}
