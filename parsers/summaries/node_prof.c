/* What `node --prof-process` prints. The first three tables and the ticks that are unaccounted for
 * make up the whole. The summary, the entry points and the tree of callers count the same ticks
 * again. */
#include "parsers/common/non_profile.h"
#include "parsers/format.h"
#include "parsers/json/script_frame.h"
#include "parsers/summaries/metric_tables.h"

#define BANNER "Statistical profiling result from "
#define METRIC_ALL "ticks"

typedef enum {
    SECTION_LIBRARIES,
    SECTION_JAVASCRIPT,
    SECTION_CXX,
    SECTION_SUMMARY,
    SECTION_ENTRY_POINTS,
    SECTION_OTHER,
} NodeSection;

static const struct {
    const char *heading;
    const char *metric;
} SECTIONS[SECTION_OTHER] = {
    {"[Shared libraries]:", "libraries"},
    {"[JavaScript]:", "javascript"},
    {"[C++]:", "c++"},
    {"[Summary]:", "summary"},
    {"[C++ entry points]:", "entry-points"},
};

typedef struct {
    MetricTables summary;
    MetricTable *all;
    MetricTable *table;
    NodeSection section;
    bool has_header; /* the current section */
} NodeProf;

static Sniff sniff_node_prof(Span head)
{
    head = head_start(head);
    return span_contains(head, "]:") && find_line_starting(head, "ticks  total  nonlib")
               ? SNIFF_CERTAIN
               : SNIFF_NO;
}

/* Both a name, as `get size`, and a path may have blanks. */
static bool take_place(Span *text, Span *place)
{
    static const char *const starts[] = {"/", "file:", "node:", NULL};
    Span rest = *text;
    for (Span word; take_word(&rest, &word);) {
        if (span_starts_with_any(word, starts) || span_starts_with(span_after(word, 1), ":\\")) {
            *place = span_from(*text, word.data);
            *text = span_trim(span_between(text->data, word.data));
            return true;
        }
    }
    return take_last_word(text, place);
}

/* `JS: *fib /srv/app.js:1:13`. The mark before the name tells which compiler made the code, and a
 * function has a row for each. Other code keeps its kind, as in `Builtin: ArrayPush`. */
static SymbolId javascript_symbol(Reader *reader, Span text)
{
    static const char *const kinds[] = {
        "JS: ", "LazyCompile: ", "Function: ", "Script: ", "Eval: ", NULL};
    Span name = text;
    Span place = {0};
    uint32_t line = 0;
    if (!span_starts_with_any(text, kinds) || !take_through(&name, ": ") ||
        !take_place(&name, &place) || !take_line_number(&place, &line))
        return reader_row_name(reader, text);
    take_line_number(&place, &line);
    while (name.length > 0 && strchr("*~^+", name.data[0]))
        name = span_after(name, 1);
    if (name.length > 0 && !span_is(name, "<anonymous>"))
        return script_frame(reader, name, place, 0);
    g_autofree char *placed =
        g_strdup_printf("(anonymous) %.*s:%u", SPAN_ARGS(source_file_name(place)), line);
    return script_frame(reader, span_of(placed), place, 0);
}

static SymbolId row_symbol(const NodeProf *node, Span text)
{
    Reader *reader = node->summary.reader;
    const char *version = span_find(text, "@");
    if (node->section == SECTION_LIBRARIES)
        return reader_frame(reader, SPAN(""), KIND_NO_SYMBOL, text);
    if (node->section == SECTION_JAVASCRIPT)
        return javascript_symbol(reader, text);
    return reader_row_name(reader, version ? span_between(text.data, version) : text);
}

static void add_ticks(MetricTable *table, SymbolId name, double ticks)
{
    MetricRow row = metric_row_empty();
    row.cells[SUMMARY_TOTAL] = ticks;
    metric_table_add_row(table, name, row);
}

/* `79   25.2%   27.6%  name`, where a library has only the first share. */
static bool read_row(const NodeProf *node, Span line)
{
    Reader *reader = node->summary.reader;
    double ticks = 0;
    size_t shares = 0;
    if (!take_whole_number(&line, &ticks))
        return false;
    for (Span rest = line, word; shares < 2 && take_word(&rest, &word) && take_suffix(&word, "%");
         shares++)
        line = rest;
    line = span_trim_start(line);
    if (shares == 0 || line.length == 0)
        return false;
    if (node->section == SECTION_SUMMARY && span_is(line, "GC")) {
        /* These ticks are in the other rows too. */
        input_add_fact(reader->input, "Garbage collection",
                       span_of(number_with_unit(ticks, UNIT_SAMPLES).text));
        return true;
    }
    const SymbolId name = row_symbol(node, line);
    add_ticks(node->table, name, ticks);
    if (node->section < SECTION_SUMMARY)
        add_ticks(node->all, name, ticks);
    return true;
}

/* `… from isolate-0x1-v8.log, (313 ticks, 161 unaccounted, 0 excluded).` */
static void read_banner(NodeProf *node, Span line)
{
    Reader *reader = node->summary.reader;
    const char *open = span_find_last(line, '(');
    Span counts = open ? span_from(line, open + 1) : SPAN("");
    double numbers[3] = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(numbers) && take_whole_number(&counts, &numbers[i]); i++)
        take_through(&counts, ",");
    metric_tables_begin(&node->summary, SPAN(METRIC_ALL), UNIT_SAMPLES);
    node->all->total += numbers[0] - numbers[2];
    if (numbers[1] > 0)
        add_ticks(node->all, reader_name(reader, SPAN(NAME_UNKNOWN)), numbers[1]);
}

static void read_line(NodeProf *node, Span line)
{
    Reader *reader = node->summary.reader;
    if (span_starts_with(line, "[") && span_ends_with(line, "]:")) {
        node->has_header = false;
        node->section = 0;
        while (node->section < SECTION_OTHER && !span_is(line, SECTIONS[node->section].heading))
            node->section++;
        if (node->section < SECTION_OTHER)
            node->table = metric_tables_begin(
                &node->summary, span_of(SECTIONS[node->section].metric), UNIT_SAMPLES);
        reader_use_line(reader);
    } else if (span_starts_with(line, BANNER)) {
        read_banner(node, line);
        reader_use_line(reader);
    } else if (node->section == SECTION_OTHER) {
        if (!looks_like_run_heading(line))
            reader_ignore_line(reader);
    } else if (span_starts_with(line, "ticks ") && node->has_header) {
        node->section = SECTION_OTHER; /* This table has lost its heading. */
        reader_skip_line(reader);
    } else if (span_starts_with(line, "ticks ")) {
        node->has_header = true;
        reader_ignore_line(reader);
    } else if (read_row(node, line)) {
        reader_use_line(reader);
    }
}

static void read_node_prof(Reader *reader)
{
    Profile *profile = reader->profile;
    NodeProf node = {metric_tables_new(reader), .section = SECTION_OTHER};
    node.all = metric_tables_get(&node.summary, SPAN(METRIC_ALL), UNIT_SAMPLES);
    for (Span line; reader_next_line(reader, &line);)
        read_line(&node, span_trim_start(line));
    metric_tables_finish(&node.summary, METRIC_ALL);
    metric_tables_clear(&node.summary);
    for (size_t row = 0; profile->table && row < profile->table->rows->len; row++)
        profile->samples += table_value(profile->table, row, profile->table->chosen);
    reader->symbol_advice = "Record with `node --cpu-prof`, which gives whole stacks too.";
}

const Format node_prof_format = {
    .name = "node-prof",
    .summary = "the tables that `node --prof-process` prints",
    .sniff = sniff_node_prof,
    .read = read_node_prof,
};
