#include "layout/common/theme.h"

#include <math.h>

static const Theme LIGHT = {
    .name = "light",
    .background = 0xFFFFFF,
    .ink = 0x1C1F24,
    .muted = 0x5A616B,
    .rule = 0xAEB4BC,
    .grid = 0xE3E6EA,
    .series = {{0x3B7DB5},
               {0xE69A3C},
               {0x74C4B0},
               {0x8A3A62},
               {0xB9D5F0},
               {0x2B2F36},
               {0xF0E08A},
               {0x9A6A1C}},
    .total = 0xF8B66C,
    .self = 0xB4531A,
    .highlight = 0x7A1E0C,
    .pale = 0xF0EEEA,
    .grew = 0xEA8068,
    .shrank = 0x69A6DE,
    .same = 0xEBECEE,
    .grew_ink = 0xB5341A,
    .shrank_ink = 0x1F62A3,
    .kinds =
        {
            [KIND_UNSTATED] = {0xF5E69A, 0xEEDA88},
            [KIND_KERNEL] = {0xFBC57E, 0xF5A45F},
            [KIND_PROGRAM] = {0xA6CCF2, 0x87B6E8},
            [KIND_LIBRARY] = {0xB1DBA6, 0x98CC96},
            [KIND_JIT] = {0xCF9DC6, 0xC08AB9},
            [KIND_NO_SYMBOL] = {0xE9E4DA, 0xE2DCD0},
            [KIND_COMMAND] = {0xCDD2DB, 0xCDD2DB},
            [KIND_PLACEHOLDER] = {0xF1F1F1, 0xF1F1F1, HATCH_RISING},
        },
    .warm = {0xFBD67E, 0xF28F62},
    .modules = {0xF8B66C, 0x94C0ED, 0xA5D49E, 0xC894C0, 0xF7EE9B, 0xE5867A, 0x4FA8A0, 0xE2DCFA},
    .categories = {{0x8AB8E6},
                   {0xA9DBA4},
                   {0xC48FBE},
                   {0xFBDC7E},
                   {0xF08F52},
                   {0x4FA8A0},
                   {0xD9707A},
                   {0x8F7FD0}},
    .other = {0xE2E2E0},
};

static const Theme DARK = {
    .name = "dark",
    .background = 0x16181D,
    .ink = 0xF2F3F5,
    .muted = 0xA6ADB8,
    .rule = 0x5C636E,
    .grid = 0x2E323A,
    .series = {{0x5C9FD8},
               {0xE69A3C},
               {0x9ADBC9},
               {0xA85480},
               {0x2F5D8A},
               {0xE8EAEE},
               {0xF0E08A},
               {0x8A6220}},
    .total = 0x8F5420,
    .self = 0xF8B66C,
    .highlight = 0xFFDDA8,
    .pale = 0x272A30,
    .grew = 0xAD402B,
    .shrank = 0x2A69AB,
    .same = 0x33373E,
    .grew_ink = 0xFF9D85,
    .shrank_ink = 0x86BDF2,
    .kinds =
        {
            [KIND_UNSTATED] = {0x6B6330, 0x5E562A},
            [KIND_KERNEL] = {0x9C5C1A, 0x8F4716},
            [KIND_PROGRAM] = {0x336CA6, 0x28588F},
            [KIND_LIBRARY] = {0x37734E, 0x2D6243},
            [KIND_JIT] = {0x6B3868, 0x5A2E5A},
            [KIND_NO_SYMBOL] = {0x3F3C37, 0x383531},
            [KIND_COMMAND] = {0x4A505B, 0x4A505B},
            [KIND_PLACEHOLDER] = {0x2A2D33, 0x2A2D33, HATCH_RISING},
        },
    .warm = {0x8F6212, 0x9C3A20},
    .modules = {0x955218, 0x2E629B, 0x326B48, 0x5A2A58, 0x44410A, 0xA8485A, 0x123F45, 0x6A52CC},
    .categories = {{0x2E629B},
                   {0x326B48},
                   {0x5A2A58},
                   {0x44410A},
                   {0x955218},
                   {0x123F45},
                   {0xA8485A},
                   {0x6A52CC}},
    .other = {0x4A4D53},
};

static const Theme PRINT = {
    .name = "print",
    .is_grey = true,
    .background = 0xFFFFFF,
    .ink = 0x000000,
    .muted = 0x4D4D4D,
    .rule = 0x737373,
    .grid = 0xD9D9D9,
    .series = {{0x666666},
               {0xD9D9D9},
               {0xFFFFFF, HATCH_RISING},
               {0x1A1A1A},
               {0xFFFFFF},
               {0xBFBFBF, HATCH_FALLING},
               {0xFFFFFF, HATCH_CROSSED},
               {0x999999}},
    .total = 0xD9D9D9,
    .self = 0x404040,
    .highlight = 0x1A1A1A,
    .pale = 0xF7F7F7,
    .grew = 0x9E9E9E,
    .shrank = 0xE0E0E0,
    .same = 0xFFFFFF,
    .grew_ink = 0x000000,
    .shrank_ink = 0x4D4D4D,
    .kinds =
        {
            [KIND_UNSTATED] = {0xF2F2F2, 0xF2F2F2},
            [KIND_KERNEL] = {0xD4D4D4, 0xCCCCCC},
            [KIND_PROGRAM] = {0xFFFFFF, 0xFFFFFF},
            [KIND_LIBRARY] = {0xEBEBEB, 0xE8E8E8},
            [KIND_JIT] = {0xDEDEDE, 0xDEDEDE, HATCH_FALLING},
            [KIND_NO_SYMBOL] = {0xFFFFFF, 0xFFFFFF, HATCH_RISING},
            [KIND_COMMAND] = {0xADADAD, 0xADADAD},
            [KIND_PLACEHOLDER] = {0xFFFFFF, 0xFFFFFF, HATCH_CROSSED},
        },
    .warm = {0xF7F7F7, 0xD0D0D0},
    .modules = {0xFFFFFF, 0xE6E6E6, 0xC8C8C8, 0x969696, 0xFFFFFF, 0xE6E6E6, 0xC8C8C8, 0x969696},
    .categories = {{0xA0A0A0},
                   {0xE6E6E6},
                   {0x4D4D4D},
                   {0xFFFFFF, HATCH_RISING},
                   {0xC8C8C8, HATCH_FALLING},
                   {0x787878},
                   {0xFFFFFF, HATCH_CROSSED},
                   {0xA0A0A0, HATCH_RISING}},
    .other = {0xFFFFFF},
};

const Theme *const THEMES[] = {&LIGHT, &DARK, &PRINT, NULL};

Color color_mix(Color from, Color to, double amount)
{
    Color mixed = 0;
    for (int shift = 0; shift < 24; shift += 8) {
        const double start = from >> shift & 0xFF;
        const double channel = start + ((to >> shift & 0xFF) - start) * amount;
        mixed |= (Color)lround(CLAMP(channel, 0, 255)) << shift;
    }
    return mixed;
}

static double linear(Color channel)
{
    const double value = (channel & 0xFF) / 255.0;
    return value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4);
}

static double luminance(Color color)
{
    return 0.2126 * linear(color >> 16) + 0.7152 * linear(color >> 8) + 0.0722 * linear(color);
}

double color_contrast(Color a, Color b)
{
    const double ratio = (luminance(a) + 0.05) / (luminance(b) + 0.05);
    return fmax(ratio, 1 / ratio);
}

Color theme_ink_on(const Theme *theme, Color fill)
{
    if (color_contrast(theme->ink, fill) >= 4.5)
        return theme->ink;
    /* One of the two always reaches 4.58. */
    return color_contrast(0xFFFFFF, fill) > color_contrast(0x000000, fill) ? 0xFFFFFF : 0x000000;
}

Color theme_soft_ink_on(const Theme *theme, Color fill)
{
    const Color ink = theme_ink_on(theme, fill);
    const Color softer = color_mix(ink, fill, 0.25);
    return color_contrast(softer, fill) >= 4.6 ? softer : ink;
}

Paint theme_neutral_paint(const Theme *theme)
{
    return (Paint){.fill = theme->is_grey ? theme->same : theme->kinds[KIND_COMMAND].from};
}

Paint theme_change_paint(const Theme *theme, double change, double largest)
{
    /* A small change in a quiet comparison is noise, and should not shout. */
    const double amount = pow(fmin(fabs(change) / fmax(largest, 10), 1), 0.7);
    const bool is_hatched = theme->is_grey && change < 0 && amount > 0.15;
    return (Paint){color_mix(theme->same, change > 0 ? theme->grew : theme->shrank, amount),
                   is_hatched ? HATCH_FALLING : HATCH_NONE};
}

Color theme_change_ink(const Theme *theme, double change)
{
    if (!(fabs(change) >= 0.05))
        return theme->muted;
    return change > 0 ? theme->grew_ink : theme->shrank_ink;
}

Paint theme_with_strength(const Theme *theme, Paint paint, double strength)
{
    /* Greys also tell the kinds apart, so only what is really hot is darker. */
    if (theme->is_grey)
        paint.fill = strength >= HOT_STRENGTH ? 0x595959 : paint.fill;
    else
        paint.fill = color_mix(theme->background, paint.fill, 0.62 + 0.95 * strength);
    return paint;
}

Paint theme_muted(const Theme *theme, Paint paint)
{
    return (Paint){color_mix(paint.fill, theme->background, theme->is_grey ? 0.15 : 0.42),
                   paint.hatch};
}
