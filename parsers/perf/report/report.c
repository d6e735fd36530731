#include "parsers/perf/report/report.h"

#include <math.h>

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

void report_add_row(Report *report, Row row)
{
    const Link head = {.parent = report->links->len, .name = NO_SYMBOL, .value = NAN};
    row.head = report->links->len;
    row.end = row.head + 1;
    g_array_append_val(report->links, head);
    g_array_append_val(report->rows, row);
}

LinkId report_add_link(Report *report, LinkId parent, SymbolId name, double value)
{
    Row *row = report_row(report, report->rows->len - 1);
    const Link link = {.parent = parent, .name = name, .value = value};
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

double report_sum_of_self(const Report *report)
{
    double sum = 0;
    for (size_t i = 0; i < report->rows->len; i++)
        sum += report_row(report, i)->self;
    return sum;
}

bool report_lacks_rows(const Report *report)
{
    return report_sum_of_self(report) < 100 - (report->rows->len + 1) * ROUNDING;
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
        index->nodes[below].total += row->is_counted_twice ? 0 : row->children;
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
