#include "parsers/common/scan.h"

#include <stdint.h>

bool take_word(Span *text, Span *word)
{
    const Span rest = span_trim_start(*text);
    size_t length = 0;
    while (length < rest.length && !is_blank(rest.data[length]))
        length++;
    if (length == 0)
        return false;
    *word = span_head(rest, length);
    *text = span_after(rest, length);
    return true;
}

bool take_last_word(Span *text, Span *word)
{
    const Span rest = span_trim_end(*text);
    size_t start = rest.length;
    while (start > 0 && !is_blank(rest.data[start - 1]))
        start--;
    if (start == rest.length)
        return false;
    *word = span_after(rest, start);
    *text = span_trim_end(span_head(rest, start));
    return true;
}

bool span_is_digits(Span text)
{
    return text.length > 0 && span_leading_digits(text).length == text.length;
}

bool span_is_hex(Span text)
{
    for (size_t i = 0; i < text.length; i++) {
        if (!g_ascii_isxdigit(text.data[i]))
            return false;
    }
    return text.length > 0;
}

bool span_is_caseless(Span text, const char *other)
{
    return text.length == strlen(other) && g_ascii_strncasecmp(text.data, other, text.length) == 0;
}

/* Up to 15 digits with a point: both the digits and the power of ten are exact doubles, so their
 * quotient is rounded as strtod would round it. */
static bool parse_short_number(Span text, double *value)
{
    uint64_t digits = 0;
    uint64_t divisor = 0;
    for (size_t i = 0; i < text.length; i++) {
        if (is_digit(text.data[i])) {
            digits = digits * 10 + (uint64_t)(text.data[i] - '0');
            divisor *= 10;
        } else if (text.data[i] == '.' && divisor == 0 && text.length > 1) {
            divisor = 1;
        } else {
            return false;
        }
    }
    *value = divisor > 1 ? (double)digits / (double)divisor : (double)digits;
    return true;
}

bool parse_number(Span text, double *value)
{
    char copy[400];
    if (text.length == 0 || text.length >= sizeof copy)
        return false;
    if (text.length <= 15 && parse_short_number(text, value))
        return true;
    if (!is_digit(text.data[0]) && text.data[0] != '.')
        return false;
    memcpy(copy, text.data, text.length);
    copy[text.length] = '\0';
    char *end = NULL;
    const double parsed = g_ascii_strtod(copy, &end);
    if (end != copy + text.length || strpbrk(copy, "xX") || parsed > 1e100)
        return false;
    *value = parsed < 1e-100 ? 0 : parsed;
    return true;
}
