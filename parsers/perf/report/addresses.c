#include "parsers/perf/report/addresses.h"

#include "parsers/common/scan.h"

enum { ADDRESS_DIGITS = 16, PAGE_OFFSET_DIGITS = 3 };

/* Smaller rows are too many, and too alike in weight, to be paired by their page offsets. */
#define MIN_PAIRED 0.05
/* Interrupts add a little to the Children of the place at which they arrive. */
#define MAX_CHILDREN_PER_SELF 1.5

/* Old versions print an address with no `0x`, and every version prints zero in its own way. */
SymbolId address_name(Report *report, Span name)
{
    Span digits = span_is(name, "(nil)") ? SPAN("0") : name;
    const bool is_marked =
        take_prefix(&digits, "0x") || is_digit(digits.data[0]) || digits.length == ADDRESS_DIGITS;
    if (!is_marked || digits.length > ADDRESS_DIGITS || !span_is_hex(digits))
        return NO_SYMBOL;
    while (digits.length > 1 && digits.data[0] == '0')
        digits = span_after(digits, 1);
    char spelled[2 + ADDRESS_DIGITS] = "0x";
    memcpy(spelled + 2, digits.data, digits.length);
    return symbols_intern(report->names, (Span){spelled, 2 + digits.length}, KIND_NO_SYMBOL);
}

static Span page_offset(const Symbol *address)
{
    return span_after(symbol_name(address), address->length - PAGE_OFFSET_DIGITS);
}

bool may_be_same_place(const Symbol *a, const Symbol *b)
{
    return a->kind == KIND_NO_SYMBOL && b->kind == KIND_NO_SYMBOL &&
           span_equals(page_offset(a), page_offset(b));
}

/* The first row, and so the heaviest, of each kind. */
typedef struct {
    Row *in_file;
    const Row *in_memory;
} Pair;

/* Rows get the same node of `places` where they have the same command, module and page offset. */
static NodeId place_of(const Report *report, const Row *row, CallTree *places, Symbols *words)
{
    const Span offset = page_offset(&report->names->items[row->name]);
    NodeId node = command_node(places, row->command);
    node = tree_child(places, node, symbols_intern(words, row->module, KIND_UNSTATED));
    return tree_child(places, node, symbols_intern(words, offset, KIND_UNSTATED));
}

static bool weights_agree(Pair pair)
{
    return pair.in_file && pair.in_memory &&
           pair.in_memory->children >= pair.in_file->self - 2 * ROUNDING &&
           pair.in_memory->children <= pair.in_file->self * MAX_CHILDREN_PER_SELF;
}

void pair_address_rows(Report *report)
{
    g_autoptr(CallTree) places = tree_new();
    g_autoptr(Symbols) words = symbols_new();
    g_autoptr(GArray) pairs = g_array_new(false, true, sizeof(Pair));
    for (size_t i = 0; i < report->rows->len; i++) {
        Row *row = report_row(report, i);
        if (report->names->items[row->name].kind != KIND_NO_SYMBOL || row->children < MIN_PAIRED)
            continue;
        const NodeId place = place_of(report, row, places, words);
        g_array_set_size(pairs, places->count);
        Pair *pair = &g_array_index(pairs, Pair, place);
        if (row->self == 0 && !pair->in_memory)
            pair->in_memory = row;
        else if (row->self == row->children && !pair->in_file)
            pair->in_file = row;
    }
    for (guint i = 0; i < pairs->len; i++) {
        const Pair pair = g_array_index(pairs, Pair, i);
        if (weights_agree(pair)) {
            pair.in_file->name = pair.in_memory->name;
            pair.in_file->is_counted_twice = true;
        }
    }
}
