#include "model/units.h"

#include "model/text.h"

#include <glib.h>

const char *unit_canonical(const char *spelling)
{
    static const struct {
        const char *unit;
        const char *spellings[7];
    } known[] = {
        {UNIT_NANOSECONDS, {"ns", "nsec", "nsecs", "nanosecond", "nanoseconds"}},
        {UNIT_MICROSECONDS, {"us", "μs", "usec", "usecs", "microsecond", "microseconds"}},
        {UNIT_MILLISECONDS, {"msec", "msecs", "millisecond", "milliseconds"}},
        {UNIT_SECONDS, {"sec", "secs", "second", "seconds"}},
        {UNIT_BYTES, {"byte", "bytes"}},
        {UNIT_PERCENT, {"%", "percent"}},
        {UNIT_SAMPLES, {"", "sample", "samples"}},
    };
    g_autofree char *clean = text_clean(span_head(span_of(spelling), 40));
    g_strstrip(g_strdelimit(g_strdelimit(clean, "(", '['), ")", ']'));
    for (size_t i = 0; i < G_N_ELEMENTS(known); i++) {
        for (const char *const *other = known[i].spellings; *other; other++) {
            if (g_ascii_strcasecmp(clean, *other) == 0)
                return g_intern_static_string(known[i].unit);
        }
    }
    return g_intern_string(clean);
}

typedef struct {
    const char *name;
    double size;
} Unit;

/* In nanoseconds and bytes, so that the ratios are exact. */
static const Unit TIMES[] = {
    {UNIT_NANOSECONDS, 1},
    {UNIT_MICROSECONDS, 1e3},
    {UNIT_MILLISECONDS, 1e6},
    {UNIT_SECONDS, 1e9},
    {0},
};
static const Unit SIZES[] = {
    {UNIT_BYTES, 1}, {"B", 1},        {"kB", 1e3},     {"KB", 1e3},
    {"MB", 1e6},     {"GB", 1e9},     {"TB", 1e12},    {"KiB", 0x1p10},
    {"MiB", 0x1p20}, {"GiB", 0x1p30}, {"TiB", 0x1p40}, {0},
};

static double size_among(const Unit *units, const char *name)
{
    while (units->name && !g_str_equal(units->name, name))
        units++;
    return units->size;
}

double unit_seconds(const char *unit)
{
    return size_among(TIMES, unit) / 1e9;
}

static double plain_factor(const char *from, const char *to)
{
    if (g_str_equal(from, to))
        return 1;
    const Unit *units = size_among(TIMES, to) > 0 ? TIMES : SIZES;
    return size_among(units, to) > 0 ? size_among(units, from) / size_among(units, to) : 0;
}

/* The nanoseconds after the slash of a rate, or 0 if `unit` is none. */
static double period_of(const char *unit)
{
    const char *slash = strrchr(unit, '/');
    if (!slash || slash == unit)
        return 0;
    const char *per = unit_canonical(slash + 1);
    return g_str_equal(per, "min") ? 60e9 : g_str_equal(per, "h") ? 3600e9 : size_among(TIMES, per);
}

double unit_factor(const char *from, const char *to)
{
    const double factor = plain_factor(from, to);
    if (factor > 0 || period_of(from) == 0 || period_of(to) == 0)
        return factor;
    g_autofree char *from_things = g_strndup(from, (size_t)(strrchr(from, '/') - from));
    g_autofree char *to_things = g_strndup(to, (size_t)(strrchr(to, '/') - to));
    return plain_factor(from_things, to_things) * period_of(to) / period_of(from);
}

bool unit_is_rate(const char *unit)
{
    static const char *const words[] = {"tps",   "qps",    "rps",    "fps",    "iops",
                                        "flops", "mflops", "gflops", "tflops", "mips",
                                        "bps",   "kbps",   "mbps",   "gbps"};
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++) {
        if (g_ascii_strcasecmp(unit, words[i]) == 0)
            return true;
    }
    return period_of(unit) > 0;
}

bool unit_is_time_or_size(const char *unit)
{
    return unit_seconds(unit) > 0 || unit_factor(unit, UNIT_BYTES) > 0;
}

Span name_without_unit(const char *name, const char *unit)
{
    const Span whole = span_of(name);
    const char opening = span_ends_with(whole, ")") ? '(' : span_ends_with(whole, "]") ? '[' : '_';
    const Span text = span_head(whole, whole.length - (opening != '_'));
    const char *start = strrchr(name, opening);
    if (!start || start == name || !unit)
        return whole;
    g_autofree char *stated = span_copy(span_from(text, start + 1));
    const bool is_unit =
        unit_is_time_or_size(unit) && unit_factor(unit_canonical(stated), unit) > 0;
    return is_unit ? span_between(name, start - (start[-1] == ' ')) : whole;
}
