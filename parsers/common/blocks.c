#include "parsers/common/blocks.h"

#include "model/error.h"
#include "model/limits.h"

/* Small enough to stay in a core's cache between reading and parsing. */
enum { BLOCK_BYTES = 1 << 18 };

size_t cut_after_lines(Span text)
{
    return text.length;
}

static Span whole_lines(const GString *block)
{
    const char *newline = memrchr(block->str, '\n', block->len);
    return span_between(block->str, newline ? newline + 1 : block->str);
}

bool blocks_next(BlockCutter *cutter, RecordCut cut, GString *block)
{
    Stream *stream = cutter->stream;
    span_assign(block, span_of_string(cutter->carried));
    g_string_truncate(cutter->carried, 0);
    while (!stream->error) {
        const size_t held = block->len;
        if (held > LIMIT_LINE_BYTES)
            return fail(&stream->error, ERROR_INPUT, LIMIT_LINE_MESSAGE);
        const size_t wanted = MIN(MAX(held, (size_t)BLOCK_BYTES), LIMIT_LINE_BYTES + 1 - held);
        g_string_set_size(block, held + wanted);
        const size_t count = stream_read(stream, block->str + held, wanted);
        g_string_set_size(block, held + count);
        if (count < wanted)
            return block->len > 0 && !stream->error;
        const size_t length = cut(whole_lines(block));
        if (length > 0) {
            span_append(cutter->carried, span_after(span_of_string(block), length));
            g_string_truncate(block, length);
            return true;
        }
    }
    return false;
}
