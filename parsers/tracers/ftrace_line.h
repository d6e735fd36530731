/* The lines of the kernel's `trace` file and of `trace-cmd report` that any tracer can print. */
#pragma once

#include "parsers/common/reader.h"
#include "parsers/scheduler/thread_event.h"

enum { FTRACE_MAX_CPUS = 8192 }; /* the kernel's own limit */

typedef struct {
    Span command;
    uint32_t pid;
    uint32_t cpu;
    double seconds;      /* NAN where the clock is a counter */
    WakeContext context; /* from the flags, which may be left out */
    uint32_t head_bytes; /* of the line, before the time and the blanks that pad it */
    Span rest;
} FtraceRecord;

/* `comm-pid [(tgid)] [cpu] [flags] time: rest`, or the latency format's `comm-pid 3d..1 12us: `. */
bool ftrace_parse_record(Span line, FtraceRecord *record);

/* Sets the time and the rest from what follows a record's head. */
bool ftrace_parse_after_head(Span text, FtraceRecord *record);

/* What follows the time in a record. */
typedef enum {
    BODY_UNREADABLE,
    BODY_EVENT,         /* sched_switch: ... */
    BODY_SYSCALL_ENTER, /* sys_read(fd: 3) */
    BODY_SYSCALL_EXIT,  /* sys_read -> 0x1 */
    BODY_FUNCTION,      /* vfs_read <-ksys_read */
    BODY_BARE_NAME,     /* a function without its caller, or a line that is cut */
    BODY_KERNEL_STACK,
    BODY_USER_STACK,
} FtraceBodyKind;

typedef struct {
    FtraceBodyKind kind;
    Span text; /* an event's name; else what begins with the function or first frame */
} FtraceBody;

FtraceBody ftrace_parse_body(Span text);

/* The name of a function or an event that `text` starts with. */
Span ftrace_leading_name(Span text);

/* `name+0x1c/0x40 [module] ...` as a kernel function. */
Frame ftrace_function(Span text);

typedef struct {
    double count;
    bool has_uncounted;
} FtraceLosses;

/* Whether a line is a comment, part of trace-cmd's header, or tells of dropped or overwritten
 * events, which it adds to `losses`. */
bool ftrace_read_header(FtraceLosses *losses, Span line);
void ftrace_note_losses(const FtraceLosses *losses, Profile *profile);
