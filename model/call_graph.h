/* The pruned call graph. */
#pragma once

#include "model/profile.h"

typedef struct CallGraph CallGraph;

void call_graph_free(CallGraph *graph);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CallGraph, call_graph_free)
