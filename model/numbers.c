#include "model/numbers.h"

#include "model/text.h"

#include <glib.h>
#include <math.h>
#include <stdlib.h>

/* printf is safe here because the program never leaves the C locale for numbers. */

typedef struct {
    const char *name;
    double size;
} Scale;

static const Scale TIMES[] = {
    {UNIT_NANOSECONDS, 1e-9},
    {UNIT_MICROSECONDS, 1e-6},
    {UNIT_MILLISECONDS, 1e-3},
    {UNIT_SECONDS, 1},
    {NULL, 0},
};
static const Scale SIZES[] = {
    {"B", 1}, {"KiB", 0x1p10}, {"MiB", 0x1p20}, {"GiB", 0x1p30}, {"TiB", 0x1p40}, {NULL, 0},
};
static const Scale MULTIPLES[] = {
    {"", 1}, {"k", 1e3}, {"M", 1e6}, {"G", 1e9}, {"T", 1e12}, {"P", 1e15}, {NULL, 0},
};

G_GNUC_PRINTF(1, 2) static NumberText printed(const char *format, ...)
{
    NumberText number;
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(number.text, sizeof number.text, format, arguments);
    va_end(arguments);
    return number;
}

static void drop_trailing_zeros(char *text)
{
    if (!strchr(text, '.') || strchr(text, 'e'))
        return;
    char *last = text + strlen(text) - 1;
    while (*last == '0')
        *last-- = '\0';
    if (*last == '.')
        *last = '\0';
}

PlainNumber number_plain(double value)
{
    PlainNumber number;
    if (fabs(value) < 1e15 && value == trunc(value)) {
        g_snprintf(number.text, sizeof number.text, "%lld", (long long)value);
        return number;
    }
    const NumberText scientific = printed("%.14e", value);
    const char *mark = strchr(scientific.text, 'e');
    const int exponent = mark ? (int)strtol(mark + 1, NULL, 10) : 0;
    if (exponent < 15) {
        g_snprintf(number.text, sizeof number.text, "%.*f", 14 - exponent, value);
        drop_trailing_zeros(number.text);
        return number;
    }
    const char *point = strchr(scientific.text, '.');
    g_snprintf(number.text, sizeof number.text, "%.*s%.14s%0*d", (int)(point - scientific.text),
               scientific.text, point + 1, exponent - 14, 0);
    return number;
}

static NumberText with_commas(NumberText digits)
{
    NumberText grouped = {0};
    const size_t sign = digits.text[0] == '-';
    const size_t whole_end = sign + strspn(digits.text + sign, "0123456789");
    char *out = grouped.text;
    for (size_t i = 0; digits.text[i]; i++) {
        if (i > sign && i < whole_end && (whole_end - i) % 3 == 0)
            *out++ = ',';
        *out++ = digits.text[i];
    }
    return grouped;
}

NumberText number_grouped(double value)
{
    const double size = fabs(value);
    NumberText digits = size >= 1e18 || size < 1 ? printed("%.3g", value) : printed("%.2f", value);
    drop_trailing_zeros(digits.text);
    return with_commas(digits);
}

/* Three significant digits, but every whole one. */
static NumberText rounded(double value)
{
    const double size = fabs(value);
    if (size >= 99.95)
        return number_grouped(round(value));
    if (size < 1 || value == trunc(value))
        return number_grouped(value);
    return printed("%.*f", size >= 9.995 ? 1 : 2, value);
}

/* The largest of `scales` of which `value`, once rounded, is at least one. */
static const Scale *fitting_scale(const Scale *scales, double value)
{
    while (scales[1].name && fabs(value) >= scales[1].size * 0.9995)
        scales++;
    return scales;
}

static NumberText scaled(double value, const Scale *scales)
{
    const Scale *scale = fitting_scale(scales, value);
    /* A count of nanoseconds that is a whole number of milliseconds should print as one. */
    const double figure = g_ascii_strtod(printed("%.12g", value / scale->size).text, NULL);
    return printed("%s %s", rounded(figure).text, scale->name);
}

NumberText number_short(double value)
{
    const Scale *scale = fitting_scale(MULTIPLES, value);
    return printed("%s%s", number_grouped(value / scale->size).text, scale->name);
}

NumberText number_in_column(double value, const char *unit)
{
    if (unit_seconds(unit) > 0)
        return value == 0 ? printed("0 %s", unit) : scaled(value * unit_seconds(unit), TIMES);
    if (g_str_equal(unit, UNIT_BYTES))
        return scaled(value, SIZES);
    if (g_str_equal(unit, UNIT_PERCENT))
        return printed("%s%%", number_grouped(value).text);
    return number_grouped(value);
}

NumberText number_with_unit(double value, const char *unit)
{
    if (unit_seconds(unit) > 0 || g_str_equal(unit, UNIT_BYTES) || g_str_equal(unit, UNIT_PERCENT))
        return number_in_column(value, unit);
    if (value == 1 && g_str_equal(unit, UNIT_SAMPLES))
        return printed("1 sample");
    const NumberText count = fabs(value) < 1e8 ? number_grouped(value) : scaled(value, MULTIPLES);
    g_autofree char *whole = g_strdup_printf("%s %s", count.text, unit);
    g_autofree char *fitting = text_clean(span_head(span_of(whole), sizeof count.text - 8));
    return printed("%s", fitting);
}

NumberText number_percent(double percent)
{
    if (percent > 0 && percent < 0.05)
        return printed("<0.1%%");
    if (fabs(percent) >= 99.95)
        return printed("%s%%", number_grouped(round(percent)).text);
    /* perf's 32.65 is stored as 32.6499…, and people who check it expect 32.7. */
    return printed("%.1f%%", percent + 1e-9);
}

NumberText number_change(double percent)
{
    const double size = fabs(percent);
    if (size < 0.05)
        return printed("0.0");
    const NumberText figure = size >= 999.95 ? number_grouped(round(size)) : printed("%.1f", size);
    return printed("%s%s", percent > 0 ? "+" : "−", figure.text);
}

NumberText number_times(double ratio)
{
    return printed("%s times",
                   number_grouped(ratio >= 9.95 ? round(ratio) : round(ratio * 10) / 10).text);
}
