/* A line of strace's log. Arguments are never looked into: a call is known by the start of its
 * line, and its result by the end, so a string that looks like a result does no harm. */
#pragma once

#include "model/symbols.h"

typedef enum {
    STRACE_OTHER,
    STRACE_CALL,
    STRACE_RESUMED, /* the rest of a call that was unfinished */
    STRACE_EVENT,   /* a signal, or the end of a process */
} StraceLineKind;

typedef enum {
    CLOCK_NONE,
    CLOCK_OF_DAY,     /* -t and -tt */
    CLOCK_OF_EPOCH,   /* -ttt */
    CLOCK_SINCE_LAST, /* -r */
} StraceClock;

typedef struct {
    StraceLineKind kind;
    int64_t pid;  /* 0 if the line has none */
    Span command; /* with -Y */
    StraceClock clock;
    double seconds;
    Span name; /* of the call */
} StraceLine;

StraceLine parse_strace_line(Span line);

typedef enum {
    ENDING_NONE, /* other output has broken the line, and the rest of the call is still to come */
    ENDING_UNFINISHED,
    ENDING_NO_RETURN, /* as of exit() */
    ENDING_RESULT,
} StraceEndingKind;

typedef struct {
    StraceEndingKind kind;
    double microseconds; /* NAN without -T */
    bool has_failed;
} StraceEnding;

StraceEnding parse_strace_ending(Span line);

/* ` > /lib/libc.so.6(write+0x14) [0xf8340]`, as -k prints after a call. */
bool parse_strace_frame(Span line, Frame *frame);
