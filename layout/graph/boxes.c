#include "layout/graph/boxes.h"

#include <math.h>

/* Between two boxes, in ems. */
#define BOX_GAP 1.1

/* A call that has no arrow must be nearly all of its callee, whose figure then stands for it. */
#define NEARLY_ALL 0.9

typedef struct {
    size_t upper; /* functions */
    size_t lower;
} Ends;

typedef struct {
    size_t above;
    size_t below;
} Degree;

static Ends ends_of(const CallGraph *graph, const GraphCall *call)
{
    return graph->profile->is_reversed ? (Ends){call->callee, call->caller}
                                       : (Ends){call->caller, call->callee};
}

static Degree *count_degrees(const CallGraph *graph)
{
    Degree *degrees = g_new0(Degree, graph->function_count);
    for (size_t i = 0; i < graph->call_count; i++) {
        const Ends ends = ends_of(graph, &graph->calls[i]);
        /* A loop needs a box to itself, so it counts as a fork and a join. */
        degrees[ends.upper].below += ends.upper == ends.lower ? 2 : 1;
        degrees[ends.lower].above += ends.upper == ends.lower ? 2 : 1;
    }
    return degrees;
}

static bool passes_on(const CallGraph *graph, const Degree *degrees, const GraphCall *call)
{
    const Ends ends = ends_of(graph, call);
    return !call->is_indirect && degrees[ends.upper].below == 1 && degrees[ends.lower].above == 1 &&
           call->weight >= NEARLY_ALL * graph->functions[call->callee].weight.total;
}

/* Returns, for each function, whether it stands under another in a box. */
static bool *chain_functions(Diagram *diagram)
{
    const CallGraph *graph = diagram->graph;
    g_autofree Degree *degrees = count_degrees(graph);
    bool *is_chained = g_new0(bool, graph->function_count);
    for (size_t i = 0; i < graph->function_count; i++)
        diagram->next_in_box[i] = NO_INDEX;
    for (size_t i = 0; i < graph->call_count; i++) {
        const Ends ends = ends_of(graph, &graph->calls[i]);
        size_t last = ends.lower;
        while (diagram->next_in_box[last] != NO_INDEX)
            last = diagram->next_in_box[last];
        if (last != ends.upper && passes_on(graph, degrees, &graph->calls[i])) {
            diagram->next_in_box[ends.upper] = ends.lower;
            is_chained[ends.lower] = true;
        }
    }
    return is_chained;
}

/* Makes boxes of the chain that starts with `function`, and notes each function's in `box_of`. */
static void box_chain(Diagram *diagram, size_t function, size_t most_rows, size_t *box_of)
{
    for (size_t row = 0; function != NO_INDEX; row = (row + 1) % most_rows) {
        if (row == 0)
            diagram->spots[diagram->box_count++] = (Spot){.first_function = function};
        Spot *box = &diagram->spots[diagram->box_count - 1];
        box->width = fmax(box->width, diagram->texts[function].width);
        box->height += diagram->texts[function].height;
        box_of[function] = diagram->box_count - 1;
        const size_t next = diagram->next_in_box[function];
        if (row + 1 == most_rows)
            diagram->next_in_box[function] = NO_INDEX;
        function = next;
    }
}

static void add_arrows(Diagram *diagram, const size_t *box_of)
{
    const CallGraph *graph = diagram->graph;
    for (size_t i = 0; i < graph->call_count; i++) {
        const GraphCall *call = &graph->calls[i];
        const Ends ends = ends_of(graph, call);
        if (box_of[ends.upper] != box_of[ends.lower])
            diagram->arrows[diagram->arrow_count++] =
                (Arrow){call, box_of[ends.upper], box_of[ends.lower], graph->profile->is_reversed,
                        .thickness = diagram_thickness(diagram, call)};
        else if (diagram->next_in_box[ends.upper] != ends.lower)
            diagram->spots[box_of[ends.upper]].loop = call;
    }
}

void boxes_make(Diagram *diagram, size_t most_rows)
{
    const size_t count = diagram->graph->function_count;
    diagram->next_in_box = g_new(size_t, count);
    diagram->spots = g_new(Spot, count);
    diagram->arrows = g_new(Arrow, diagram->graph->call_count);
    g_autofree bool *is_chained = chain_functions(diagram);
    g_autofree size_t *box_of = g_new0(size_t, count);
    for (size_t function = 0; function < count; function++) {
        if (!is_chained[function])
            box_chain(diagram, function, most_rows, box_of);
    }
    diagram->spot_count = diagram->box_count;
    add_arrows(diagram, box_of);
}

void boxes_make_room(Diagram *diagram)
{
    for (size_t i = 0; i < diagram->box_count; i++) {
        double top = 0;
        double bottom = 0;
        for (size_t a = 0; a < diagram->arrow_count; a++) {
            const Arrow *arrow = &diagram->arrows[a];
            top += arrow->lower == i ? diagram_lane(diagram, arrow->thickness) : 0;
            bottom += arrow->upper == i ? diagram_lane(diagram, arrow->thickness) : 0;
        }
        Spot *box = &diagram->spots[i];
        box->is_loose = top + bottom == 0;
        box->width = fmax(box->width, fmax(top, bottom));
        box->room = box->width + diagram_ems(diagram, BOX_GAP + (box->loop ? 2 * LOOP_REACH : 0));
    }
}
