/* A tree that is printed a row to a frame, parents first, with weights that include the children.
 */
#pragma once

#include "parsers/common/reader.h"

typedef enum {
    OUTLINE_OF_CALLEES, /* a row's children are what it calls */
    OUTLINE_OF_CALLERS,
} OutlineKind;

typedef struct {
    Reader *reader;
    OutlineKind kind;
    GArray *open;   /* the last row and its ancestors */
    GArray *frames; /* SymbolId: theirs */
    GArray *stacks; /* StackWeight: what the closed rows have beyond their children */
} Outline;

Outline outline_new(Reader *reader, OutlineKind kind);
void outline_clear(Outline *outline);

/* The row's parent is the last one with less indent. A row that outweighs what its parent has left
 * is noted as damage. */
void outline_add(Outline *outline, size_t indent, SymbolId frame, double weight);

/* After the last row, completes `stacks`. */
void outline_close(Outline *outline);

/* Adds each StackWeight to the profile, as a sample that is otherwise `like`. */
void add_stack_weights(Reader *reader, const GArray *stacks, Sample like);
