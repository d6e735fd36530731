/* A tree that is printed a row to a frame, parents first, with weights that include the children.
 */
#pragma once

#include "parsers/common/reader.h"

typedef enum {
    TREE_OF_CALLEES, /* a row's children are what it calls */
    TREE_OF_CALLERS,
} PrintedTreeKind;

typedef struct {
    Reader *reader;
    PrintedTreeKind kind;
    GArray *open;   /* the last row and its ancestors */
    GArray *frames; /* SymbolId: theirs */
    GArray *stacks; /* StackWeight: what the closed rows have beyond their children */
} PrintedTree;

PrintedTree printed_tree_new(Reader *reader, PrintedTreeKind kind);
void printed_tree_clear(PrintedTree *printed);

/* The row's parent is the last one with less indent. A row that outweighs what its parent has left
 * is noted as damage. */
void printed_tree_add(PrintedTree *printed, size_t indent, SymbolId frame, double weight);

/* After the last row, completes `stacks`. */
void printed_tree_close(PrintedTree *printed);

/* Adds each StackWeight to the profile, as a sample that is otherwise `like`. */
void add_stack_weights(Reader *reader, const GArray *stacks, Sample like);
