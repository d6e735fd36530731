#include "parsers/tracers/ftrace_graph_line.h"

#include <math.h>

enum { MAX_COLUMN_BYTES = 48, MAX_COLUMNS = 6, INDENT = 2 };

static bool parse_task(Span text, Span *command, uint32_t *pid)
{
    text = span_trim(text);
    const char *dash = span_find_last(text, '-');
    Span digits = span_from(text, dash ? dash + 1 : span_end(text));
    if (!span_is_digits(digits) || !take_id(&digits, pid))
        return false;
    *command = span_between(text.data, dash);
    return true;
}

static bool take_cpu(Span *text, GraphLine *line)
{
    Span rest = span_trim_start(*text);
    uint32_t cpu = 0;
    if (!take_id(&rest, &cpu) || cpu >= FTRACE_MAX_CPUS || !take_prefix(&rest, ")"))
        return false;
    line->cpu = cpu;
    line->microseconds = NAN; /* That was the relative time. */
    *text = rest;
    return true;
}

static bool parse_duration(Span text, double *microseconds)
{
    if (!take_suffix(&text, "us") || text.length == 0)
        return false;
    if (strchr("+!#*@$", text.data[0]))
        text = span_after(text, 1);
    return parse_number(span_trim(text), microseconds);
}

static bool take_column(Span *text, GraphLine *line)
{
    const char *bar = memchr(text->data, '|', span_head(*text, MAX_COLUMN_BYTES).length);
    if (!bar)
        return false;
    const Span column = span_trim(span_between(text->data, bar));
    if (column.length == 0) {
        line->microseconds = NAN;
    } else if (span_starts_with(column, "/*")) {
        return false;
    } else if (!parse_duration(column, &line->microseconds) &&
               !parse_number(column, &line->seconds) &&
               !parse_task(column, &line->command, &line->pid)) {
        const bool is_flags = column.length <= strlen("d..1.") && !span_contains(column, "(");
        if (!is_flags)
            return false;
    }
    *text = span_from(*text, bar + 1);
    return true;
}

static bool parse_switch(Span text, GraphLine *line)
{
    const char *arrow = span_find(text, " => ");
    return arrow &&
           parse_task(span_between(text.data, arrow), &line->previous_command,
                      &line->previous_pid) &&
           parse_task(span_from(text, arrow + strlen(" => ")), &line->command, &line->pid);
}

/* Arguments, return values and callers may stand in the parentheses and in comments. */
static GraphLineKind parse_call(Span text, GraphLine *line)
{
    if (take_prefix(&text, "}")) {
        text = span_trim_start(text);
        line->function = take_prefix(&text, "/* ") && span_contains(text, "*/") ? text : SPAN("");
        return GRAPH_EXIT;
    }
    if (span_starts_with(text, "/*") || span_contains(text, "====="))
        return GRAPH_MARK;
    if (text.length == 0 || !(g_ascii_isalnum(text.data[0]) || text.data[0] == '_'))
        return GRAPH_BROKEN;
    line->function = text;
    if (span_contains(text, ");"))
        return GRAPH_LEAF;
    return span_contains(text, ") {") || span_contains(text, "*/ {") ? GRAPH_ENTRY : GRAPH_BROKEN;
}

/* trace-cmd prints calls as events, among any others. */
static bool take_record(Span *text, GraphLine *line)
{
    FtraceRecord record;
    if (!span_contains(*text, "funcgraph_e") || !ftrace_parse_record(*text, &record) ||
        !(take_prefix(&record.rest, "funcgraph_entry:") ||
          take_prefix(&record.rest, "funcgraph_exit:")))
        return false;
    line->seconds = record.seconds;
    line->cpu = record.cpu;
    line->pid = record.pid;
    line->command = record.command;
    *text = record.rest;
    return true;
}

/* The dashes around a switch, or an event that trace-cmd prints among the calls. */
static bool is_rule_or_event(Span text)
{
    FtraceRecord record;
    return span_starts_with(span_trim_start(text), "----------") ||
           (!span_contains(text, "funcgraph_") && ftrace_parse_record(text, &record));
}

GraphLine graph_parse_line(Span text)
{
    GraphLine line = {
        .seconds = NAN, .microseconds = NAN, .pid = GRAPH_UNSTATED, .depth = GRAPH_UNSTATED};
    const Span whole = text;
    bool has_cpu = take_record(&text, &line);
    size_t columns = 0;
    for (; columns < MAX_COLUMNS; columns++) {
        has_cpu = has_cpu || take_cpu(&text, &line);
        if (!take_column(&text, &line))
            break;
    }
    const Span call = span_trim_start(text);
    const size_t indent = text.length - call.length;
    if (columns == 0 && has_cpu && parse_switch(call, &line)) {
        line.kind = GRAPH_SWITCH;
    } else if (columns > 0 || has_cpu) {
        line.kind = parse_call(call, &line);
        line.depth = indent >= INDENT ? (uint32_t)(indent / INDENT - 1) : GRAPH_UNSTATED;
    }
    /* A numbered list and a Markdown table each begin like a line of the trace. */
    const bool is_surely_trace = !isnan(line.microseconds) || (has_cpu && columns > 0);
    if (line.kind == GRAPH_BROKEN && !is_surely_trace)
        line.kind = GRAPH_OTHER;
    if (line.kind == GRAPH_OTHER && is_rule_or_event(whole))
        line.kind = GRAPH_MARK;
    return line;
}
