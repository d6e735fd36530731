#include "parsers/perf/report/checks.h"

#include "parsers/perf/report/sections.h"

enum { FEW_LINES = 3, LINES_PER_UNREAD = 20 };

/* Rows that do not overlap add up to 100, and rounding cannot take them past this. */
#define MAX_SELF 110

/* perf sorts its rows. Where they start again from the top and repeat names, a second report was
 * pasted with no heading of its own. */
static size_t first_row_of_second_report(const Report *report)
{
    size_t restart = 1;
    while (restart < report->rows->len && report_row(report, restart)->children <=
                                              report_row(report, restart - 1)->children + ROUNDING)
        restart++;
    if (restart >= report->rows->len)
        return 0;
    g_autoptr(CallTree) seen = tree_new();
    for (size_t i = 0; i < report->rows->len; i++) {
        const Row *row = report_row(report, i);
        const NodeId command = command_node(seen, row->command);
        if (i < restart)
            tree_child(seen, command, row->name);
        else if (tree_find_child(seen, command, row->name) != NO_NODE)
            return restart;
    }
    return 0;
}

void drop_second_report(Profile *profile, Report *report, const Columns *columns)
{
    const bool is_sorted = columns->kinds[0] <= COLUMN_SELF && columns->levels == 0 &&
                           !columns_have(columns, COLUMN_KEY);
    const size_t first = is_sorted ? first_row_of_second_report(report) : 0;
    if (first == 0)
        return;
    note_second_report(profile, report_row(report, first)->line);
    g_array_set_size(report->links, report_row(report, first)->head);
    g_array_set_size(report->rows, (guint)first);
}

/* A lost line takes with it all that hangs from it. */
static bool is_mostly_unread(const Reader *reader, const Report *report)
{
    return report->rows->len > 0 && reader->unreadable_count > FEW_LINES &&
           reader->unreadable_count * LINES_PER_UNREAD > report->links->len;
}

void refuse_if_unusable(Reader *reader, const Report *report, const Columns *columns,
                        bool is_collapsed)
{
    const double self = report_sum_of_self(report);
    if (report->names->exceeded)
        reader_fail(reader, "%s", report->names->exceeded);
    else if (report->rows->len == 0 && columns->levels > 0)
        reader_fail(reader, "is a hierarchy that has lost its indentation; paste it as code, or "
                            "leave out perf's --hierarchy");
    else if (is_collapsed && columns->separator)
        reader_fail(reader, "has lost its line ends; paste it as code, or leave out perf's -t");
    else if (report->rows->len == 0 && columns->count > 0 && !columns_have(columns, COLUMN_SELF))
        reader_fail(reader, "has no Overhead or Self column; leave out perf's --fields");
    else if (is_mostly_unread(reader, report))
        reader_fail(reader, "is a perf report with too many lines that cannot be read; get it as "
                            "perf wrote it, with `perf report --stdio > FILE`");
    else if (self > MAX_SELF + report->rows->len * ROUNDING / 2)
        reader_fail(reader, "has rows that add up to %s; give one report with its heading",
                    number_percent(self).text);
}
