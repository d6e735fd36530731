#include "model/call_graph.h"

void call_graph_free(CallGraph *graph)
{
    g_free(graph);
}
