#include "layout/timeline/lane_picture.h"

#include "layout/timeline/state_lanes.h"

#include <math.h>

/* In ems. */
#define PITCH 1.65
#define STATE_PITCH 1.85
#define NAME_GAP 0.4
#define MAX_NAME_WIDTH 14

/* Parts of the pitch. */
#define HEIGHT 0.76
#define STATE_HEIGHT 0.55
#define PATH_GAP 0.06
#define PATH_HEIGHT 0.15

static const Rate PLAIN_RATE = {.factor = 1, .unit = ""};

LaneLook lane_look(const ChartRequest *request, bool has_states, const Palette *categories)
{
    const Style *style = request->style;
    return (LaneLook){request, has_states, has_states ? state_palette(request) : *categories,
                      .pitch =
                          style_snap(style, (has_states ? STATE_PITCH : PITCH) * style->font_size)};
}

double lanes_height(const LaneLook *look, const GArray *lanes)
{
    const double gap = (look->has_states ? 0.9 : 0.5) * look->request->style->font_size;
    return lanes->len > 0 ? gap + lanes->len * look->pitch : 0;
}

static const char *lane_label(const ChartRequest *request, const Lane *lane)
{
    const double width = fmin(0.26 * request->width, MAX_NAME_WIDTH * request->style->font_size);
    const char *label = label_text(request->labeler, lane->name, FACE_REGULAR, width);
    return label ? label : "";
}

double lanes_name_width(const LaneLook *look, const GArray *lanes)
{
    const Style *style = look->request->style;
    double widest = 0;
    for (guint i = 0; i < lanes->len; i++) {
        const char *label = lane_label(look->request, &g_array_index(lanes, Lane, i));
        widest = fmax(widest, text_width(style, label, FACE_REGULAR) + NAME_GAP * style->font_size);
    }
    return widest;
}

/* Under a lane, a bar as thick as the part of each step for which the path is there. */
static void draw_path_mark(Drawing *drawing, const LaneLook *look, StepAxes axes, const Lane *lane)
{
    const Palette ink = {1, .paints = {{.fill = axes.style->theme->ink}}};
    axes.parts = &ink;
    axes.omits_outline = true;
    axes.up = (Scale){0,
                      1,
                      "",
                      axes.up.start + PATH_GAP * look->pitch,
                      -PATH_HEIGHT * look->pitch,
                      .is_upright = true};
    step_area_draw(drawing, &axes, lane->path);
}

void lanes_draw(Drawing *drawing, const LaneLook *look, const GArray *lanes, Scale across,
                double bottom)
{
    const Style *style = look->request->style;
    const double height = (look->has_states ? STATE_HEIGHT : HEIGHT) * look->pitch;
    const double last_ground = bottom - (look->has_states ? look->pitch - height : 0);
    for (guint i = 0; i < lanes->len; i++) {
        const Lane *lane = &g_array_index(lanes, Lane, i);
        const double ground = style_snap(style, last_ground - (lanes->len - 1 - i) * look->pitch);
        /* A thread fills its lane while it lives, and several do when most of them live. */
        const double peak =
            look->has_states ? fmax(round(time_series_peak(lane->series)), 1) : look->peak;
        const StepAxes axes = {style,
                               &PLAIN_RATE,
                               across,
                               {0, peak, "", ground, height, .is_upright = true},
                               .parts = &look->parts,
                               .omits_outline = look->has_states};
        draw_horizontal_rule(drawing, style, across.start, across.start + across.length,
                             ground + style->hairline / 2, style->theme->grid);
        step_area_draw(drawing, &axes, lane->series);
        if (lane->path)
            draw_path_mark(drawing, look, axes, lane);
        draw_text(drawing, style,
                  (Point){across.start - NAME_GAP * style->font_size, ground - height / 2},
                  (Pen){style->theme->ink, .align = ALIGN_RIGHT}, lane_label(look->request, lane));
    }
}

void lanes_add_legend(const LaneLook *look, const GPtrArray *sides, Plot *plot)
{
    CategoryWeights sums = {0};
    bool has_path = !sides;
    for (size_t state = 0; !sides && state < look->parts.count; state++)
        sums.of[state] = 1;
    for (guint side = 0; sides && side < sides->len; side++) {
        const GArray *lanes = sides->pdata[side];
        for (guint i = 0; i < lanes->len; i++) {
            category_weights_add(&sums, &g_array_index(lanes, Lane, i).series->sum);
            has_path |= g_array_index(lanes, Lane, i).path != NULL;
        }
    }
    palette_add_legend(&look->parts, &sums, plot);
    if (has_path)
        plot_add_legend(plot, "critical path", (Paint){.fill = look->request->style->theme->ink});
}
