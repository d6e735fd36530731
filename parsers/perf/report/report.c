#include "parsers/perf/report/report.h"

Report *report_new(void)
{
    Report *report = g_new0(Report, 1);
    report->names = symbols_new();
    report->modules = symbols_new();
    report->truncated = symbols_intern(report->names, SPAN(NAME_TRUNCATED), KIND_PLACEHOLDER);
    report->not_listed = symbols_intern(report->names, SPAN(NAME_NOT_LISTED), KIND_PLACEHOLDER);
    report->rows = g_array_new(false, false, sizeof(ReportRow));
    report->links = g_array_new(false, false, sizeof(StoredLink));
    report->branches = g_array_new(false, false, sizeof(Branch));
    report->commands = g_array_new(false, true, sizeof(Command));
    report->functions = g_array_new(false, true, sizeof(Function));
    report->function_ids = pair_index_new();
    return report;
}

void report_free(Report *report)
{
    pair_index_free(report->function_ids);
    g_array_unref(report->functions);
    g_array_unref(report->commands);
    g_array_unref(report->branches);
    g_array_unref(report->links);
    g_array_unref(report->rows);
    symbols_free(report->modules);
    symbols_free(report->names);
    g_free(report);
}

static void open_branch(Report *report, LinkId parent, double value)
{
    const Branch branch = {.parent = parent, .first = report->links->len, .value = value};
    g_array_append_val(report->branches, branch);
}

/* Adds a link to the last branch, which is `row`'s. */
static LinkId append_link(Report *report, ReportRow *row, SymbolId name)
{
    const StoredLink link = {.name = name, .branch = report->branches->len - 1};
    report_branch(report, link.branch)->last = report->links->len;
    g_array_append_val(report->links, link);
    row->end = report->links->len;
    row->end_branch = report->branches->len;
    report->max_row_links = MAX(report->max_row_links, row->end - row->head);
    return row->end - 1;
}

static void add_head(Report *report, ReportRow *row)
{
    row->head = report->links->len;
    row->head_branch = report->branches->len;
    open_branch(report, row->head, NAN);
    append_link(report, row, NO_SYMBOL);
}

void report_add_row(Report *report, ReportRow row)
{
    add_head(report, &row);
    g_array_append_val(report->rows, row);
}

LinkId report_add_link(Report *report, LinkId parent, SymbolId name, double value)
{
    ReportRow *row = report_row(report, report->rows->len - 1);
    if (!isnan(value) || parent == row->head || parent + 1 != row->end) {
        report_branch(report, report_stored_link(report, parent)->branch)->forks++;
        open_branch(report, parent, value);
    }
    return append_link(report, row, name);
}

void report_keep_rows(Report *report, size_t count)
{
    g_array_set_size(report->links, report_row(report, count)->head);
    g_array_set_size(report->branches, report_row(report, count)->head_branch);
    g_array_set_size(report->rows, (guint)count);
}

void report_drop_chains(Report *report)
{
    g_array_set_size(report->links, 0);
    g_array_set_size(report->branches, 0);
    for (size_t i = 0; i < report->rows->len; i++)
        add_head(report, report_row(report, i));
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
    g_autoptr(PairIndex) command_places = pair_index_new();
    pair_index_add(report->function_ids, NO_SYMBOL, NO_SYMBOL, report->functions); /* NO_FUNCTION */
    for (uint32_t i = 0; i < report->rows->len; i++) {
        ReportRow *row = report_row(report, i);
        const uint32_t place = pair_index_add(command_places, row->command, 0, report->commands);
        Command *command = &g_array_index(report->commands, Command, place);
        command->name = row->command;
        command->self += row->self;
        command->weight = fmax(command->weight, fmax(command->self, row->children));

        const guint known = report->functions->len;
        row->function =
            pair_index_add(report->function_ids, row->command, row->name, report->functions);
        Function *function = &g_array_index(report->functions, Function, row->function);
        if (row->function == known)
            *function = (Function){.name = row->name, .command = place, .first_row = i};
        function->self += row->self;
        function->children += row->is_counted_twice ? 0 : row->children;
    }
}

FunctionId report_find(const Report *report, SymbolId command, SymbolId name)
{
    const uint32_t id = pair_index_find(report->function_ids, command, name);
    return id == NO_PAIR ? NO_FUNCTION : id;
}
