/* The grammar of one line of folded stacks. */
#pragma once

#include "parsers/common/scan.h"

typedef enum {
    LINE_EMPTY,  /* or a comment */
    LINE_OTHER,  /* not data */
    LINE_BROKEN, /* may have been meant as data */
    LINE_STACK,
} FoldedLine;

/* Sets `stack` and `weight` for LINE_STACK. */
FoldedLine folded_split_line(Span line, Span *stack, double *weight);

/* Whether a `;` parts frames in it. In a sentence or a line of code, a space follows each. */
bool folded_has_frames(Span stack);

/* Takes a second weight from the end of a stack. */
bool folded_take_weight(Span *stack, double *weight);

/* As take_field(), but the `;` of Rust's `[u8; 4]` parts no frames. */
bool folded_take_frame(Span *stack, Span *frame);

/* Takes `# key` in any letter case, and leaves its value. */
bool folded_take_header(Span *line, const char *key);
