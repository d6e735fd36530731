/* Turns a block of trace events into TraceItems. Blocks are independent, so threads share the work.
 */
#pragma once

#include "parsers/common/batch.h"
#include "parsers/tracers/ftrace_line.h"

/* What the batch's `tallies` count. */
enum { TALLY_LOST, TALLY_UNCOUNTED_LOSSES };

typedef enum {
    ITEM_RECORD,
    ITEM_FRAME,
    ITEM_TRACER, /* `# tracer: nop` */
} TraceItemKind;

typedef struct {
    TraceItemKind kind;
    FtraceBodyKind body;
    uint32_t line;       /* in the block */
    SymbolId name;       /* the spelling of the event or the frame */
    SymbolId command;    /* likewise */
    FtraceRecord record; /* For the other kinds, `rest` is the frame's text or the tracer's name. */
} TraceItem;

/* Where a block may end: frames stay with the record that they follow. */
size_t ftrace_cut_before_record(Span text);

/* The batch's `records` become TraceItems, whose spans borrow from `block`. */
void ftrace_parse_items(Batch *batch, Span block);
