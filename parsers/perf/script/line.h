/* What each line of `perf script` is, and what follows from that alone. */
#pragma once

#include "parsers/format.h"
#include "parsers/perf/script/frame.h"
#include "parsers/perf/script/header.h"

typedef enum {
    LINE_EMPTY,
    LINE_COMMENT,
    LINE_FRAME,
    LINE_HEADER,
    LINE_OTHER, /* prose, a source line, or a header that is not marked */
} LineKind;

typedef struct {
    LineKind kind;
    PerfHeader header; /* for LINE_HEADER and LINE_OTHER */
    PerfFrame frame;   /* for LINE_FRAME */
} ScriptLine;

void script_line_parse(Span text, ScriptLine *line);

/* The first empty line after a line end, or the end of `text`. Adds the lines before it to `lines`.
 */
const char *script_find_empty_line(Span text, size_t *lines);

/* The RecordCut of the format. */
size_t script_cut_between_samples(Span text);

Sniff script_sniff(Span head);
