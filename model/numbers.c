#include "model/numbers.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* printf is safe here because the program never leaves the C locale for numbers. */

/* A count of this size is written with a prefix such as M or G. */
#define MIN_ABBREVIATED 1e8

typedef struct {
    const char *name;
    double size;
} Prefix;

static const Prefix TIMES[] = {
    {UNIT_NANOSECONDS, 1e-9},
    {UNIT_MICROSECONDS, 1e-6},
    {UNIT_MILLISECONDS, 1e-3},
    {UNIT_SECONDS, 1},
    {NULL, 0},
};
static const Prefix SIZES[] = {
    {"B", 1}, {"KiB", 0x1p10}, {"MiB", 0x1p20}, {"GiB", 0x1p30}, {"TiB", 0x1p40}, {NULL, 0},
};
static const Prefix MULTIPLES[] = {
    {"", 1}, {"k", 1e3}, {"M", 1e6}, {"G", 1e9}, {"T", 1e12}, {"P", 1e15}, {NULL, 0},
};

NumberText number_printf(const char *format, ...)
{
    NumberText number;
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(number.text, sizeof number.text, format, arguments);
    va_end(arguments);
    const char *whole_characters_end = NULL;
    g_utf8_validate(number.text, -1, &whole_characters_end);
    number.text[whole_characters_end - number.text] = '\0';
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
    const NumberText scientific = number_printf("%.14e", value);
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
    NumberText digits =
        size >= 1e18 || size < 1 ? number_printf("%.3g", value) : number_printf("%.2f", value);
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
    return number_printf("%.*f", size >= 9.995 ? 1 : 2, value);
}

/* The largest of `prefixes` of which `value`, once rounded, is at least one. */
static const Prefix *fitting_prefix(const Prefix *prefixes, double value)
{
    while (prefixes[1].name && fabs(value) >= prefixes[1].size * 0.9995)
        prefixes++;
    return prefixes;
}

static NumberText scaled(double value, const Prefix *prefixes)
{
    const Prefix *prefix = fitting_prefix(prefixes, value);
    /* A count of nanoseconds that is a whole number of milliseconds should print as one. */
    const double figure = g_ascii_strtod(number_printf("%.12g", value / prefix->size).text, NULL);
    return number_printf("%s %s", rounded(figure).text, prefix->name);
}

NumberText number_short(double value)
{
    const Prefix *prefix = fitting_prefix(MULTIPLES, value);
    return number_printf("%s%s", number_grouped(value / prefix->size).text, prefix->name);
}

bool number_shows_unit(const char *unit)
{
    return unit_seconds(unit) > 0 || g_str_equal(unit, UNIT_BYTES) ||
           g_str_equal(unit, UNIT_PERCENT);
}

/* The prefix with which `value` is written, with its size in `unit`. */
static Prefix prefix_for(double value, const char *unit)
{
    const double seconds = unit_seconds(unit);
    if (seconds > 0) {
        const Prefix *time = fitting_prefix(TIMES, value * seconds);
        return (Prefix){time->name, time->size / seconds};
    }
    if (g_str_equal(unit, UNIT_PERCENT))
        return (Prefix){"%", 1};
    return *fitting_prefix(g_str_equal(unit, UNIT_BYTES) ? SIZES : MULTIPLES, value);
}

NumberText number_tick(double value, const char *unit)
{
    const Prefix prefix = prefix_for(value, unit);
    const bool is_spaced = number_shows_unit(unit) && !g_str_equal(unit, UNIT_PERCENT);
    if (value == 0)
        return number_printf(g_str_equal(unit, UNIT_PERCENT) ? "0%%" : "0");
    return number_printf("%s%s%s", with_commas(number_printf("%.9g", value / prefix.size)).text,
                         is_spaced ? " " : "", prefix.name);
}

NumberText number_in_column(double value, const char *unit)
{
    if (unit_seconds(unit) > 0)
        return value == 0 ? number_printf("0 %s", unit) : scaled(value * unit_seconds(unit), TIMES);
    if (g_str_equal(unit, UNIT_BYTES))
        return scaled(value, SIZES);
    if (g_str_equal(unit, UNIT_PERCENT))
        return number_printf("%s%%", number_grouped(value).text);
    return number_grouped(value);
}

NumberText number_with_unit(double value, const char *unit)
{
    if (number_shows_unit(unit))
        return number_in_column(value, unit);
    if (value == 1 && g_str_equal(unit, UNIT_SAMPLES))
        return number_printf("1 sample");
    if (value == 1 && g_str_equal(unit, UNIT_EVENTS))
        return number_printf("1 event");
    const NumberText count =
        fabs(value) < MIN_ABBREVIATED ? number_grouped(value) : scaled(value, MULTIPLES);
    return number_printf("%s %s", count.text, unit);
}

NumberText number_weight(double weight, const char *unit, double total)
{
    if (weight == 0)
        return number_grouped(0);
    if (number_shows_unit(unit) || total < MIN_ABBREVIATED || weight < 1e3 || weight >= 1e18)
        return number_in_column(weight, unit);
    const Prefix prefix = prefix_for(weight, unit);
    const double figure = weight / prefix.size;
    return number_printf("%.*f %s", (figure < 99.95) + (figure < 9.995), figure, prefix.name);
}

NumberText number_with_margin(double value, double margin, const char *unit)
{
    if (!(margin > 0) || isinf(margin) || value == 0 || fmax(fabs(value), margin) >= 1e15)
        return number_in_column(value, unit);
    const bool has_prefix = number_shows_unit(unit) || fabs(value) >= MIN_ABBREVIATED;
    const Prefix prefix = has_prefix ? prefix_for(value, unit) : MULTIPLES[0];
    const int decimals = (int)CLAMP(-floor(log10(margin / prefix.size / 2.95)), 0, 6);
    return number_printf("%s ± %s%s%s",
                         with_commas(number_printf("%.*f", decimals, value / prefix.size)).text,
                         with_commas(number_printf("%.*f", decimals, margin / prefix.size)).text,
                         *prefix.name && *prefix.name != '%' ? " " : "", prefix.name);
}

NumberText number_percent(double percent)
{
    if (percent > 0 && percent < 0.05)
        return number_printf("<0.1%%");
    if (fabs(percent) >= 99.95)
        return number_printf("%s%%", number_grouped(round(percent)).text);
    /* perf's 32.65 is stored as 32.6499…, and people who check it expect 32.7. */
    return number_printf("%.1f%%", percent + 1e-9);
}

NumberText number_change(double percent)
{
    const double size = fabs(percent);
    if (size < 0.05)
        return number_printf("0.0");
    const NumberText figure =
        size >= 999.95 ? number_grouped(round(size)) : number_printf("%.1f", size);
    return number_printf("%s%s", percent > 0 ? "+" : "−", figure.text);
}

static NumberText factor(double ratio)
{
    return number_grouped(ratio >= 9.95 ? round(ratio) : round(ratio * 10) / 10);
}

NumberText number_times(double ratio)
{
    return number_printf("%s times", factor(ratio).text);
}

typedef enum {
    AS_PERCENT,
    AS_RATIO,
    AS_MULTIPLE_OF_TOTAL,
} GrowthForm;

/* A ratio to next to nothing, such as one sample, is mostly chance. */
static GrowthForm growth_form(double percent, double before, double after)
{
    if (before > 0 && before * percent / (after - before) >= 1)
        return percent > 100 ? AS_RATIO : AS_PERCENT;
    return percent > 200 ? AS_MULTIPLE_OF_TOTAL : AS_PERCENT;
}

NumberText number_growth(double percent, double before, double after)
{
    const GrowthForm form = growth_form(percent, before, after);
    if (form == AS_PERCENT)
        return number_printf("%s%%", number_change(percent).text);
    if (form == AS_RATIO)
        return number_times(after / before);
    return number_printf("%s the total", number_times(percent / 100).text);
}

NumberText number_growth_interval(double percent, double before, double after, double low,
                                  double high)
{
    const GrowthForm form = growth_form(percent, before, after);
    if (form == AS_PERCENT || !(low >= 0) || !isfinite(high))
        return number_interval(low, high);
    const double start = form == AS_RATIO ? 1 : 0;
    const double slope = form == AS_RATIO ? (after / before - 1) / percent : 0.01;
    return number_printf("%s to %s", factor(start + slope * low).text,
                         number_times(start + slope * high).text);
}

NumberText number_interval(double low, double high)
{
    if (!isfinite(low) || !isfinite(high))
        return (NumberText){""};
    return number_printf("%s to %s", number_change(low).text, number_change(high).text);
}
