/* A tree that is printed a row to a frame, indented by depth, with weights that include the
 * children. */
#pragma once

#include "parsers/common/reader.h"

#include <math.h>

typedef enum {
    TREE_OF_CALLEES, /* a row's children are what it calls */
    TREE_OF_CALLERS,
} PrintedTreeKind;

typedef struct {
    size_t indent;
    SymbolId frame;
    double weight; /* with its children; NAN if the row states only `self` */
    /* NAN if it is not stated, as it never is in a tree of callers. Weight that neither this nor a
     * child accounts for goes to a child NAME_NOT_LISTED. */
    double self;
    double rounding; /* how far `weight` may be off: 0.005 for `1.20` */
} PrintedRow;

typedef struct {
    Reader *reader;
    PrintedTreeKind kind;
    GArray *open;   /* the last row and its ancestors */
    GArray *frames; /* SymbolId: theirs */
    GArray *stacks; /* StackWeight: what the closed rows have beyond their children */
    double not_listed;
} PrintedTree;

PrintedTree printed_tree_new(Reader *reader, PrintedTreeKind kind);
void printed_tree_clear(PrintedTree *printed);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PrintedTree, printed_tree_clear)

/* The row's parent is the last one with less indent. A row that outweighs what its parent has left,
 * by more than rounding explains, is noted as damage. */
void printed_tree_add_row(PrintedTree *printed, PrintedRow row);

/* The same for a row with one exact weight. */
static inline void printed_tree_add(PrintedTree *printed, size_t indent, SymbolId frame,
                                    double weight)
{
    printed_tree_add_row(printed, (PrintedRow){indent, frame, weight, .self = NAN});
}

/* After the last row, completes `stacks`. */
void printed_tree_close(PrintedTree *printed);

/* Closes the tree, adds its weights times `factor` to the profile, and notes it if much of them is
 * not listed. */
void printed_tree_finish(PrintedTree *printed, double factor);

/* The sum of `stacks`. */
double printed_tree_weight(const PrintedTree *printed);

/* Adds each StackWeight to the profile, as a sample that is otherwise `like`. */
void add_stack_weights(Reader *reader, const GArray *stacks, Sample like);
