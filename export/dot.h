/* The call graph for Graphviz. */
#pragma once

#include "model/call_graph.h"

void export_dot(const CallGraph *graph, const char *title, GString *out);
