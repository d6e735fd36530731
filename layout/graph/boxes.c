#include "layout/graph/boxes.h"

#include <math.h>

/* Between two boxes, in ems. */
#define BOX_GAP 1.1

/* A call that has no arrow must be nearly all of its callee, whose figure then stands for it. */
#define NEARLY_ALL 0.9

typedef struct {
    size_t above;
    size_t below;
} Degree;

static Degree *count_degrees(const CallGraph *graph, const Ends *ends)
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

static bool points_up(const GraphCall *call, Ends ends)
{
    return ends.upper == call->callee;
}

static bool can_pile(const CallGraph *graph, const GraphCall *call, Ends ends)
{
    return !call->is_indirect && points_up(call, ends) == graph->profile->is_reversed &&
           call->weight >= NEARLY_ALL * graph->functions[call->callee].weight.total;
}

/* Returns, for each function, whether it follows another in a chain. */
static bool *chain_functions(Diagram *diagram, const Ends *ends)
{
    const CallGraph *graph = diagram->graph;
    g_autofree Degree *degrees = count_degrees(graph, ends);
    bool *is_chained = g_new0(bool, graph->function_count);
    for (size_t i = 0; i < graph->function_count; i++)
        diagram->next_in_box[i] = NO_INDEX;
    for (size_t i = 0; i < graph->call_count; i++) {
        if (degrees[ends[i].upper].below == 1 && degrees[ends[i].lower].above == 1 &&
            can_pile(graph, &graph->calls[i], ends[i])) {
            diagram->next_in_box[ends[i].upper] = ends[i].lower;
            is_chained[ends[i].lower] = true;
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

        box_of[function] = diagram->box_count - 1;
        const size_t next = diagram->next_in_box[function];
        if (row + 1 == most_rows)
            diagram->next_in_box[function] = NO_INDEX;
        function = next;
    }
}

static void add_arrows(Diagram *diagram, const Ends *ends, const size_t *box_of)
{
    for (size_t i = 0; i < diagram->graph->call_count; i++) {
        const GraphCall *call = &diagram->graph->calls[i];
        const size_t upper = box_of[ends[i].upper];
        const size_t lower = box_of[ends[i].lower];
        if (call->caller == call->callee)
            diagram->spots[upper].loop = call;
        else if (upper != lower)
            diagram->arrows[diagram->arrow_count++] =
                (Arrow){call, upper, lower, points_up(call, ends[i]),
                        .thickness = diagram_thickness(diagram, call)};
    }
}

/* Its top and bottom must be long enough for its arrows. */
static void measure_box(Diagram *diagram, size_t index)
{
    double top = 0;
    double bottom = 0;
    for (size_t i = 0; i < diagram->arrow_count; i++) {
        const Arrow *arrow = &diagram->arrows[i];
        top += arrow->lower == index ? diagram_lane(diagram, arrow->thickness) : 0;
        bottom += arrow->upper == index ? diagram_lane(diagram, arrow->thickness) : 0;
    }
    Spot *box = &diagram->spots[index];
    box->is_loose = top + bottom == 0;
    box->width = fmax(box->width, fmax(top, bottom));
    for (size_t at = box->first_function; at != NO_INDEX; at = diagram->next_in_box[at])
        box->height += box_text_height(diagram->style, &diagram->texts[at], box->width);
    box->room = box->width + diagram_ems(diagram, BOX_GAP + (box->loop ? 2 * LOOP_REACH : 0));
}

void boxes_make(Diagram *diagram, const Ends *ends, size_t most_rows)
{
    const size_t count = diagram->graph->function_count;
    diagram->next_in_box = g_new(size_t, count);
    diagram->spots = g_new(Spot, count);
    diagram->arrows = g_new0(Arrow, diagram->graph->call_count);
    g_autofree bool *is_chained = chain_functions(diagram, ends);
    g_autofree size_t *box_of = g_new0(size_t, count);
    for (size_t function = 0; function < count; function++) {
        if (!is_chained[function])
            box_chain(diagram, function, most_rows, box_of);
    }
    diagram->spot_count = diagram->box_count;
    add_arrows(diagram, ends, box_of);
    for (size_t box = 0; box < diagram->box_count; box++)
        measure_box(diagram, box);
}
