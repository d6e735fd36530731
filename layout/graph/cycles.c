#include "layout/graph/cycles.h"

Ends *cycles_break(const CallGraph *graph)
{
    const size_t count = graph->function_count;
    Ends *all_ends = g_new(Ends, graph->call_count + 1);
    /* Row by row: whether a function is, or stands over, another. */
    g_autofree bool *leads_to = g_new0(bool, count *count);
    for (size_t function = 0; function < count; function++)
        leads_to[function * count + function] = true;
    for (size_t i = 0; i < graph->call_count; i++) {
        const GraphCall *call = &graph->calls[i];
        const bool points_up = graph->profile->is_reversed
                                   ? !leads_to[call->caller * count + call->callee]
                                   : leads_to[call->callee * count + call->caller];
        const Ends ends =
            points_up ? (Ends){call->callee, call->caller} : (Ends){call->caller, call->callee};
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
