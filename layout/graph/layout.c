#include "layout/graph/layout.h"

#include <math.h>

void layout_free(GraphLayout *layout)
{
    g_free(layout->next_in_box);
    g_free(layout->nodes);
    g_free(layout->edges);
    g_free(layout->ranks);
    g_free(layout->order);
    g_free(layout->segments);
    g_free(layout);
}

double layout_height(const GraphLayout *layout)
{
    double height = 0;
    for (size_t r = 0; r < layout->rank_count; r++)
        height += layout->ranks[r].height + layout->ranks[r].gap;
    return height;
}

Box layout_box(const GraphLayout *layout, size_t box)
{
    const GraphNode *node = &layout->nodes[box];
    return (Box){node->x - node->width / 2, layout->ranks[node->rank].top, node->width,
                 node->height};
}

double layout_nearest_x(const GraphLayout *layout, const GraphNode *node, double x)
{
    const double reach = fmax(node->width / 2 - layout_ems(layout, CORNER), 0);
    return CLAMP(x, node->x - reach, node->x + reach);
}

double layout_thickness(const GraphLayout *layout, const GraphCall *call)
{
    return layout_ems(layout, 0.07 + 0.4 * pow(fmin(call->weight / layout->full_weight, 1), 0.7));
}
