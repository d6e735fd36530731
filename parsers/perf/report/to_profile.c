#include "parsers/perf/report/to_profile.h"

#include "parsers/perf/report/rebuild.h"

#include <math.h>

/* Whole events where the rounding of the share allows, so that no digits are shown which the report
 * never had. */
static double weight_of_share(const Report *report, double share)
{
    const double weight = report->total > 0 ? share / 100 * report->total : share;
    const bool is_whole = report->total > 0 && weight >= 0.5 &&
                          fabs(weight - round(weight)) <= ROUNDING / 100 * report->total;
    return is_whole ? round(weight) : round(weight * 1e6) / 1e6;
}

typedef struct {
    Reader *reader;
    const Report *report;
    SymbolId *symbols; /* for each of the report's names; NO_SYMBOL until it is needed */
} Naming;

static SymbolId symbol_of(const Naming *naming, SymbolId name, FrameKind kind, Span module)
{
    if (naming->symbols[name] != NO_SYMBOL)
        return naming->symbols[name];
    const Symbol *spelled = &naming->report->names->items[name];
    Span text = symbol_name(spelled);
    if (spelled->is_inlined)
        take_suffix(&text, INLINED_SUFFIX);
    kind = spelled->kind != KIND_UNSTATED ? spelled->kind : kind;
    return naming->symbols[name] =
               reader_source_frame(naming->reader, &(Frame){.name = text,
                                                            .module = module,
                                                            .kind = kind,
                                                            .is_inlined = spelled->is_inlined});
}

/* Chains have bare names, so the rows are named first, with their modules. With no symbols, the
 * module or command that a row goes by ranks as if it were a function. */
static void name_rows(const Naming *naming, Style style)
{
    const Report *report = naming->report;
    for (size_t i = 0; i < report->rows->len; i++) {
        const Row *row = report_row(report, i);
        if (report->has_symbols)
            symbol_of(naming, row->name, row->is_kernel ? KIND_KERNEL : KIND_UNSTATED, row->module);
        else if (style.mode == MODE_NONE)
            naming->symbols[row->name] =
                reader_row_name(naming->reader, symbol_name(&report->names->items[row->name]));
    }
}

static void copy_tree(const Naming *naming, const CallTree *shares)
{
    Profile *profile = naming->reader->profile;
    g_autofree NodeId *nodes = g_new0(NodeId, shares->count);
    for (NodeId id = 1; id < shares->count; id++) {
        const Node *node = &shares->nodes[id];
        if (node->total <= NO_WEIGHT)
            continue;
        const SymbolId symbol = symbol_of(naming, node->symbol, KIND_UNSTATED, SPAN(""));
        const NodeId caller = nodes[node->parent];
        /* Only rows name modules, but what the kernel calls is in the kernel. */
        if (caller != ROOT && profile_frame(profile, caller)->kind == KIND_KERNEL)
            symbols_describe(profile->symbols, symbol, KIND_KERNEL, SPAN(""));
        nodes[id] = tree_child(profile->tree, caller, symbol);
        tree_add(profile->tree, nodes[id], weight_of_share(naming->report, node->self));
    }
}

/* For each symbol, whether it stands twice in some stack. */
static bool *find_nested_symbols(const Profile *profile)
{
    bool *is_nested = g_new0(bool, profile->symbols->count);
    g_autofree uint32_t *open_calls = g_new0(uint32_t, profile->symbols->count);
    for (TreeWalk walk = tree_walk(profile->tree); tree_walk_next(&walk);) {
        const SymbolId symbol = walk.nodes[walk.node].symbol;
        if (walk.leaving)
            open_calls[symbol]--;
        else if (open_calls[symbol]++ > 0)
            is_nested[symbol] = true;
    }
    return is_nested;
}

/* Overloads and inlined copies share a name and have a row each. Where one calls another their
 * Children count the same samples, and only the largest is sure. */
static void state_rows(const Naming *naming)
{
    const Report *report = naming->report;
    Profile *profile = naming->reader->profile;
    g_autofree bool *is_nested = find_nested_symbols(profile);
    g_autoptr(CallTree) functions = tree_new();
    for (size_t i = 0; i < report->rows->len; i++) {
        const Row *row = report_row(report, i);
        const SymbolId symbol = naming->symbols[row->name];
        const double own_children = row->is_counted_twice ? 0 : row->children;
        const NodeId node = tree_child(functions, command_node(functions, row->command), symbol);
        double *stated_so_far = &functions->nodes[node].total;
        const double children =
            is_nested[symbol] ? fmax(own_children - *stated_so_far, 0) : own_children;
        *stated_so_far += children;
        const FunctionWeight stated = {
            .symbol = symbol,
            .self = weight_of_share(report, row->self),
            .total = report->has_children ? weight_of_share(report, children) : (double)NAN,
        };
        g_array_append_val(profile->stated, stated);
    }
}

void deliver_profile(Reader *reader, const Report *report, Style style, const CallTree *shares)
{
    Profile *profile = reader->profile;
    profile->total = report->total > 0 ? report->total : 100;
    if (report->total <= 0)
        profile_set_unit(profile, UNIT_PERCENT);
    profile->samples = report->samples;
    profile->samples_are_rounded = report->samples_step > 1;

    g_autofree SymbolId *symbols = g_new(SymbolId, report->names->count);
    memset(symbols, 0xFF, report->names->count * sizeof *symbols);
    const Naming naming = {reader, report, symbols};
    name_rows(&naming, style);
    copy_tree(&naming, shares);
    if (report->has_symbols)
        state_rows(&naming);
}
