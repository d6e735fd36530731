#include "parsers/common/printed_tree.h"

#include "model/limits.h"

typedef struct {
    size_t indent;
    NodeId node; /* only in a tree of callees, where the rows above are its callers */
    double weight_left;
} OpenRow;

PrintedTree printed_tree_new(Reader *reader, PrintedTreeKind kind)
{
    return (PrintedTree){reader, kind, g_array_new(false, false, sizeof(OpenRow)),
                         g_array_new(false, false, sizeof(SymbolId)),
                         g_array_new(false, false, sizeof(StackWeight))};
}

void printed_tree_clear(PrintedTree *printed)
{
    g_array_unref(printed->open);
    g_array_unref(printed->frames);
    g_array_unref(printed->stacks);
}

/* Returns the row that is then the last, or NULL. */
static OpenRow *close_rows(PrintedTree *printed, size_t indent)
{
    for (guint depth = printed->open->len; depth > 0; depth--) {
        OpenRow *row = &g_array_index(printed->open, OpenRow, depth - 1);
        if (row->indent < indent)
            return row;
        if (row->weight_left > 0) {
            const SymbolId *frames = (const SymbolId *)printed->frames->data;
            const StackWeight stack = {printed->kind == TREE_OF_CALLEES
                                           ? row->node
                                           : reader_stack(printed->reader, frames, depth),
                                       row->weight_left};
            g_array_append_val(printed->stacks, stack);
        }
        g_array_set_size(printed->open, depth - 1);
        g_array_set_size(printed->frames, depth - 1);
    }
    return NULL;
}

void printed_tree_add(PrintedTree *printed, size_t indent, SymbolId frame, double weight)
{
    Reader *reader = printed->reader;
    OpenRow *parent = close_rows(printed, indent);
    if (parent && weight > parent->weight_left)
        profile_note(reader->profile, NOTE_DAMAGE, reader->line,
                     "Some frames outweigh the one that they stand under.");
    if (parent)
        parent->weight_left -= weight;
    OpenRow row = {indent, ROOT, weight};
    if (printed->kind == TREE_OF_CALLEES)
        row.node = tree_child(reader->profile->tree, parent ? parent->node : ROOT, frame);
    g_array_append_val(printed->open, row);
    g_array_append_val(printed->frames, frame);
    if (printed->open->len > LIMIT_STACK_FRAMES)
        reader_fail(reader, LIMIT_STACK_MESSAGE);
}

void printed_tree_close(PrintedTree *printed)
{
    close_rows(printed, 0);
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
