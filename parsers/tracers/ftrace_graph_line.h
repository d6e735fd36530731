/* A line of the function_graph tracer. Options turn each of its columns on or off:
 *
 *     time | relative us | cpu) comm-pid | flags | + duration us |    name() {
 */
#pragma once

#include "parsers/tracers/ftrace_line.h"

typedef enum {
    GRAPH_OTHER,  /* no line of this tracer */
    GRAPH_MARK,   /* a comment, the mark of an interrupt, a rule, or another event */
    GRAPH_BROKEN, /* it has the columns but no readable call */
    GRAPH_SWITCH, /* `a-1 => b-2` */
    GRAPH_ENTRY,  /* `name() {` */
    GRAPH_LEAF,   /* `name();` */
    GRAPH_EXIT,   /* `}` */
} GraphLineKind;

#define GRAPH_UNSTATED UINT32_MAX

typedef struct {
    GraphLineKind kind;
    double seconds;      /* NAN if absent */
    double microseconds; /* the duration; NAN if absent */
    uint32_t cpu;
    uint32_t pid;          /* after a switch, the new one; may be GRAPH_UNSTATED */
    uint32_t previous_pid; /* of a switch */
    uint32_t depth;        /* GRAPH_UNSTATED where a paste has lost the indentation */
    Span command;          /* that goes with `pid`; may be empty */
    Span previous_command;
    Span function; /* for ftrace_function(); empty for most exits */
} GraphLine;

GraphLine graph_parse_line(Span text);
