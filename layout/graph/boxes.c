#include "layout/graph/boxes.h"

#include <math.h>

/* Between two boxes, in ems. */
#define BOX_GAP 1.1

/* Rows of a pile have no arrow between them, so a reader takes the callee's number for that of the
 * call. It is piled only if the call is this much of its total. */
#define NEARLY_ALL 0.9

EdgeEnds *cycles_break(const CallGraph *graph)
{
    const size_t count = graph->function_count;
    EdgeEnds *all_ends = g_new(EdgeEnds, graph->call_count + 1);
    /* Row by row: whether a function is, or stands over, another. */
    g_autofree bool *leads_to = g_new0(bool, count *count);
    for (size_t function = 0; function < count; function++)
        leads_to[function * count + function] = true;
    for (size_t i = 0; i < graph->call_count; i++) {
        const GraphCall *call = &graph->calls[i];
        const bool points_up = graph->profile->is_reversed
                                   ? !leads_to[call->caller * count + call->callee]
                                   : leads_to[call->callee * count + call->caller];
        const EdgeEnds ends = points_up ? (EdgeEnds){call->callee, call->caller}
                                        : (EdgeEnds){call->caller, call->callee};
        all_ends[i] = ends;
        for (size_t above = 0; above < count; above++) {
            if (!leads_to[above * count + ends.upper])
                continue;
            for (size_t below = 0; below < count; below++)
                leads_to[above * count + below] |= leads_to[ends.lower * count + below];
        }
    }
    return all_ends;
}

typedef struct {
    size_t above;
    size_t below;
} Degree;

static Degree *count_degrees(const CallGraph *graph, const EdgeEnds *ends)
{
    Degree *degrees = g_new0(Degree, graph->function_count);
    for (size_t i = 0; i < graph->call_count; i++) {
        /* A loop needs a box to itself, so it counts as a fork and a join. */
        const size_t count = ends[i].upper == ends[i].lower ? 2 : 1;
        degrees[ends[i].upper].below += count;
        degrees[ends[i].lower].above += count;
    }
    return degrees;
}

static bool points_up(const GraphCall *call, EdgeEnds ends)
{
    return ends.upper == call->callee;
}

/* The cause of a change stands out only in a box of its own. */
static bool can_pile(const CallGraph *graph, const GraphCall *call, EdgeEnds ends)
{
    return !call->is_indirect && !graph->functions[call->caller].is_cause &&
           !graph->functions[call->callee].is_cause &&
           points_up(call, ends) == graph->profile->is_reversed &&
           call->weight >= NEARLY_ALL * graph->functions[call->callee].weight.total;
}

/* Returns, for each function, whether it follows another in a chain. */
static bool *chain_functions(GraphLayout *layout, const EdgeEnds *ends)
{
    const CallGraph *graph = layout->graph;
    g_autofree Degree *degrees = count_degrees(graph, ends);
    bool *is_chained = g_new0(bool, graph->function_count);
    for (size_t i = 0; i < graph->function_count; i++)
        layout->next_in_box[i] = NO_INDEX;
    for (size_t i = 0; i < graph->call_count; i++) {
        if (degrees[ends[i].upper].below == 1 && degrees[ends[i].lower].above == 1 &&
            can_pile(graph, &graph->calls[i], ends[i])) {
            layout->next_in_box[ends[i].upper] = ends[i].lower;
            is_chained[ends[i].lower] = true;
        }
    }
    return is_chained;
}

/* Makes boxes of the chain that starts with `function`, and notes each function's in `box_of`. */
static void box_chain(GraphLayout *layout, size_t function, size_t max_rows, size_t *box_of)
{
    for (size_t row = 0; function != NO_INDEX; row = (row + 1) % max_rows) {
        if (row == 0)
            layout->nodes[layout->box_count++] = (GraphNode){.first_function = function};
        GraphNode *box = &layout->nodes[layout->box_count - 1];
        box->width = fmax(box->width, layout->texts[function].width);

        box_of[function] = layout->box_count - 1;
        const size_t next = layout->next_in_box[function];
        if (row + 1 == max_rows)
            layout->next_in_box[function] = NO_INDEX;
        function = next;
    }
}

static void add_edges(GraphLayout *layout, const EdgeEnds *ends, const size_t *box_of)
{
    for (size_t i = 0; i < layout->graph->call_count; i++) {
        const GraphCall *call = &layout->graph->calls[i];
        const size_t upper = box_of[ends[i].upper];
        const size_t lower = box_of[ends[i].lower];
        if (call->caller == call->callee)
            layout->nodes[upper].loop = call;
        else if (upper != lower)
            layout->edges[layout->edge_count++] =
                (GraphEdge){call, upper, lower, points_up(call, ends[i]),
                            .thickness = layout_thickness(layout, call)};
    }
}

/* Its top and bottom must be long enough for its edges. */
static void measure_box(GraphLayout *layout, size_t index)
{
    double top = 0;
    double bottom = 0;
    for (size_t i = 0; i < layout->edge_count; i++) {
        const GraphEdge *edge = &layout->edges[i];
        top += edge->lower == index ? layout_edge_room(layout, edge->thickness) : 0;
        bottom += edge->upper == index ? layout_edge_room(layout, edge->thickness) : 0;
    }
    GraphNode *box = &layout->nodes[index];
    box->is_unconnected = top + bottom == 0;
    box->width = fmax(box->width, fmax(top, bottom));
    for (size_t at = box->first_function; at != NO_INDEX; at = layout->next_in_box[at])
        box->height += box_text_height(layout->style, &layout->texts[at], box->width);
    box->room = box->width + layout_ems(layout, BOX_GAP + (box->loop ? 2 * LOOP_REACH : 0));
}

void boxes_make(GraphLayout *layout, const EdgeEnds *ends, size_t max_rows)
{
    const size_t count = layout->graph->function_count;
    layout->next_in_box = g_new(size_t, count);
    layout->nodes = g_new(GraphNode, count);
    layout->edges = g_new0(GraphEdge, layout->graph->call_count);
    g_autofree bool *is_chained = chain_functions(layout, ends);
    g_autofree size_t *box_of = g_new0(size_t, count);
    for (size_t function = 0; function < count; function++) {
        if (!is_chained[function])
            box_chain(layout, function, max_rows, box_of);
    }
    layout->node_count = layout->box_count;
    add_edges(layout, ends, box_of);
    for (size_t box = 0; box < layout->box_count; box++)
        measure_box(layout, box);
}
