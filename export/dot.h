/* The call graph for Graphviz. */
#pragma once

#include "analysis/graph/call_graph.h"

/* Appends a digraph with the functions, calls and figures of `graph` to `out`. */
void export_dot(const CallGraph *graph, const char *title, GString *out);
