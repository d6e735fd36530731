/* The call tree of a V8 profile: a list of `nodes` or, in the form from before 2016, a `head`. */
#pragma once

#include "parsers/common/id_index.h"
#include "parsers/common/reader.h"

typedef struct {
    SymbolId symbol; /* NO_SYMBOL for V8's "(root)" */
    size_t parent;   /* a record, or NO_RECORD */
    double hits;
    NodeId node; /* in the profile's tree */
} V8Node;

typedef struct {
    GArray *records; /* V8Node */
    IdIndex *ids;
} V8Nodes;

/* Fills `nodes`, which is cleared after, and enters each into the profile's tree with no weight.
 * False if the reader has failed. */
bool v8_nodes_read(V8Nodes *nodes, Reader *reader, Span profile);
void v8_nodes_clear(V8Nodes *nodes);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(V8Nodes, v8_nodes_clear)

static inline V8Node *v8_node(const V8Nodes *nodes, size_t record)
{
    return &g_array_index(nodes->records, V8Node, record);
}
