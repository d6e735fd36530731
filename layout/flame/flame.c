#include "layout/chart.h"

static void draw_flame(G_GNUC_UNUSED const ChartRequest *request, Plot *plot)
{
    plot_add_part(plot);
    plot_note(plot, "This chart is not drawn yet.");
}

const Chart flame_chart = {
    .name = "flame", .summary = "", .check = chart_check_stacks, .draw = draw_flame};
const Chart icicle_chart = {
    .name = "icicle", .summary = "", .check = chart_check_stacks, .draw = draw_flame};
