#include "layout/common/theme.h"

#include <math.h>

/* The part of its colour that a frame with no weight of its own keeps. */
#define COLDEST 0.68
/* How much further from the background the hottest frame is than its kind's colour, in grey levels.
 * A factor would leave a hot spot in pale green lighter than any idle frame in orange. */
#define HOT_GREY_STEP 50

/* Colours that stand side by side each have a lightness of their own, so that they can be told
 * apart in grey too. Running code lies near the background, and waits far from it. */
static const Theme LIGHT = {
    .name = "light",
    .background = 0xFFFFFF,
    .ink = 0x1C1F24,
    .muted = 0x5A616B,
    .rule = 0xAEB4BC,
    .grid = 0xE3E6EA,
    .series = {{0x2674AF},
               {0xEA9E44},
               {0x42A08E},
               {0x792D54},
               {0xAECDEA},
               {0x232830},
               {0xF7E38C},
               {0x7C5415}},
    .total = 0xF8B66C,
    .self = 0xB4531A,
    .highlight = 0x7A1E0C,
    .pale = 0xF0EEEA,
    .grew = 0xE76B4F,
    .shrank = 0x8EC4F4,
    .same = 0xF1F2F4,
    .grew_ink = 0x9A2614,
    .shrank_ink = 0x1C6AAD,
    .kinds =
        {
            [KIND_UNSTATED] = {0xE8E096, 0xECCC80},
            [KIND_KERNEL] = {0xF4AC50, 0xF8944C},
            [KIND_PROGRAM] = {0xAED5FB, 0x9FC7F5},
            [KIND_LIBRARY] = {0xD6F2CA, 0xBEE6BA},
            [KIND_JIT] = {0xC28BB8, 0xBE7AA8},
            [KIND_NO_SYMBOL] = {0xF2EFE7, 0xF2EFE7},
            [KIND_COMMAND] = {0xB9BFC9, 0xB9BFC9},
            [KIND_PLACEHOLDER] = {0xF1F1F1, 0xF1F1F1, HATCH_RISING},
            [KIND_ASLEEP] = {0x5E55AE, 0x5E55AE},
            [KIND_ON_DISK] = {0x03565E, 0x03565E},
            [KIND_RUNNABLE] = {0x607692, 0x607692},
        },
    .warm = {0xFBD67E, 0xF28F62},
    .modules = {0xF8B66C, 0x94C0ED, 0xA5D49E, 0xC894C0, 0xF7EE9B, 0xE5867A, 0x4FA8A0, 0xE2DCFA},
    .categories = {{0x6BA9DF},
                   {0xF9D990},
                   {0xCE6A78},
                   {0x99CC98},
                   {0xB48F3F},
                   {0xCBCDEB},
                   {0xF09E5D},
                   {0x728344}},
    .other = {0xEDECEA},
};

static const Theme DARK = {
    .name = "dark",
    .background = 0x16181D,
    .ink = 0xF2F3F5,
    .muted = 0xA6ADB8,
    .rule = 0x5C636E,
    .grid = 0x2E323A,
    .series = {{0x529CD4},
               {0xEDA047},
               {0x94DDCC},
               {0x9F507D},
               {0x1B517D},
               {0xF2F4F7},
               {0xF5E18B},
               {0xA37637}},
    .total = 0x8F5420,
    .self = 0xF8B66C,
    .highlight = 0xFFDDA8,
    .pale = 0x272A30,
    .grew = 0xCE563C,
    .shrank = 0x0A59A3,
    .same = 0x2A2C30,
    .grew_ink = 0xED8369,
    .shrank_ink = 0x90C6F7,
    .kinds =
        {
            [KIND_UNSTATED] = {0x58572C, 0x564818},
            [KIND_KERNEL] = {0x9D682C, 0x9E5325},
            [KIND_PROGRAM] = {0x316495, 0x23568E},
            [KIND_LIBRARY] = {0x2E5235, 0x14482A},
            [KIND_JIT] = {0xAA76A8, 0xA66599},
            [KIND_NO_SYMBOL] = {0x322F29, 0x322F29},
            [KIND_COMMAND] = {0x343A44, 0x343A44},
            [KIND_PLACEHOLDER] = {0x2A2D33, 0x2A2D33, HATCH_RISING},
            [KIND_ASLEEP] = {0xC2B9F8, 0xC2B9F8},
            [KIND_ON_DISK] = {0x98EBED, 0x98EBED},
            [KIND_RUNNABLE] = {0x95A7BF, 0x95A7BF},
        },
    .warm = {0x8F6212, 0x9C3A20},
    .modules = {0x955218, 0x2E629B, 0x326B48, 0x5A2A58, 0x44410A, 0xA8485A, 0x123F45, 0x6A52CC},
    .categories = {{0x2C69A1},
                   {0x4B3F13},
                   {0xC2606E},
                   {0x32623E},
                   {0x482851},
                   {0x6992A0},
                   {0xA3622C},
                   {0x414689}},
    .other = {0x282A2D},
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
            [KIND_ASLEEP] = {0xF2F2F2, 0xF2F2F2, HATCH_DOTS},
            [KIND_ON_DISK] = {0xF2F2F2, 0xF2F2F2, HATCH_GRID},
            [KIND_RUNNABLE] = {0xF2F2F2, 0xF2F2F2, HATCH_UPRIGHT},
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
    return (Paint){.fill = color_mix(theme->same, theme->ink, theme->is_grey ? 0 : 0.1)};
}

Paint theme_kind_paint(const Theme *theme, FrameKind kind)
{
    const Shades shades = theme->kinds[kind];
    return (Paint){color_mix(shades.from, shades.to, 0.5), shades.hatch};
}

Paint theme_change_paint(const Theme *theme, double change, double largest)
{
    /* The full colour takes at least 10%, so a largest change of 1% is still pale. */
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

/* Of 255, about as a printer would make it grey. */
static double grey_level(Color color)
{
    return 0.3 * (color >> 16 & 0xFF) + 0.59 * (color >> 8 & 0xFF) + 0.11 * (color & 0xFF);
}

Paint theme_with_strength(const Theme *theme, Paint paint, double strength)
{
    /* Greys also tell the kinds apart, so only what is really hot is darker. */
    if (theme->is_grey)
        return strength >= HOT_STRENGTH ? (Paint){.fill = 0x595959} : paint;
    const double depth = fmax(fabs(grey_level(theme->background) - grey_level(paint.fill)), 24);
    const double hottest = 1 + HOT_GREY_STEP / depth;
    paint.fill = color_mix(theme->background, paint.fill, COLDEST + (hottest - COLDEST) * strength);
    return paint;
}

Paint theme_muted(const Theme *theme, Paint paint)
{
    return (Paint){color_mix(paint.fill, theme->background, theme->is_grey ? 0.15 : 0.42),
                   paint.hatch};
}
