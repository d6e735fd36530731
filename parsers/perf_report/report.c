#include "parsers/perf_report/report.h"

#include "parsers/scan.h"

#include <math.h>

enum { ADDRESS_DIGITS = 16, PAGE_OFFSET_DIGITS = 3 };

Report *report_new(void)
{
    Report *report = g_new0(Report, 1);
    report->names = symbols_new();
    report->truncated = symbols_intern(report->names, SPAN(NAME_TRUNCATED), KIND_PLACEHOLDER);
    report->not_listed = symbols_intern(report->names, SPAN(NAME_NOT_LISTED), KIND_PLACEHOLDER);
    report->rows = g_array_new(false, false, sizeof(Row));
    report->links = g_array_new(false, false, sizeof(Link));
    report->index = tree_new();
    return report;
}

void report_free(Report *report)
{
    tree_free(report->index);
    g_array_unref(report->links);
    g_array_unref(report->rows);
    symbols_free(report->names);
    g_free(report);
}

/* Old versions print an address with no `0x`, and every version prints zero in its own way. */
static bool is_address(Span name, Span *digits)
{
    *digits = span_is(name, "(nil)") ? SPAN("0") : name;
    const bool is_marked =
        take_prefix(digits, "0x") || is_digit(digits->data[0]) || digits->length == ADDRESS_DIGITS;
    return is_marked && digits->length <= ADDRESS_DIGITS && span_is_hex(*digits);
}

static SymbolId address_name(Report *report, Span digits)
{
    while (digits.length > 1 && digits.data[0] == '0')
        digits = span_after(digits, 1);
    char name[2 + ADDRESS_DIGITS] = "0x";
    memcpy(name + 2, digits.data, digits.length);
    return symbols_intern(report->names, (Span){name, 2 + digits.length}, KIND_NO_SYMBOL);
}

/* Chains by `address` or `srcline` have `main a.c:12` or `main +20`. In V8's names the position is
 * what tells functions apart. */
static Span without_position(Span name)
{
    Span function = name;
    Span last = {0};
    if (!is_digit(span_end(name)[-1]) || !take_last_word(&function, &last) || function.length == 0)
        return name;
    const char *colon = memchr(last.data, ':', last.length);
    const bool is_line = colon && span_is_digits(span_between(colon + 1, span_end(last))) &&
                         !span_contains(last, "js:");
    return is_line || (take_prefix(&last, "+") && span_is_digits(last)) ? function : name;
}

SymbolId report_name(Report *report, Span name)
{
    if (span_starts_with(name, "[...]"))
        return report->not_listed;
    Span bare = name;
    if (take_suffix(&bare, INLINED_SUFFIX) && bare.length > 0) {
        const Span function = without_position(bare);
        g_autofree char *joined = function.length < bare.length
                                      ? g_strdup_printf("%.*s" INLINED_SUFFIX, SPAN_ARGS(function))
                                      : NULL;
        return symbols_intern(report->names, joined ? span_of(joined) : name, KIND_INLINED);
    }
    Span digits = {0};
    name = without_position(name);
    return is_address(name, &digits) ? address_name(report, digits)
                                     : symbols_intern(report->names, name, KIND_UNSTATED);
}

void report_add_row(Report *report, Row row)
{
    const Link head = {.parent = report->links->len, .name = NO_SYMBOL, .value = NAN};
    row.head = report->links->len;
    row.end = row.head + 1;
    g_array_append_val(report->links, head);
    g_array_append_val(report->rows, row);
}

/* A row may give an address within its file, where its chain gives the address in memory. */
static bool are_same_place(const Symbol *a, const Symbol *b)
{
    return a->kind == KIND_NO_SYMBOL && b->kind == KIND_NO_SYMBOL &&
           span_equals(span_after(symbol_name(a), a->length - PAGE_OFFSET_DIGITS),
                       span_after(symbol_name(b), b->length - PAGE_OFFSET_DIGITS));
}

/* From debug information, a chain may name glibc's `read` by its alias `__GI___libc_read`. */
static bool is_inlined_alias(const Symbol *frame, const Symbol *function)
{
    Span alias = symbol_name(frame);
    return frame->kind == KIND_INLINED && take_prefix(&alias, "__GI_") &&
           take_suffix(&alias, INLINED_SUFFIX) && span_ends_with(alias, function->name);
}

LinkId report_add_link(Report *report, LinkId parent, SymbolId name, double value)
{
    Row *row = report_row(report, report->rows->len - 1);
    const Symbol *names = report->names->items;
    const Link link = {
        .parent = parent,
        .name = name,
        .value = value,
        .is_subject = name == row->name || are_same_place(&names[name], &names[row->name]) ||
                      is_inlined_alias(&names[name], &names[row->name]),
    };
    report_link(report, parent)->forks++;
    g_array_append_val(report->links, link);
    return row->end++;
}

void report_drop_chains(Report *report)
{
    for (size_t i = 0; i < report->rows->len; i++) {
        Row *row = report_row(report, i);
        row->head = (LinkId)i;
        row->end = row->head + 1;
        *report_link(report, row->head) =
            (Link){.parent = row->head, .name = NO_SYMBOL, .value = NAN};
    }
    g_array_set_size(report->links, report->rows->len);
}

void report_index(Report *report)
{
    CallTree *index = report->index;
    for (size_t i = 0; i < report->rows->len; i++) {
        const Row *row = report_row(report, i);
        const NodeId above = command_node(index, row->command);
        const NodeId below = tree_child(index, above, row->name);
        Node *command = &index->nodes[above];
        index->nodes[below].self += row->self;
        index->nodes[below].total += row->children;
        command->self += row->self;
        command->total = fmax(command->total, fmax(command->self, row->children));
    }
}

const Node *report_find(const Report *report, SymbolId command, SymbolId name)
{
    const CallTree *index = report->index;
    const NodeId above = command == NO_SYMBOL ? ROOT : tree_find_child(index, ROOT, command);
    const NodeId node = above == NO_NODE ? NO_NODE : tree_find_child(index, above, name);
    return node == NO_NODE ? NULL : &index->nodes[node];
}
