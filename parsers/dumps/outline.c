#include "parsers/dumps/outline.h"

#include "model/limits.h"

typedef struct {
    size_t indent;
    NodeId node; /* only in an outline of callees, where the rows above are its callers */
    double weight_left;
} OpenRow;

Outline outline_new(Reader *reader, OutlineKind kind)
{
    return (Outline){reader, kind, g_array_new(false, false, sizeof(OpenRow)),
                     g_array_new(false, false, sizeof(SymbolId)),
                     g_array_new(false, false, sizeof(StackWeight))};
}

void outline_clear(Outline *outline)
{
    g_array_unref(outline->open);
    g_array_unref(outline->frames);
    g_array_unref(outline->stacks);
}

/* Returns the row that is then the last, or NULL. */
static OpenRow *close_rows(Outline *outline, size_t indent)
{
    for (guint depth = outline->open->len; depth > 0; depth--) {
        OpenRow *row = &g_array_index(outline->open, OpenRow, depth - 1);
        if (row->indent < indent)
            return row;
        if (row->weight_left > 0) {
            const SymbolId *frames = &g_array_index(outline->frames, SymbolId, 0);
            const StackWeight stack = {outline->kind == OUTLINE_OF_CALLEES
                                           ? row->node
                                           : reader_stack(outline->reader, frames, depth),
                                       row->weight_left};
            g_array_append_val(outline->stacks, stack);
        }
        g_array_set_size(outline->open, depth - 1);
        g_array_set_size(outline->frames, depth - 1);
    }
    return NULL;
}

void outline_add(Outline *outline, size_t indent, SymbolId frame, double weight)
{
    Reader *reader = outline->reader;
    OpenRow *parent = close_rows(outline, indent);
    if (parent && weight > parent->weight_left)
        profile_note(reader->profile, NOTE_DAMAGE, reader->line,
                     "Some frames outweigh the one that they stand under.");
    if (parent)
        parent->weight_left -= weight;
    OpenRow row = {indent, ROOT, weight};
    if (outline->kind == OUTLINE_OF_CALLEES)
        row.node = tree_child(reader->profile->tree, parent ? parent->node : ROOT, frame);
    g_array_append_val(outline->open, row);
    g_array_append_val(outline->frames, frame);
    if (outline->open->len > LIMIT_STACK_FRAMES)
        reader_fail(reader, LIMIT_STACK_MESSAGE);
}

void outline_close(Outline *outline)
{
    close_rows(outline, 0);
}

void add_stack_weights(Reader *reader, const GArray *stacks, Sample like)
{
    for (guint i = 0; i < stacks->len; i++) {
        const StackWeight *stack = &g_array_index(stacks, StackWeight, i);
        like.stack = stack->node;
        like.weight = stack->self;
        reader_add_sample(reader, like);
    }
}
