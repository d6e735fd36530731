#include "layout/graph/diagram.h"

#include <math.h>

void diagram_free(Diagram *diagram)
{
    g_free(diagram->next_in_box);
    g_free(diagram->spots);
    g_free(diagram->arrows);
    g_free(diagram->ranks);
    g_free(diagram->order);
    g_free(diagram->legs);
    g_free(diagram);
}

double diagram_height(const Diagram *diagram)
{
    double height = 0;
    for (size_t r = 0; r < diagram->rank_count; r++)
        height += diagram->ranks[r].height + diagram->ranks[r].gap;
    return height;
}

Box diagram_box(const Diagram *diagram, size_t box)
{
    const Spot *spot = &diagram->spots[box];
    return (Box){spot->x - spot->width / 2, diagram->ranks[spot->rank].top, spot->width,
                 spot->height};
}

double diagram_reach(const Diagram *diagram, const Spot *spot, double x)
{
    const double reach = fmax(spot->width / 2 - diagram_ems(diagram, CORNER), 0);
    return CLAMP(x, spot->x - reach, spot->x + reach);
}

double diagram_thickness(const Diagram *diagram, const GraphCall *call)
{
    return diagram_ems(diagram,
                       0.07 + 0.4 * pow(fmin(call->weight / diagram->full_weight, 1), 0.7));
}
