/* A frame as `perf script` prints it, and the fields around it. `-F` can leave out any of them. */
#pragma once

#include "parsers/common/scan.h"

#include <stdint.h>

/* `address symbol+0x1c (module)`, and with -F +srcline `file.c:12` on the next line. */
typedef struct {
    Span address;
    Span symbol; /* without its offset */
    Span module; /* without its offset */
    Span file;
    uint32_t line;
    bool is_inlined;
} PerfFrame;

bool perf_parse_frame(Span line, PerfFrame *frame);

/* Whether what stands in the parentheses is surely a module, and no remark or argument. */
static inline bool perf_names_module(const PerfFrame *frame)
{
    return span_starts_with(frame->module, "/") || span_starts_with(frame->module, "[");
}

/* Without -g, the one frame of a sample stands in the `rest` of its header. */
bool perf_parse_header_frame(Span rest, PerfFrame *frame);

/* Whether a frame is laid out as a whole sample, as it is with neither -g nor a header's fields. */
bool perf_frame_is_sample(Span line, const PerfFrame *frame);

/* Adds `file.c:12` or `libc.so.6[8a1c]`, either maybe with `(inlined)`, to the frame above it. */
bool perf_parse_source_line(Span line, PerfFrame *frame);

/* Whether a line holds the fields that follow a sample's frames: registers, branches,
 * instructions, page sizes, source code or a BPF program's output. */
bool perf_is_trailing_fields(Span line);

/* perf sets an address flush right in a column of its own. `before` is where the last word ended.
 */
bool perf_fills_address_column(const char *before, Span word);
