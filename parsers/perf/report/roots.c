#include "parsers/perf/report/roots.h"

#include <math.h>

/* A root ends at least this part of what the heaviest root of its command ends. */
#define ROOT_PART 0.25
/* A report with branches this small was printed with no threshold. */
#define UNPRUNED_BRANCH 0.1

bool is_entry_point(const Symbol *name)
{
    static const Span entries[] = {
#define ENTRY(text) {text, sizeof(text) - 1}
        ENTRY("_start"),
        ENTRY("__libc_start_main"),
        ENTRY("__libc_start_call_main"),
        ENTRY("start_thread"),
        ENTRY("thread_start"),
        ENTRY("clone"),
        ENTRY("clone3"),
        ENTRY("__clone"),
        ENTRY("__clone3"),
        ENTRY("ret_from_fork"),
        ENTRY("ret_from_fork_asm"),
        ENTRY("kernel_thread_helper"),
        ENTRY("start_secondary"),
        ENTRY("secondary_start_kernel"),
        ENTRY("secondary_startup_64"),
        ENTRY("secondary_startup_64_no_verify"),
        ENTRY("common_startup_64"),
        ENTRY("x86_64_start_kernel"),
        ENTRY("runtime.goexit"),
        ENTRY("runtime.goexit.abi0"),
#undef ENTRY
    };
    for (size_t i = 0; i < G_N_ELEMENTS(entries); i++) {
        if (span_equals(symbol_name(name), entries[i]))
            return true;
    }
    return false;
}

bool report_is_pruned(const Report *report, Style style)
{
    if (style.mode == MODE_FRACTAL)
        return false;
    bool has_small_branch = false;
    for (size_t i = 0; i < report->rows->len; i++) {
        const Row *row = report_row(report, i);
        if (!row_has_chains(row) && row->children > UNPRUNED_BRANCH)
            return true;
        for (LinkId id = row->head + 1; id < row->end; id++)
            has_small_branch |= report_link(report, id)->weight < UNPRUNED_BRANCH;
    }
    return !has_small_branch;
}

double least_printed_value(const Report *report)
{
    double least = 100;
    for (LinkId id = 0; id < report->links->len; id++) {
        if (report_link(report, id)->name != report->not_listed)
            least = fmin(least, report_link(report, id)->value);
    }
    return least;
}

/* A node for each command and name. `self` is the weight that ends there, and `total` the weight
 * that goes on to a caller. A chain that gets no further than a sampled function says nothing,
 * for that is how one with many small callers looks. A command's `self` is that of its heaviest
 * name with no caller. */
static CallTree *tally_ends(const Report *report, NodeId *tallies)
{
    CallTree *ends = tree_new();
    for (size_t i = 0; i < report->rows->len; i++) {
        const Row *row = report_row(report, i);
        const NodeId command = command_node(ends, row->command);
        const bool is_sampled = report_find(report, row->command, row->name)->self > 0;
        for (LinkId id = row->head; id < row->end; id++) {
            const Link *link = report_link(report, id);
            if (link->name == NO_SYMBOL)
                continue;
            tallies[id] = tree_child(ends, command, link->name);
            ends->nodes[tallies[id]].self += link->is_subject && is_sampled ? 0 : link->rest;
            ends->nodes[tallies[id]].total += link->weight - link->rest;
        }
    }
    for (NodeId node = 1; node < ends->count; node++) {
        const Node *name = &ends->nodes[node];
        if (name->first_child == NO_NODE && name->total == 0)
            ends->nodes[name->parent].self = fmax(ends->nodes[name->parent].self, name->self);
    }
    return ends;
}

/* For each name, whether it has a caller in some command. */
static bool *find_called_names(const Report *report, const CallTree *ends)
{
    bool *is_called = g_new0(bool, report->names->count);
    for (NodeId node = 1; node < ends->count; node++)
        is_called[ends->nodes[node].symbol] |= ends->nodes[node].total > 0;
    return is_called;
}

/* A pruned tree does not mark where it was pruned. But a root never has a caller, and many stacks
 * end in it. */
static void find_roots_of_pruned(const Report *report, bool *is_outermost)
{
    g_autofree NodeId *tallies = g_new0(NodeId, report->links->len);
    g_autoptr(CallTree) ends = tally_ends(report, tallies);
    g_autofree bool *is_called = find_called_names(report, ends);
    for (LinkId id = 0; id < report->links->len; id++) {
        const Node *name = &ends->nodes[tallies[id]];
        if (tallies[id] == ROOT || name->total > 0)
            continue;
        is_outermost[id] = is_entry_point(&report->names->items[name->symbol]) ||
                           (!is_called[name->symbol] && name->self >= MIN_UNPROVEN_ROOT &&
                            name->self >= ROOT_PART * ends->nodes[name->parent].self);
    }
}

/* At a row's first fork, `[...]` holds both the callers too small to print and the stacks that end
 * there. Where a single sample would have been printed, it is only the latter. */
static bool is_never_pruned(const Report *report, const Link *link, double least_value)
{
    const double samples = report_link(report, link->parent)->weight / 100 * report->samples;
    return samples > 0 && 100 / samples >= least_value;
}

static void find_roots_of_marked(const Report *report, Style style, bool *is_outermost)
{
    const double least_value = least_printed_value(report);
    for (LinkId id = 0; id < report->links->len; id++) {
        const Link *link = report_link(report, id);
        if (link->name == report->not_listed)
            is_outermost[id] =
                style.mode == MODE_FRACTAL && is_never_pruned(report, link, least_value);
        else
            is_outermost[id] =
                link->name != NO_SYMBOL && (link->forks == 0 || style.mode == MODE_GRAPH);
    }
}

/* Nothing marks a cut between two names. So where rows are missing, the last name of all is a root
 * only if it is known as one, or ends another chain too. */
static bool last_chain_may_be_cut(const Report *report)
{
    const LinkId last = report->links->len - 1;
    const SymbolId name = report_link(report, last)->name;
    for (LinkId id = 0; id < last; id++) {
        if (report_link(report, id)->name == name && report_link(report, id)->forks == 0)
            return false;
    }
    if (name == NO_SYMBOL || is_entry_point(&report->names->items[name]) ||
        span_is(symbol_name(&report->names->items[name]), "main"))
        return false;
    return report->cut_line || report_lacks_rows(report);
}

bool *find_outermost_links(const Report *report, Style style)
{
    bool *is_outermost = g_new0(bool, report->links->len);
    if (style.mode == MODE_GRAPH && report_is_pruned(report, style))
        find_roots_of_pruned(report, is_outermost);
    else
        find_roots_of_marked(report, style, is_outermost);
    if (last_chain_may_be_cut(report))
        is_outermost[report->links->len - 1] = false;
    return is_outermost;
}
