#include "layout/chart.h"

static void draw_bars(G_GNUC_UNUSED const ChartRequest *request, Plot *plot)
{
    plot_add_part(plot);
    plot_note(plot, "This chart is not drawn yet.");
}

const Chart bars_chart = {
    .name = "bars", .summary = "", .check = chart_check_stacks, .draw = draw_bars};
