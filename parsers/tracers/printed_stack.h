/* What bpftrace, BCC and DTrace share: a stack printed a frame to a line, leaf first, which may be
 * a kernel stack and a user stack in either order.
 *
 * Only a value at its end shows that lines were a stack, and only its outer frames that it is the
 * kernel's. So nothing enters the profile, and no line counts as used, until it is added. */
#pragma once

#include "parsers/common/reader.h"

typedef struct {
    Reader *reader;
    Symbols *printed;    /* frames as they were pushed */
    GArray *frame_infos; /* for each of them */
    size_t indent;       /* of the last frame's line */

    GArray *frames;     /* SymbolId, of `printed` */
    size_t kernel_end;  /* the frames before this one are the kernel's */
    size_t parts;       /* how many runs of frames there are */
    size_t second_part; /* where the second begins */
    bool is_between_parts;
    bool is_data; /* for a format to set, where its start shows it: its lines need no judging */
    size_t wrapped_line; /* one that seems to be a piece of a frame, or 0 */
    LineCount held;      /* its lines, as they count if it is never added */
} PrintedStack;

PrintedStack printed_stack_new(Reader *reader);
void printed_stack_clear(PrintedStack *stack);

/* Takes the current line as part of the stack. */
void printed_stack_hold_line(PrintedStack *stack);

/* Pushes the frame on the current line, and holds that line. */
void printed_stack_push(PrintedStack *stack, Frame frame, size_t indent);

/* A number alone on the current line is no value but the end of a wrapped name, if the column
 * by which it is aligned is further left than the frames. */
void printed_stack_check_value(PrintedStack *stack, size_t column);

void printed_stack_push_command(PrintedStack *stack, Span name);

/* Makes the frame that was pushed last a command. */
void printed_stack_end_in_command(PrintedStack *stack);

static inline void printed_stack_end_part(PrintedStack *stack)
{
    stack->is_between_parts = true;
}

/* Marks the frames so far as the kernel's. */
static inline void printed_stack_mark_kernel(PrintedStack *stack)
{
    stack->kernel_end = stack->frames->len;
}

/* For when all frames are in: puts a kernel stack on the leaf's side of a user stack, and marks the
 * frames from the leaf to the outermost one that is known to be the kernel's. */
void printed_stack_find_kernel(PrintedStack *stack);

/* Each of these three ends the stack, and leaves an empty one. */

/* Adds it to the profile and returns its node. The current line counts as used. */
NodeId printed_stack_add(PrintedStack *stack, double weight);

/* It was data, but of another metric or with a warning of its own. */
void printed_stack_discard(PrintedStack *stack);

/* It has no value. With `was_data` that is a warning; else its lines count as unclaimed. */
void printed_stack_abandon(PrintedStack *stack, bool was_data);

/* A sentence, a title, or a mark such as `[...]`. */
bool is_tracer_remark(Span text);

/* One of DTrace's messages, or its `CPU ID FUNCTION:NAME` or the probe that fired under that. */
bool is_dtrace_remark(Span text);

/* Replaces `joined` with the words of `text`, one space apart: DTrace pads several keys apart. */
GString *join_words(GString *joined, Span text);

/* `10:20:30`, which the tools print before each interval's results. */
bool is_time_of_day(Span text);
