/* What `python -X importtime` prints. A module's line follows those of the modules that it
 * imports. */
#include "parsers/common/doubt.h"
#include "parsers/common/non_profile.h"
#include "parsers/common/printed_tree.h"
#include "parsers/format.h"

#define MARK "import time:"

/* Modules at the top have one blank before them, and each level adds two. */
enum { TOP_INDENT = 1, LEVEL_INDENT = 2 };

/* `import time:   200 |   400 |   mill.parts`, perhaps after what the program itself printed. */
static bool parse_row(Span line, PrintedRow *row, Span *name)
{
    Span self = {0};
    Span cumulative = {0};
    if (!take_through(&line, MARK) || !take_field(&line, '|', &self) ||
        !take_field(&line, '|', &cumulative) || !line.data)
        return false;
    /* Python rounds each number up to a whole microsecond. */
    *row = (PrintedRow){.indent = take_indent(&line), .rounding = 1};
    *name = line;
    return parse_whole_number(span_trim(self), &row->self) &&
           parse_whole_number(span_trim(cumulative), &row->weight) && line.length > 0;
}

static Sniff sniff_importtime(Span head)
{
    const char *mark = find_line_starting(span_head(head, 1 << 16), MARK);
    Span rest = mark ? span_head(span_from(head, mark), 4096) : SPAN("");
    for (Span line, name; take_line(&rest, &line);) {
        PrintedRow row;
        if (parse_row(line, &row, &name))
            return SNIFF_CERTAIN;
    }
    return SNIFF_NO;
}

/* The heading, a module that was loaded before, or the program's own message. */
static bool is_remark(Span line)
{
    return span_contains(line, MARK " self [us] |") || span_contains(line, MARK " cached ") ||
           (!span_contains(line, MARK) && !span_contains(line, "|") &&
            !looks_like_run_heading(line));
}

/* Backwards, each parent comes before its children. */
static void add_rows(Reader *reader, const GArray *rows)
{
    g_auto(PrintedTree) printed = printed_tree_new(reader, TREE_OF_CALLEES);
    size_t deepest_allowed = TOP_INDENT;
    reader->line = 0;
    for (guint i = rows->len; i > 0 && !reader_failed(reader); i--) {
        const PrintedRow row = g_array_index(rows, PrintedRow, i - 1);
        if (row.indent > deepest_allowed) {
            const SymbolId lost = reader_name(reader, SPAN(NAME_TRUNCATED));
            printed_tree_add_row(&printed, (PrintedRow){deepest_allowed, lost, NAN, .self = 0});
            input_note(reader->input, NOTE_DAMAGE, 0,
                       "Some modules lack the line of the one that imported them.");
        }
        printed_tree_add_row(&printed, row);
        deepest_allowed = row.indent + LEVEL_INDENT;
    }
    printed_tree_finish(&printed, 1);
}

/* Whether over 5% of the time disagrees with the rows that stand under it. */
static bool nests_badly(const GArray *rows)
{
    g_autoptr(GArray) open = g_array_new(false, false, sizeof(PrintedRow));
    double error = 0;
    double total = 0;
    for (guint i = 0; i < rows->len; i++) {
        const PrintedRow row = g_array_index(rows, PrintedRow, i);
        double parts = row.self;
        for (; open->len > 0 && g_array_index(open, PrintedRow, open->len - 1).indent > row.indent;
             g_array_set_size(open, open->len - 1))
            parts += g_array_index(open, PrintedRow, open->len - 1).weight;
        g_array_append_val(open, row);
        error += fabs(row.weight - parts);
        total += row.self;
    }
    return note_kind_of_doubt(error, total) == NOTE_DAMAGE;
}

static void add_flat_rows(Reader *reader, const GArray *rows)
{
    for (guint i = 0; i < rows->len; i++) {
        const PrintedRow row = g_array_index(rows, PrintedRow, i);
        reader_add_sample(reader, (Sample){.stack = reader_stack(reader, &row.frame, 1),
                                           .thread = NO_SYMBOL,
                                           .weight = row.self});
    }
    input_note(
        reader->input, NOTE_DAMAGE, 0,
        "Several processes or threads imported at once, so each module has only its own time.");
}

static void read_importtime(Reader *reader)
{
    g_autoptr(GArray) rows = g_array_new(false, false, sizeof(PrintedRow));
    reader_offer_metric(reader, SPAN("import time"));
    metric_set_unit(&reader->profile->metric, UNIT_MICROSECONDS);
    reader->profile->metric.quantity = QUANTITY_WALL_TIME;
    /* Each process prints a heading, and threads give each other negative times. */
    size_t writers = 0;
    for (Span line, name; reader_next_line(reader, &line);) {
        PrintedRow row;
        writers += span_contains(line, MARK " self [us] |") ||
                   (span_contains(line, MARK) && span_contains(line, " -"));
        if (parse_row(line, &row, &name)) {
            row.frame = reader_name(reader, name);
            g_array_append_val(rows, row);
            reader_use_line(reader);
        } else if (is_remark(line)) {
            reader_ignore_line(reader);
        } else if (span_contains(line, MARK)) {
            reader_skip_line(reader);
        }
    }
    if (writers > 1 && nests_badly(rows))
        add_flat_rows(reader, rows);
    else
        add_rows(reader, rows);
}

const Format importtime_format = {
    .name = "importtime",
    .summary = "the output of `python -X importtime`",
    .sniff = sniff_importtime,
    .read = read_importtime,
};
