#include "layout/graph/cycles.h"

void cycles_break(Diagram *diagram)
{
    const size_t count = diagram->box_count;
    /* Row by row: whether a box is, or stands over, another. */
    g_autofree bool *leads_to = g_new0(bool, count *count);
    for (size_t box = 0; box < count; box++)
        leads_to[box * count + box] = true;
    for (size_t i = 0; i < diagram->arrow_count; i++) {
        Arrow *arrow = &diagram->arrows[i];
        if (leads_to[arrow->lower * count + arrow->upper]) {
            const size_t upper = arrow->lower;
            arrow->lower = arrow->upper;
            arrow->upper = upper;
            arrow->points_up = !arrow->points_up;
        }
        for (size_t above = 0; above < count; above++) {
            if (!leads_to[above * count + arrow->upper])
                continue;
            for (size_t below = 0; below < count; below++)
                leads_to[above * count + below] |= leads_to[arrow->lower * count + below];
        }
    }
}
