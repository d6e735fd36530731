#include "parsers/perf_report/roots.h"

#include <math.h>

/* A root ends at least this part of what the heaviest root of its command ends. */
#define ROOT_PART 0.25
/* perf's own threshold is 0.5. A report with branches this small was printed with none. */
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

bool report_is_unpruned(const Report *report)
{
    bool has_small_branch = false;
    for (size_t i = 0; i < report->rows->len; i++) {
        const Row *row = report_row(report, i);
        if (!row_has_chains(row) && row->children > UNPRUNED_BRANCH)
            return false;
        for (LinkId id = row->head + 1; id < row->end; id++)
            has_small_branch |= report_link(report, id)->weight < UNPRUNED_BRANCH;
    }
    return has_small_branch;
}

/* A node for each command and name. `self` is the weight that ends there, and `total` the weight
 * that goes on to a caller. A command's `self` is that of its heaviest name with no caller. */
static CallTree *tally_ends(const Report *report, NodeId *tallies)
{
    CallTree *ends = tree_new();
    for (size_t i = 0; i < report->rows->len; i++) {
        const Row *row = report_row(report, i);
        const NodeId command = command_node(ends, row->command);
        for (LinkId id = row->head; id < row->end; id++) {
            const Link *link = report_link(report, id);
            if (link->name == NO_SYMBOL)
                continue;
            tallies[id] = tree_child(ends, command, link->name);
            ends->nodes[tallies[id]].self += link->rest;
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

/* A pruned tree does not mark where it was pruned. But a root never has a caller, and many stacks
 * end in it. */
static void find_roots_of_pruned(const Report *report, bool *is_outermost)
{
    g_autofree NodeId *tallies = g_new0(NodeId, report->links->len);
    g_autoptr(CallTree) ends = tally_ends(report, tallies);
    for (LinkId id = 0; id < report->links->len; id++) {
        const Node *name = &ends->nodes[tallies[id]];
        is_outermost[id] = tallies[id] != ROOT && name->total == 0 &&
                           (name->self >= ROOT_PART * ends->nodes[name->parent].self ||
                            is_entry_point(&report->names->items[name->symbol]));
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
    double least_value = 100;
    for (LinkId id = 0; id < report->links->len; id++) {
        if (report_link(report, id)->name != report->not_listed)
            least_value = fmin(least_value, report_link(report, id)->value);
    }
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

bool *find_outermost_links(const Report *report, Style style)
{
    bool *is_outermost = g_new0(bool, report->links->len);
    if (style.mode == MODE_GRAPH && !report_is_unpruned(report))
        find_roots_of_pruned(report, is_outermost);
    else
        find_roots_of_marked(report, style, is_outermost);
    return is_outermost;
}
