#include "layout/common/scale.h"

#include <math.h>

/* In ems: the least distance from one number to the next, and from one grid line to the next. */
#define NUMBER_PITCH 3.6
#define UPRIGHT_NUMBER_PITCH 2.2
#define GRID_PITCH 0.8

#define TOLERANCE 1e-9

/* In lengths of a scale: nothing is placed further beyond it. */
#define FAR_AWAY 1e4

typedef struct {
    double from;
    double to;
} Range;

/* Powers of ten would be 9.77 KiB and 977 KiB. */
static double log_base(const char *unit)
{
    return g_str_equal(unit, UNIT_BYTES) ? 32 : 10;
}

Scale scale_logarithmic(double min, double max, const char *unit)
{
    const double base = log_base(unit);
    const double low = pow(base, floor(log(fmax(min, 1e-300)) / log(base) + TOLERANCE));
    return (Scale){low, fmax(max, low * base), unit, .is_log = true};
}

/* Places 0, 1, 2, 3 and 4 are 1, 2, 5, 10 and 20; place −1 is 0.5. */
static double one_two_five(double place)
{
    static const double factors[] = {1, 2, 5};
    const double power = floor(place / 3);
    return factors[(int)(place - 3 * power)] * pow(10, power);
}

/* The place of the last of those that is at most `value`. */
static double one_two_five_place(double value)
{
    const double power = floor(log10(value) + TOLERANCE);
    const double factor = value / pow(10, power) * (1 + TOLERANCE);
    return 3 * power + (factor >= 2) + (factor >= 5);
}

Scale scale_logarithmic_around(double min, double max, const char *unit)
{
    if (log_base(unit) != 10)
        return scale_logarithmic(min, max, unit);
    const double first = one_two_five_place(fmax(min, 1e-300));
    const double last = one_two_five_place(CLAMP(max, 1e-300, 1e300) * (1 - 1e-6)) + 1;
    return (Scale){one_two_five(first), one_two_five(fmax(last, first + 1)), unit, .is_log = true};
}

/* The function of a value in which the scale is linear: its logarithm, or on a tail that of the
 * part above it. */
static double stretched(const Scale *scale, double value)
{
    if (scale->is_tail)
        return -log1p(-value / 100);
    return scale->is_log ? log(value) : value;
}

static double part_of(const Scale *scale, double value)
{
    const double low = stretched(scale, scale->low);
    return (stretched(scale, value) - low) / (stretched(scale, scale->high) - low);
}

double scale_value_at(const Scale *scale, double part)
{
    const double low = stretched(scale, scale->low);
    const double at = low + part * (stretched(scale, scale->high) - low);
    if (scale->is_tail)
        return -100 * expm1(-at);
    return scale->is_log ? exp(at) : at;
}

/* From the start. */
static double distance(const Scale *scale, double value)
{
    return scale->length * fmin(fmax(part_of(scale, value), 0), 1);
}

static double position_at(const Scale *scale, double from_start)
{
    return scale->start + (scale->is_upright ? -from_start : from_start);
}

double scale_position(const Scale *scale, double value)
{
    return position_at(scale, distance(scale, value));
}

double scale_extrapolate(const Scale *scale, double value)
{
    return position_at(scale,
                       scale->length * fmin(fmax(part_of(scale, value), -FAR_AWAY), FAR_AWAY));
}

bool scale_contains(const Scale *scale, double value)
{
    return value >= scale->low - fabs(scale->low) * TOLERANCE &&
           value <= scale->high + fabs(scale->high) * TOLERANCE;
}

double scale_round_step(double span, const char *unit, double max_steps)
{
    static const double round_steps[] = {1, 2, 2.5, 5};
    const double min = fmax(span, 1e-200) / fmax(max_steps, 1) * (1 - TOLERANCE);
    if (g_str_equal(unit, UNIT_BYTES) && min > 512)
        return exp2(ceil(log2(min)));
    const double power = pow(10, floor(log10(min)));
    for (size_t i = 0; i < G_N_ELEMENTS(round_steps); i++) {
        const bool splits_a_count = power == 1 && round_steps[i] == 2.5;
        if (round_steps[i] * power >= min && !splits_a_count)
            return round_steps[i] * power;
    }
    return 10 * power;
}

static double number_pitch(const Scale *scale, const Style *style)
{
    return (scale->is_upright ? UPRIGHT_NUMBER_PITCH : NUMBER_PITCH) * style->font_size;
}

/* A scale that runs to about 100% gets steps of 25%, and any other 3 to 8 steps. */
static double linear_step(const Scale *scale, const Style *style)
{
    const double span = scale->high - scale->low;
    const bool is_nearly_all = g_str_equal(scale->unit, UNIT_PERCENT) && span > 80 && span < 105;
    const double max_steps = CLAMP(scale->length / number_pitch(scale, style), 3, 8);
    const double step =
        scale_round_step(span, scale->unit, fmin(max_steps, is_nearly_all ? 4.2 : 8));
    return fmax(step, scale->is_whole ? 1 : 0);
}

void scale_round_near(Scale *scale, const Style *style)
{
    const double step = linear_step(scale, style);
    const double reach = 0.08 * (scale->high - scale->low);
    const double low = floor(scale->low / step + TOLERANCE) * step;
    const double high = ceil(scale->high / step - TOLERANCE) * step;
    Scale rounded = *scale;
    rounded.low = scale->low - low <= reach ? low : scale->low;
    rounded.high = high - scale->high <= reach && isfinite(high) ? high : scale->high;
    if (linear_step(&rounded, style) == step)
        *scale = rounded;
}

/* Returns false, and adds nothing, past the end. */
static bool add_tick(Ticks *ticks, const Scale *scale, double value, bool has_number)
{
    if (ticks->count == MAX_TICKS || !(value <= scale->high + fabs(scale->high) * TOLERANCE))
        return false;
    Tick *tick = &ticks->items[ticks->count++];
    *tick = (Tick){.value = value};
    const char *sign = value < 0 ? "−" : value > 0 && scale->is_signed ? "+" : "";
    /* A change of thousands of percent is better said as a multiple. */
    const bool is_multiple =
        scale->is_signed && g_str_equal(scale->unit, UNIT_PERCENT) && scale->high > 400;
    if (has_number && is_multiple && value != 0)
        tick->label = number_printf("%s%s×", sign, number_grouped(fabs(value) / 100).text);
    else if (has_number)
        tick->label = number_printf("%s%s", sign,
                                    number_tick(fabs(value), is_multiple ? "" : scale->unit).text);
    return true;
}

static void add_linear_ticks(Ticks *ticks, const Scale *scale, const Style *style)
{
    const double step = linear_step(scale, style);
    /* An axis that starts at 2.0001 s, with the first sample, still gets its tick at 2 s. */
    const double unseen = (scale->high - scale->low) * style->hairline / fmax(scale->length, 1);
    const double first = ceil((scale->low - (scale->low > 0 ? unseen : 0)) / step - TOLERANCE);
    while (add_tick(ticks, scale, (first + (double)ticks->count) * step, true))
        continue;
}

/* Every power, or every few; on a scale of few powers, 1, 2, 5, 10, 20 and so on. */
static void add_log_ticks(Ticks *ticks, const Scale *scale, const Style *style)
{
    const double base = log_base(scale->unit);
    const double first = ceil(log(scale->low) / log(base) - 1e-6);
    const double powers = (log(scale->high) - log(scale->low)) / log(base);
    const double pitch = fmax(scale->length, 1) / powers;
    const bool has_two_powers = scale_contains(scale, pow(base, first + 1));
    if (base == 10 &&
        (!has_two_powers || (powers <= 3 && pitch * log10(2) >= number_pitch(scale, style)))) {
        const double place = one_two_five_place(scale->low * (1 - 1e-6)) + 1;
        while (add_tick(ticks, scale, one_two_five(place + (double)ticks->count), true))
            continue;
        return;
    }
    const double step = ceil(fmax(GRID_PITCH * style->font_size / pitch, powers / (MAX_TICKS - 1)));
    const size_t stride = (size_t)ceil(number_pitch(scale, style) / (pitch * step));
    while (add_tick(ticks, scale, pow(base, first + (double)ticks->count * step),
                    ticks->count % stride == 0))
        continue;
}

/* The median is worth more than the zero, and there may be no room for both. */
static void add_tail_ticks(Ticks *ticks, const Scale *scale, const Style *style)
{
    add_tick(ticks, scale, 0, distance(scale, 50) >= style->line);
    add_tick(ticks, scale, 50, true);
    for (int nines = 1; nines < 8 && add_tick(ticks, scale, 100 - 100 / pow(10, nines), true);)
        nines++;
}

static Ticks ticks_of(const Scale *scale, const Style *style)
{
    Ticks ticks = {.count = 0};
    if (scale->ticks)
        ticks = *scale->ticks;
    else if (scale->is_tail)
        add_tail_ticks(&ticks, scale, style);
    else
        (scale->is_log ? add_log_ticks : add_linear_ticks)(&ticks, scale, style);
    const bool ends_round = ticks.count > 0 && ticks.items[ticks.count - 1].value >=
                                                   scale->high - fabs(scale->high) * 1e-6;
    if (scale->labels_end && !ends_round) {
        const bool is_rounded =
            g_str_equal(scale->unit, UNIT_PERCENT) && fabs(remainder(scale->high, 0.5)) > 1e-6;
        ticks.items[ticks.count++] =
            (Tick){scale->high, is_rounded ? number_percent(scale->high)
                                           : number_tick(scale->high, scale->unit)};
    }
    if (scale->noun && ticks.count > 0) {
        NumberText *last = &ticks.items[ticks.count - 1].label;
        *last = number_printf("%s %s", last->text, scale->noun);
    }
    return ticks;
}

/* A hairline across the scale, which stays within its ends. */
static void draw_across(const Scale *scale, Drawing *drawing, const Style *style, double value,
                        Range reach, Color color)
{
    const double half = style->hairline / 2;
    const double at =
        position_at(scale, fmax(fmin(distance(scale, value), scale->length - half), half));
    const double from = fmin(reach.from, reach.to);
    const double to = fmax(reach.from, reach.to);
    if (scale->is_upright)
        draw_horizontal_rule(drawing, style, from, to, at, color);
    else
        draw_vertical_rule(drawing, style, at, from, to, color);
}

/* The same along the scale. */
static void draw_along(const Scale *scale, Drawing *drawing, const Style *style, double at,
                       Range values, Color color)
{
    const double from = scale_position(scale, values.from);
    const double to = scale_position(scale, values.to);
    if (scale->is_upright)
        draw_vertical_rule(drawing, style, at, to, from, color);
    else
        draw_horizontal_rule(drawing, style, from, to, at, color);
}

void scale_draw_grid(const Scale *scale, Drawing *drawing, const Style *style, double from,
                     double to)
{
    const Ticks ticks = ticks_of(scale, style);
    for (size_t i = 0; i < ticks.count; i++) {
        const double value = ticks.items[i].value;
        draw_across(scale, drawing, style, value, (Range){from, to},
                    value == 0 ? style->theme->rule : style->theme->grid);
    }
}

/* What a number takes up, in distances from the start. */
static Range number_range(const Scale *scale, const Style *style, const Tick *tick)
{
    const double size = scale->is_upright ? 1.2 * style->font_size
                                          : text_width(style, tick->label.text, FACE_REGULAR);
    const double centered = distance(scale, tick->value) - size / 2;
    const double from =
        fmax(fmin(centered, scale->length + scale->overhang - size), -scale->overhang);
    return (Range){from, from + size};
}

static bool collide(const Scale *scale, const Style *style, const Tick *a, const Tick *b)
{
    const double gap = scale->is_upright ? 0 : style->font_size / 2;
    return number_range(scale, style, a).to + gap > number_range(scale, style, b).from;
}

/* Takes the number from each tick that has no room. Of two that collide the earlier stays, but a
 * last one such as "83.4%" or "2 CPUs" always does. */
static Ticks fitted_ticks(const Scale *scale, const Style *style)
{
    Ticks ticks = ticks_of(scale, style);
    const Tick *previous = NULL;
    for (size_t i = 0; i < ticks.count; i++) {
        Tick *tick = &ticks.items[i];
        const Tick *last = &ticks.items[ticks.count - 1];
        const bool yields = (scale->labels_end || scale->noun) && tick != last;
        if (number_range(scale, style, tick).to > scale->length + scale->overhang + 0.01 ||
            (previous && collide(scale, style, previous, tick)) ||
            (yields && collide(scale, style, tick, last)))
            tick->label.text[0] = '\0';
        previous = *tick->label.text ? tick : previous;
    }
    return ticks;
}

static void draw_number(const Scale *scale, Drawing *drawing, const Style *style, const Tick *tick,
                        double at, Align align)
{
    const Range range = number_range(scale, style, tick);
    const double middle = position_at(scale, (range.from + range.to) / 2);
    draw_text(drawing, style, scale->is_upright ? (Point){at, middle} : (Point){middle, at},
              (Pen){style->theme->muted, .align = scale->is_upright ? align : ALIGN_CENTER},
              tick->label.text);
}

void scale_draw_numbers(const Scale *scale, Drawing *drawing, const Style *style, double at)
{
    const Ticks ticks = fitted_ticks(scale, style);
    for (size_t i = 0; i < ticks.count; i++) {
        if (*ticks.items[i].label.text)
            draw_number(scale, drawing, style, &ticks.items[i], at, ALIGN_RIGHT);
    }
}

/* With the rule that it stands on. */
static double tick_length(const Style *style)
{
    return style->hairline + style_snap(style, 0.25 * style->font_size);
}

double scale_axis_height(const Style *style)
{
    return tick_length(style) + style->line;
}

double scale_axis_width(const Scale *upright, const Style *style)
{
    const Ticks ticks = ticks_of(upright, style);
    double widest = 0;
    for (size_t i = 0; i < ticks.count; i++)
        widest = fmax(widest, text_width(style, ticks.items[i].label.text, FACE_REGULAR));
    return 2 * tick_length(style) + widest;
}

void scale_draw_axis(const Scale *scale, Drawing *drawing, const Style *style, double at,
                     AxisSide side)
{
    const Color color = style->theme->muted;
    const double outwards = side == AXIS_AFTER ? 1 : -1;
    const double tick_end = at + outwards * tick_length(style);
    const double gap = scale->is_upright ? tick_length(style) : style->line / 2;
    draw_along(scale, drawing, style, at + outwards * style->hairline / 2,
               (Range){scale->low, scale->high}, color);
    const Ticks ticks = fitted_ticks(scale, style);
    for (const Tick *tick = ticks.items; tick < ticks.items + ticks.count; tick++) {
        if (*tick->label.text || scale->ticks)
            draw_across(scale, drawing, style, tick->value, (Range){at, tick_end}, color);
        if (*tick->label.text)
            draw_number(scale, drawing, style, tick, tick_end + outwards * gap,
                        side == AXIS_AFTER ? ALIGN_LEFT : ALIGN_RIGHT);
    }
}

void scale_draw_interval(const Scale *scale, Drawing *drawing, const Style *style, double at,
                         double low, double high)
{
    scale_draw_whisker(scale, drawing, style, at, low, high, style->theme->ink);
}

/* An end beyond the scale has no cap, so the line is seen to run on. */
void scale_draw_whisker(const Scale *scale, Drawing *drawing, const Style *style, double at,
                        double low, double high, Color color)
{
    if (!(low <= high))
        return;
    const Range cap = {at - 0.2 * style->font_size, at + 0.2 * style->font_size};
    draw_along(scale, drawing, style, at, (Range){low, high}, color);
    if (scale_contains(scale, low))
        draw_across(scale, drawing, style, low, cap, color);
    if (scale_contains(scale, high))
        draw_across(scale, drawing, style, high, cap, color);
}
