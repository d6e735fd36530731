#include "parsers/perf_report/spelling.h"

#include "parsers/scan.h"

enum { ADDRESS_DIGITS = 16, PAGE_OFFSET_DIGITS = 3, LONGEST_NAME_IN_CHAIN = 1023 };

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

/* A narrow column or screen cuts symbols at one width, so several rows have the greatest length.
 * Returns that, or 0. */
static uint32_t length_of_cut_symbols(const Report *report)
{
    const Symbol *longest = NULL;
    bool is_shared = false;
    for (size_t i = 0; i < report->rows->len; i++) {
        const Symbol *name = &report->names->items[report_row(report, i)->name];
        if (!longest || name->length > longest->length) {
            longest = name;
            is_shared = false;
        }
        is_shared |= name != longest && name->length == longest->length;
    }
    return is_shared ? longest->length : 0;
}

static SymbolId name_in_chains(const Report *report, const Row *row, uint32_t cut_length)
{
    const Symbol *own = &report->names->items[row->name];
    SymbolId found = row->name;
    for (LinkId id = row->end - 1; id > row->head; id--) {
        const Link *link = report_link(report, id);
        const Symbol *frame = &report->names->items[link->name];
        const size_t shared = MIN(own->length, frame->length);
        if (link->name == row->name)
            return row->name;
        if ((link->parent == row->head || link->forks == 0) &&
            (frame->length == LONGEST_NAME_IN_CHAIN ? own->length > shared
                                                    : shared == cut_length) &&
            memcmp(own->name, frame->name, shared) == 0)
            found = link->name;
    }
    return found;
}

void find_subjects(Report *report)
{
    const Symbol *names = report->names->items;
    const uint32_t cut_length = length_of_cut_symbols(report);
    for (size_t i = 0; i < report->rows->len && report->has_symbols; i++) {
        Row *row = report_row(report, i);
        row->name = name_in_chains(report, row, cut_length);
        for (LinkId id = row->head + 1; id < row->end; id++) {
            Link *link = report_link(report, id);
            link->is_subject = link->name == row->name ||
                               are_same_place(&names[link->name], &names[row->name]) ||
                               is_inlined_alias(&names[link->name], &names[row->name]);
        }
    }
}
