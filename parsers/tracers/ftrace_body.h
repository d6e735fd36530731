/* What follows the time in a record of ftrace, and the lines of its stacks. */
#pragma once

#include "parsers/common/reader.h"

typedef enum {
    BODY_UNREADABLE,
    BODY_EVENT,         /* sched_switch: ... */
    BODY_SYSCALL_ENTER, /* sys_read(fd: 3) */
    BODY_SYSCALL_EXIT,  /* sys_read -> 0x1 */
    BODY_FUNCTION,      /* vfs_read <-ksys_read */
    BODY_BARE_NAME,     /* a function without its caller, or a line that is cut */
    BODY_KERNEL_STACK,
    BODY_USER_STACK,
} BodyKind;

typedef struct {
    BodyKind kind;
    Span text; /* an event's name; else what begins with the function or first frame */
} Body;

Body ftrace_parse_body(Span text);

/* System calls get the names of their events, which is how trace-cmd prints them. */
SymbolId ftrace_event(Reader *reader, Body body);

/* `/lib/libc.so.6[+0x8a1c]`, `<00007f3a5c08a1c0>`, `??`, or trace-cmd's name or address. */
SymbolId ftrace_user_frame(Reader *reader, Span text);
