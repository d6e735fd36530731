#include "layout/common/axis.h"

#include <math.h>

double axis_step(double span, const char *unit, double most_steps)
{
    static const double round_steps[] = {1, 2, 2.5, 5};
    const double least = fmax(span, 1e-200) / fmax(most_steps, 1) * (1 - 1e-9);
    if (g_str_equal(unit, UNIT_BYTES) && least > 512)
        return exp2(ceil(log2(least)));
    const double power = pow(10, floor(log10(least)));
    for (size_t i = 0; i < G_N_ELEMENTS(round_steps); i++) {
        const bool splits_a_count = power == 1 && round_steps[i] == 2.5;
        if (round_steps[i] * power >= least && !splits_a_count)
            return round_steps[i] * power;
    }
    return 10 * power;
}

/* Ticks are exact, so `2.50 s` would claim a rounding that there was not. */
static NumberText without_last_zero(NumberText number)
{
    char *zero = strstr(number.text, "0 ");
    if (zero && strchr(number.text, '.'))
        memmove(zero, zero + 1, strlen(zero));
    return number;
}

NumberText axis_label(double value, const char *unit)
{
    if (g_str_equal(unit, UNIT_PERCENT) || value >= 1e18)
        return number_in_column(value, unit);
    const bool has_scale = unit_seconds(unit) > 0 || g_str_equal(unit, UNIT_BYTES);
    return has_scale && value != 0 ? without_last_zero(number_in_column(value, unit))
                                   : number_short(value);
}

static double tick_length(const Style *style)
{
    return style_snap(style, 0.25 * style->font_size);
}

double axis_height(const Style *style)
{
    return style->hairline + tick_length(style) + style->line;
}

typedef struct {
    Drawing *drawing;
    const Style *style;
    Box box;
    bool is_above;
} Axis;

/* The box of a tick's number, which is kept inside the ends of the axis. */
static Box number_box(const Axis *axis, double x, const char *text)
{
    const double width = text_width(axis->style, text, FACE_REGULAR);
    const double left =
        fmax(fmin(x - width / 2, axis->box.x + axis->box.width - width), axis->box.x);
    const double top =
        axis->box.y + (axis->is_above ? 0 : axis_height(axis->style) - axis->style->line);
    return (Box){left, top, width, axis->style->line};
}

static void draw_tick(const Axis *axis, double x, const char *text)
{
    const Style *style = axis->style;
    const double half = style->hairline / 2;
    const double top = axis->box.y + (axis->is_above ? style->line : style->hairline);
    draw_vertical_rule(axis->drawing, style,
                       CLAMP(x, axis->box.x + half, axis->box.x + axis->box.width - half), top,
                       top + tick_length(style), style->theme->muted);
    const Box number = number_box(axis, x, text);
    draw_text(axis->drawing, style, (Point){number.x, number.y + number.height / 2},
              (Pen){.color = style->theme->muted}, text);
}

/* A share that ends between round numbers is named too, since it says how much is shown. */
static double draw_odd_end(const Axis *axis, double span, double step)
{
    const double right = axis->box.x + axis->box.width;
    if (fabs(remainder(span, step)) < span * 1e-6)
        return INFINITY;
    const NumberText text = number_percent(span);
    draw_tick(axis, right, text.text);
    return number_box(axis, right, text.text).x - axis->style->font_size;
}

void draw_axis(Drawing *drawing, const Style *style, Box box, double span, const char *unit,
               bool is_above)
{
    const Axis axis = {drawing, style, box, is_above};
    const double rule = box.y + (is_above ? axis_height(style) - style->hairline : 0);
    drawing_add_rect(drawing, (Box){box.x, rule, box.width, style->hairline}, style->theme->muted);

    const bool is_share = g_str_equal(unit, UNIT_PERCENT);
    const double step = axis_step(
        span, unit, fmin(box.width / (5 * style->font_size), is_share && span > 80 ? 4.2 : 7));
    const double room = is_share ? draw_odd_end(&axis, span, step) : (double)INFINITY;
    double taken = -INFINITY;
    for (int i = 0; i * step <= span * (1 + 1e-6); i++) {
        const double x = box.x + box.width * fmin(i * step / span, 1);
        const NumberText text = axis_label(i * step, unit);
        const Box number = number_box(&axis, x, text.text);
        if (number.x >= taken && number.x + number.width <= room) {
            draw_tick(&axis, x, text.text);
            taken = number.x + number.width + style->font_size / 2;
        }
    }
}
