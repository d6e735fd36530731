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

double unit_factor(const char *from, const char *to)
{
    if (g_str_equal(from, to))
        return 1;
    const Unit *units = size_among(TIMES, to) > 0 ? TIMES : SIZES;
    return size_among(units, to) > 0 ? size_among(units, from) / size_among(units, to) : 0;
}
