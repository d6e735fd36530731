/* How long system calls took, from the tracepoints of their entries and exits. */
#pragma once

#include "parsers/common/reader.h"

#define NO_CALL_NUMBER UINT32_MAX

typedef enum { WORDS_UNKNOWN, WORDS_OF_32_BITS, WORDS_OF_64_BITS } WordSize;

/* What the tracepoints `raw_syscalls:*` say. */
typedef struct {
    uint32_t number; /* or NO_CALL_NUMBER */
    WordSize words;  /* of the process, as far as the call's arguments show */
} RawCall;

/* Takes each argument of an entry. */
void raw_call_see_argument(RawCall *call, uint64_t argument);

/* From the fields `NR 75 (3, 0, 7ffc1e08, 0, 0, 0)` or `NR 75 = 0`. */
RawCall raw_call_parse(Span fields);

typedef struct {
    /* Any event's name. Those that count are like `sys_enter_read`, or with a number `sys_exit`,
     * after any `syscalls:` or `raw_syscalls:`. */
    Span name;
    RawCall raw;
    uint32_t tid;
    double seconds;
} CallEvent;

typedef struct SystemCalls SystemCalls;

/* NULL unless durations are kept. The others take that, and do nothing. */
SystemCalls *system_calls_new(Reader *reader);
void system_calls_free(SystemCalls *calls);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SystemCalls, system_calls_free)

/* In the order of their times. A call is inside --time if its entry is. */
void system_calls_add(SystemCalls *calls, const CallEvent *event);

/* Gives the profile a series for each call, if any has ended. Numbers are those of the input's
 * fact "Architecture", else of this machine. */
void system_calls_finish(const SystemCalls *calls);
