/* The lines of the kernel's `trace` file and of `trace-cmd report` that any tracer can print. */
#pragma once

#include "parsers/common/reader.h"

enum { FTRACE_MAX_CPUS = 8192 }; /* the kernel's own limit */

typedef struct {
    Span command;
    uint32_t pid;
    uint32_t cpu;
    double seconds; /* NAN where the clock is a counter */
    Span rest;
} FtraceRecord;

/* `comm-pid [(tgid)] [cpu] [flags] time: rest`, or the latency format's `comm-pid 3d..1 12us: `. */
bool ftrace_parse_record(Span line, FtraceRecord *record);

/* Takes a number of up to 9 digits, such as a process id. */
bool ftrace_take_id(Span *text, uint32_t *id);

/* `name+0x1c/0x40 [module] ...` as a kernel function. */
SymbolId ftrace_function(Reader *reader, Span text);

typedef struct {
    double count;
    bool has_uncounted;
} FtraceLosses;

/* Claims the current line if it is a comment, part of trace-cmd's header, or tells of dropped or
 * overwritten events, which it adds to `losses`. */
bool ftrace_read_header(Reader *reader, FtraceLosses *losses, Span line);
void ftrace_note_losses(const FtraceLosses *losses, Profile *profile);
