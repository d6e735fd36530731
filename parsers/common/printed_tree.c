#include "parsers/common/printed_tree.h"

#include "model/limits.h"
#include "parsers/common/doubt.h"

typedef struct {
    size_t indent;
    NodeId node; /* only in a tree of callees, where the rows above are its callers */
    double self;
    double weight_left; /* after its stated self and its children so far */
    double slack;       /* how far rounding may have put that off */
} OpenRow;

PrintedTree printed_tree_new(Reader *reader, PrintedTreeKind kind)
{
    return (PrintedTree){reader, kind, g_array_new(false, false, sizeof(OpenRow)),
                         g_array_new(false, false, sizeof(SymbolId)),
                         .stacks = g_array_new(false, false, sizeof(StackWeight))};
}

void printed_tree_clear(PrintedTree *printed)
{
    g_array_unref(printed->open);
    g_array_unref(printed->frames);
    g_array_unref(printed->stacks);
}

static void add_stack(PrintedTree *printed, NodeId node, double weight)
{
    const StackWeight stack = {node, weight};
    g_array_append_val(printed->stacks, stack);
}

static void close_last_row(PrintedTree *printed, const OpenRow *row)
{
    Reader *reader = printed->reader;
    const double self = isnan(row->self) ? row->weight_left : row->self;
    if (self > 0 && printed->kind == TREE_OF_CALLEES) {
        add_stack(printed, row->node, self);
    } else if (self > 0) {
        const SymbolId *frames = (const SymbolId *)printed->frames->data;
        add_stack(printed, reader_stack(reader, frames, printed->frames->len), self);
    }
    if (!isnan(row->self) && row->weight_left > row->slack) {
        const SymbolId rest = reader_name(reader, SPAN(NAME_NOT_LISTED));
        add_stack(printed, tree_child(reader->profile->tree, row->node, rest), row->weight_left);
        printed->not_listed += row->weight_left;
    }
}

/* Returns the row that is then the last, or NULL. */
static OpenRow *close_rows(PrintedTree *printed, size_t indent)
{
    for (guint depth = printed->open->len; depth > 0; depth--) {
        OpenRow *row = &g_array_index(printed->open, OpenRow, depth - 1);
        if (row->indent < indent)
            return row;
        close_last_row(printed, row);
        g_array_set_size(printed->open, depth - 1);
        g_array_set_size(printed->frames, depth - 1);
    }
    return NULL;
}

/* A row that is printed as 0 can only be heavier. It adds no slack, or the 1% in forty rows of
 * "0.0%" would pass for rounding and be lost. */
static void charge_parent(Reader *reader, OpenRow *parent, PrintedRow row)
{
    parent->weight_left -= row.weight;
    parent->slack += row.weight > 0 ? row.rounding : 0;
    if (row.weight > 0 && parent->weight_left < -parent->slack)
        input_note(reader->input, NOTE_DAMAGE, reader->line,
                   "Some frames outweigh the one that they stand under.");
}

void printed_tree_add_row(PrintedTree *printed, PrintedRow row)
{
    Reader *reader = printed->reader;
    OpenRow *parent = close_rows(printed, row.indent);
    if (parent)
        charge_parent(reader, parent, row);
    /* A stated self is rounded no more coarsely than the weight, which is the larger. */
    const bool has_self = row.self > 0;
    OpenRow open = {row.indent, ROOT, row.self, has_self ? row.weight - row.self : row.weight,
                    has_self ? 2 * row.rounding : row.rounding};
    if (printed->kind == TREE_OF_CALLEES)
        open.node = tree_child(reader->profile->tree, parent ? parent->node : ROOT, row.frame);
    g_array_append_val(printed->open, open);
    g_array_append_val(printed->frames, row.frame);
    if (printed->open->len > LIMIT_STACK_FRAMES)
        reader_fail(reader, LIMIT_STACK_MESSAGE);
}

void printed_tree_close(PrintedTree *printed)
{
    close_rows(printed, 0);
}

double printed_tree_weight(const PrintedTree *printed)
{
    double sum = 0;
    for (guint i = 0; i < printed->stacks->len; i++)
        sum += g_array_index(printed->stacks, StackWeight, i).self;
    return sum;
}

void printed_tree_finish(PrintedTree *printed, double factor)
{
    printed_tree_close(printed);
    const double percent = 100 * printed->not_listed / printed_tree_weight(printed);
    if (note_kind_of_doubt(percent, 100) == NOTE_DAMAGE)
        input_note(printed->reader->input, NOTE_DAMAGE, 0,
                   "%.0f%% of the weight is in rows that are missing or rounded to zero.", percent);
    for (guint i = 0; i < printed->stacks->len; i++)
        g_array_index(printed->stacks, StackWeight, i).self *= factor;
    add_stack_weights(printed->reader, printed->stacks, (Sample){0});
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
