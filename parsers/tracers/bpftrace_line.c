#include "parsers/tracers/bpftrace_line.h"

#include <math.h>

bool bpftrace_take_map(Span *text, Span *name)
{
    if (!span_starts_with(*text, "@"))
        return false;
    size_t length = 1;
    while (length < text->length &&
           (g_ascii_isalnum(text->data[length]) || text->data[length] == '_'))
        length++;
    if (length == text->length || (text->data[length] != '[' && text->data[length] != ':'))
        return false;
    *name = span_head(*text, length);
    *text = span_after(*text, length);
    return true;
}

bool bpftrace_split_entry(Span text, Span *key, Span *value)
{
    for (size_t end = text.length; end >= 2; end--) {
        if (text.data[end - 2] == ']' && text.data[end - 1] == ':' &&
            (end == text.length || is_blank(text.data[end]))) {
            *key = span_head(text, end - 2);
            *value = span_trim_start(span_after(text, end));
            return true;
        }
    }
    return false;
}

bool bpftrace_parse_value(Span text, double *value)
{
    /* `count 2, average 3, total 6`, or later `{ .count = 2, .average = 3, .total = 6 }` */
    if (span_contains(text, "average") && span_contains(text, "total")) {
        Span rest = text;
        take_suffix(&rest, "}");
        take_last_word(&rest, &text);
    }
    return parse_number(text, value);
}

bool bpftrace_parse_bucket(Span text, Span *label, double *count)
{
    Span number = {0};
    if (!(span_starts_with(text, "[") || span_starts_with(text, "(")) ||
        !take_field(&text, '|', label) || !text.data)
        return false;
    /* A long label runs into the count. */
    *label = span_trim_end(*label);
    size_t length = label->length;
    while (is_digit(label->data[length - 1]))
        length--;
    number = span_after(*label, length);
    *label = span_trim_end(span_head(*label, length));
    return (span_ends_with(*label, ")") || span_ends_with(*label, "]")) &&
           parse_number(number, count);
}

double bpftrace_bucket_start(Span label)
{
    static const char powers[] = "KMGTPE";
    Span text = span_after(label, 1);
    const double sign = take_prefix(&text, "-") ? -1 : 1;
    const size_t digits = span_leading_digits(text).length;
    double start = 0;
    if (!parse_number(span_head(text, digits), &start))
        return -INFINITY;
    const char *power =
        digits < text.length ? memchr(powers, text.data[digits], sizeof powers - 1) : NULL;
    return sign * ldexp(start, power ? 10 * (int)(power - powers + 1) : 0);
}
