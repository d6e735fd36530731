#include "layout/bars/ruler.h"

#include "layout/common/axis.h"

#include <math.h>

enum { MAX_TICKS = 24 };

/* In ems. */
#define NUMBER_PITCH 3.6
#define MIN_GRID_PITCH 0.8
#define OVERHANG 0.3

typedef struct {
    double values[MAX_TICKS];
    size_t count;
    size_t stride; /* from one that has a number to the next */
} Ticks;

/* Powers of ten would be 9.77 KiB and 977 KiB. */
static double log_base(const char *unit)
{
    return g_str_equal(unit, UNIT_BYTES) ? 32 : 10;
}

Ruler ruler_logarithmic(double least, double most, const char *unit)
{
    const double base = log_base(unit);
    const double low = pow(base, floor(log(fmax(least, 1e-300)) / log(base) + 1e-9));
    return (Ruler){low, fmax(most, low * base), unit, .is_log = true};
}

double ruler_x(const Ruler *ruler, double value)
{
    const double part = ruler->is_log
                            ? (log(value) - log(ruler->low)) / (log(ruler->high) - log(ruler->low))
                            : (value - ruler->low) / (ruler->high - ruler->low);
    return ruler->left + ruler->width * fmin(fmax(part, 0), 1);
}

static double linear_step(const Ruler *ruler, const Style *style)
{
    const double most_steps = CLAMP(ruler->width / (NUMBER_PITCH * style->font_size), 3, 8);
    return fmax(axis_step(ruler->high - ruler->low, ruler->unit, most_steps),
                ruler->is_whole ? 1 : 0);
}

void ruler_round_ends(Ruler *ruler, const Style *style)
{
    const double step = linear_step(ruler, style);
    const double reach = 0.08 * (ruler->high - ruler->low);
    const double low = floor(ruler->low / step) * step;
    const double high = ceil(ruler->high / step) * step;
    Ruler rounded = *ruler;
    rounded.low = ruler->low - low <= reach ? low : ruler->low;
    rounded.high = high - ruler->high <= reach ? high : ruler->high;
    if (linear_step(&rounded, style) == step)
        *ruler = rounded;
}

static Ticks linear_ticks(const Ruler *ruler, const Style *style)
{
    const double step = linear_step(ruler, style);
    const double first = ceil(ruler->low / step - 1e-9);
    Ticks ticks = {.stride = 1};
    for (; ticks.count < MAX_TICKS; ticks.count++) {
        ticks.values[ticks.count] = (first + (double)ticks.count) * step;
        if (ticks.values[ticks.count] > ruler->high + step * 1e-9)
            break;
    }
    return ticks;
}

/* 1, 2, 5, 10, 20 and so on, for an axis of few powers. */
static Ticks fine_log_ticks(const Ruler *ruler)
{
    static const double factors[] = {2, 2.5, 2};
    Ticks ticks = {.values = {ruler->low}, .count = 1, .stride = 1};
    for (; ticks.count < MAX_TICKS; ticks.count++) {
        ticks.values[ticks.count] = ticks.values[ticks.count - 1] * factors[(ticks.count - 1) % 3];
        if (ticks.values[ticks.count] > ruler->high * (1 + 1e-9))
            break;
    }
    return ticks;
}

static Ticks log_ticks(const Ruler *ruler, const Style *style)
{
    const double base = log_base(ruler->unit);
    const double first = round(log(ruler->low) / log(base));
    const double powers = log(ruler->high) / log(base) - first;
    const double pitch = ruler->width / powers / style->font_size;
    if (base == 10 && powers <= 3 && pitch * log10(2) >= NUMBER_PITCH)
        return fine_log_ticks(ruler);
    const double step = ceil(fmax(MIN_GRID_PITCH / pitch, powers / (MAX_TICKS - 1)));
    Ticks ticks = {.stride = (size_t)ceil(NUMBER_PITCH / (pitch * step))};
    for (; ticks.count < MAX_TICKS && (double)ticks.count * step <= powers + 1e-9; ticks.count++)
        ticks.values[ticks.count] = pow(base, first + (double)ticks.count * step);
    return ticks;
}

static Ticks ticks_of(const Ruler *ruler, const Style *style)
{
    return ruler->is_log ? log_ticks(ruler, style) : linear_ticks(ruler, style);
}

static char *number_of(const Ruler *ruler, double value)
{
    if (value == 0)
        return g_strdup("0");
    const char *sign = value < 0 ? "−" : "+";
    return g_strconcat(ruler->is_signed ? sign : "", axis_label(fabs(value), ruler->unit).text,
                       NULL);
}

void ruler_draw_numbers(const Ruler *ruler, Drawing *drawing, const Style *style, Point limit)
{
    const Ticks ticks = ticks_of(ruler, style);
    const double start = fmax(ruler->left - OVERHANG * style->font_size, 0);
    const double end = fmin(ruler->left + ruler->width + OVERHANG * style->font_size, limit.x);
    double taken = start;
    for (size_t i = 0; i < ticks.count; i += ticks.stride) {
        g_autofree char *text = number_of(ruler, ticks.values[i]);
        const double width = text_width(style, text, FACE_REGULAR);
        const double centered = ruler_x(ruler, ticks.values[i]) - width / 2;
        const double left = fmax(fmin(centered, end - width), start);
        if (left < taken || left + width > end + 0.01)
            continue;
        draw_text(drawing, style, (Point){left, limit.y}, (Pen){.color = style->theme->muted},
                  text);
        taken = left + width + style->font_size / 2;
    }
}

void ruler_draw_grid(const Ruler *ruler, Drawing *drawing, const Style *style, double top,
                     double bottom)
{
    const Ticks ticks = ticks_of(ruler, style);
    for (size_t i = 0; i < ticks.count; i++) {
        const double x = fmax(ruler_x(ruler, ticks.values[i]), style->hairline / 2);
        draw_vertical_rule(drawing, style, x, top, bottom,
                           ticks.values[i] == 0 ? style->theme->rule : style->theme->grid);
    }
}
