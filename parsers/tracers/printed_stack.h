/* What bpftrace, BCC and DTrace share: a stack printed a frame to a line, leaf first, which may be
 * a kernel stack and a user stack in either order. */
#pragma once

#include "parsers/common/reader.h"

typedef struct {
    Reader *reader;
    GArray *frames;     /* SymbolId */
    size_t parts;       /* how many runs of frames there are */
    size_t second_part; /* where the second begins */
    bool is_between_parts;
} PrintedStack;

PrintedStack printed_stack_new(Reader *reader);
void printed_stack_clear(PrintedStack *stack);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PrintedStack, printed_stack_clear)

void printed_stack_reset(PrintedStack *stack);
void printed_stack_push(PrintedStack *stack, SymbolId frame);

static inline void printed_stack_end_part(PrintedStack *stack)
{
    stack->is_between_parts = true;
}

/* Marks the frames so far as the kernel's. */
void printed_stack_mark_kernel(const PrintedStack *stack);

/* For when all frames are in: puts a kernel stack on the leaf's side of a user stack, and marks the
 * frames from the leaf to the outermost one that is known to be the kernel's. */
void printed_stack_settle(PrintedStack *stack);

/* Adds the stack to the profile, and resets it. */
void printed_stack_add(PrintedStack *stack, double weight);

/* A frame as the BPF tools print it: `name+17`, or `address name+0x11 (module)`. */
SymbolId printed_frame(Reader *reader, Span text);

/* A sentence, a title, or a mark such as `^C` or `[...]`. */
bool is_remark(Span text);

/* Removes the blanks that `*line` starts with, and returns their width. */
size_t take_indent(Span *line);

#define NOTE_CUT_STACK "A stack with no value is left out; the input may be cut."
