#include "parsers/perf/report/names.h"

#include "parsers/common/scan.h"

enum { ADDRESS_DIGITS = 16, PAGE_BYTES = 4096, MAX_NAME_IN_CHAIN = 1023 };

/* Smaller rows are too many, and too alike in weight, to be paired by their page offsets. */
#define MIN_PAIRED 0.05
/* Interrupts add a little to the Children of the place at which they arrive. */
#define MAX_CHILDREN_PER_SELF 1.5

/* NO_SYMBOL if `name` is no address. Old versions print one with no `0x`, and every version prints
 * zero in its own way. */
static SymbolId address_name(Report *report, Span name)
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

static uint32_t page_offset(const Symbol *address)
{
    return (uint32_t)(g_ascii_strtoull(address->name, NULL, 16) % PAGE_BYTES);
}

/* Whether two names can be the two addresses of one place. */
static bool may_be_same_place(const Symbol *a, const Symbol *b)
{
    return a->kind == KIND_NO_SYMBOL && b->kind == KIND_NO_SYMBOL &&
           page_offset(a) == page_offset(b);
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
    const bool is_line =
        colon && span_is_digits(span_from(last, colon + 1)) && !span_contains(last, "js:");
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
        return symbols_intern_frame(
            report->names, &(Frame){.name = joined ? span_of(joined) : name, .is_inlined = true});
    }
    name = without_position(name);
    const SymbolId address = address_name(report, name);
    return address != NO_SYMBOL ? address : symbols_intern(report->names, name, KIND_UNSTATED);
}

void restore_separators(Report *report, char separator)
{
    const Symbols *names = report->names;
    g_autofree SymbolId *whole = g_new0(SymbolId, names->count);
    for (SymbolId id = 0; id < names->count; id++) {
        if (names->items[id].kind == KIND_COMMAND || !strchr(names->items[id].name, separator))
            continue;
        g_autofree char *in_row = g_strdup(names->items[id].name);
        g_strdelimit(in_row, (const char[]){separator, '\0'}, '.');
        const SymbolId dotted = symbols_find(names, span_of(in_row), false);
        if (dotted != NO_SYMBOL)
            whole[dotted] = id;
    }
    for (size_t i = 0; i < report->rows->len; i++) {
        ReportRow *row = report_row(report, i);
        row->name = whole[row->name] ? whole[row->name] : row->name;
    }
}

/* From debug information, a chain may name glibc's `read` by its alias `__GI___libc_read`. */
static bool is_inlined_alias(const Symbol *frame, const Symbol *function)
{
    Span alias = symbol_name(frame);
    return frame->is_inlined && take_prefix(&alias, "__GI_") &&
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

static SymbolId name_in_chains(const Report *report, const ReportRow *row, uint32_t cut_length)
{
    const Symbol *own = &report->names->items[row->name];
    SymbolId found = row->name;
    for (LinkId id = row->end - 1; id > row->head; id--) {
        const Link link = report_link(report, id);
        const Symbol *frame = &report->names->items[link.name];
        const size_t shared = MIN(own->length, frame->length);
        if (link.name == row->name)
            return row->name;
        if ((link.parent == row->head || link.forks == 0) &&
            (frame->length == MAX_NAME_IN_CHAIN ? own->length > shared : shared == cut_length) &&
            memcmp(own->name, frame->name, shared) == 0)
            found = link.name;
    }
    return found;
}

void mark_row_symbols(Report *report)
{
    const Symbol *names = report->names->items;
    const uint32_t cut_length = length_of_cut_symbols(report);
    for (size_t i = 0; i < report->rows->len && report->has_symbols; i++) {
        ReportRow *row = report_row(report, i);
        row->name = name_in_chains(report, row, cut_length);
        for (LinkId id = row->head + 1; id < row->end; id++) {
            StoredLink *link = report_stored_link(report, id);
            link->is_row_symbol = link->name == row->name ||
                                  may_be_same_place(&names[link->name], &names[row->name]) ||
                                  is_inlined_alias(&names[link->name], &names[row->name]);
        }
    }
}

/* The first row, and so the heaviest, of each kind. */
typedef struct {
    ReportRow *in_file;
    const ReportRow *in_memory;
} AddressRows;

static bool weights_agree(AddressRows pair)
{
    return pair.in_file && pair.in_memory &&
           pair.in_memory->children >= pair.in_file->self - 2 * ROUNDING &&
           pair.in_memory->children <= pair.in_file->self * MAX_CHILDREN_PER_SELF;
}

void pair_address_rows(Report *report)
{
    g_autoptr(PairIndex) modules = pair_index_new();
    g_autoptr(PairIndex) places = pair_index_new();
    g_autoptr(GArray) pairs = g_array_new(false, true, sizeof(AddressRows));
    for (size_t i = 0; i < report->rows->len; i++) {
        ReportRow *row = report_row(report, i);
        const Symbol *name = &report->names->items[row->name];
        if (name->kind != KIND_NO_SYMBOL || row->children < MIN_PAIRED)
            continue;
        const uint32_t module = pair_index_add(modules, row->command, row->module, NULL);
        const uint32_t place = pair_index_add(places, module, page_offset(name), pairs);
        AddressRows *pair = &g_array_index(pairs, AddressRows, place);
        if (row->self == 0 && !pair->in_memory)
            pair->in_memory = row;
        else if (row->self == row->children && !pair->in_file)
            pair->in_file = row;
    }
    for (guint i = 0; i < pairs->len; i++) {
        const AddressRows pair = g_array_index(pairs, AddressRows, i);
        if (weights_agree(pair)) {
            pair.in_file->name = pair.in_memory->name;
            pair.in_file->is_counted_twice = true;
        }
    }
}

static void rename_row(Report *report, ReportRow *row)
{
    Frame frame = symbol_frame(&report->names->items[row->name]);
    frame.module = symbol_name(&report->modules->items[row->module]);
    const SymbolId name = symbols_intern_frame(report->names, &frame);
    for (LinkId id = row->head + 1; id < row->end; id++) {
        StoredLink *link = report_stored_link(report, id);
        link->name = link->name == row->name ? name : link->name;
    }
    row->name = name;
}

void separate_names_by_module(Report *report)
{
    if (!report->has_symbols || (report->has_children && report_has_chains(report)))
        return;
    g_autoptr(PairIndex) functions = pair_index_new();
    g_autoptr(GArray) first_modules = g_array_new(false, false, sizeof(SymbolId));
    for (size_t i = 0; i < report->rows->len; i++) {
        ReportRow *row = report_row(report, i);
        const uint32_t id = pair_index_add(functions, row->command, row->name, NULL);
        if (id == first_modules->len)
            g_array_append_val(first_modules, row->module);
        else if (g_array_index(first_modules, SymbolId, id) != row->module)
            rename_row(report, row);
    }
}
