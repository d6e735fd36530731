/* The lines of the tools that print where each thread is. All take a line with no indent, and what
 * they give borrows from it. */
#pragma once

#include "model/symbols.h"

typedef enum {
    DIALECT_NONE,
    DIALECT_JAVA,   /* jstack, jcmd, and the JVM on SIGQUIT */
    DIALECT_NATIVE, /* gdb, pstack, eu-stack and coredumpctl */
    DIALECT_GO,
    DIALECT_PYTHON, /* py-spy */
} DumpDialect;

/* DIALECT_NONE unless the line starts a thread's stack. `name` is empty if it has only a number. */
DumpDialect parse_thread_heading(Span line, Span *name);

/* The number of a native frame, as in `#12 …`. */
bool parse_frame_number(Span line, double *number);

/* A frame of Go, and a native one that takes several lines, has them joined by spaces. */
bool parse_dump_frame(DumpDialect dialect, Span text, Frame *frame);

/* Whether the tools print this beside the frames: locks, states, banners and gdb's messages. */
bool is_dump_remark(Span line);

/* Takes `file:12` or `file:12:5`, and leaves the file. */
bool take_source_position(Span *place, uint32_t *line);
