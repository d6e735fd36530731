/* What gprof prints: a flat profile, a call graph, or both, in either order and with or without the
 * explanations. Headings are translated, so a line is known by the shape of its numbers. */
#include "model/calls.h"
#include "parsers/common/non_profile.h"
#include "parsers/format.h"

#include <math.h>

typedef enum {
    LINE_OTHER,
    LINE_FLAT,     /* `60.00 3.00 3.00 [calls self/call total/call] name` */
    LINE_FUNCTION, /* `[2] 100.0 0.16 1.77 [1+5] name [2]` */
    LINE_CALL,     /* `[0.16 1.77] 3/6 name [6]`: a caller above the function, a callee below */
} LineKind;

typedef struct {
    LineKind kind;
    Span name;
    double self; /* both are NAN for a call within a cycle */
    double callees;
    double count;
    double percent;     /* of `self` in the flat profile, and with `callees` in the graph */
    double running_sum; /* of the flat profile */
    bool is_in_cycle;
} GprofRow;

static bool take_decimal(Span *text, double *value)
{
    Span rest = *text;
    Span word;
    if (!take_word(&rest, &word) || !span_contains(word, ".") || !parse_number(word, value))
        return false;
    *text = rest;
    return true;
}

/* `3`; `3/6`, which is three of the callee's six; or `1+5`, where the five are recursive. */
static bool take_count(Span *text, double *count)
{
    Span rest = *text;
    Span word;
    if (!take_word(&rest, &word) || !parse_number(span_leading_digits(word), count))
        return false;
    Span second = span_after(word, span_leading_digits(word).length);
    double recursive = 0;
    if (second.length > 0 && !(take_prefix(&second, "/") && span_is_digits(second)) &&
        !(take_prefix(&second, "+") && parse_number(second, &recursive)))
        return false;
    *count += recursive;
    *text = rest;
    return true;
}

static bool is_index(Span word)
{
    return ((take_prefix(&word, "[") && take_suffix(&word, "]")) ||
            (take_prefix(&word, "(") && take_suffix(&word, ")"))) &&
           span_is_digits(word);
}

/* Takes the name from `name <cycle 1> [4]`, and says whether the index is there. */
static bool parse_name(Span text, GprofRow *row)
{
    Span rest = text;
    Span last = {0};
    const bool has_index = take_last_word(&rest, &last) && is_index(last);
    row->name = span_trim(has_index ? rest : text);
    const char *cycle = span_ends_with(row->name, ">") ? span_find(row->name, "<cycle ") : NULL;
    row->is_in_cycle = cycle != NULL;
    row->name = cycle ? span_trim_end(span_between(row->name.data, cycle)) : row->name;
    return has_index;
}

static GprofRow parse_row(Span text)
{
    GprofRow row = {.self = NAN, .callees = NAN};
    Span rest = text;
    Span first = {0};
    double unused = 0;
    const bool is_indexed = take_word(&rest, &first) && is_index(first);
    text = is_indexed ? rest : text;
    double numbers[3];
    size_t count = 0;
    while (count < 3 && take_decimal(&text, &numbers[count]))
        count++;
    const bool has_count = take_count(&text, &row.count);
    if (count == 3 && !is_indexed) {
        row.percent = numbers[0];
        row.running_sum = numbers[1];
        row.self = numbers[2];
        for (int per_call = 0; has_count && per_call < 2; per_call++) {
            if (!take_decimal(&text, &unused))
                return row;
        }
        parse_name(text, &row);
        row.kind = row.name.length > 0 && !is_digit(row.name.data[0]) ? LINE_FLAT : LINE_OTHER;
    } else if (parse_name(text, &row) && (is_indexed ? count == 3 : has_count && count != 1)) {
        row.kind = is_indexed ? LINE_FUNCTION : LINE_CALL;
        row.percent = is_indexed ? numbers[0] : 0;
        row.self = count > 0 ? numbers[count - 2] : (double)NAN;
        row.callees = count > 0 ? numbers[count - 1] : (double)NAN;
    }
    return row;
}

static bool is_flat_heading(Span line)
{
    line = span_trim_start(line);
    return (span_contains(line, "/call") && span_ends_with(line, "name")) ||
           (span_starts_with(line, "%") && span_contains(line, " cumul"));
}

static Sniff sniff_gprof(Span head)
{
    if (!span_contains(head, "/call") && !span_contains(head, "cumul") &&
        !span_contains(head, "[1] "))
        return SNIFF_NO;
    bool has_heading = false;
    for (Span line; take_line(&head, &line);) {
        has_heading |= is_flat_heading(line);
        const LineKind kind = parse_row(line).kind;
        if (kind == LINE_FUNCTION || (has_heading && kind == LINE_FLAT))
            return SNIFF_STRONG;
        if (span_is(span_trim(line), "no time accumulated"))
            return SNIFF_STRONG;
    }
    return SNIFF_NO;
}

/* What the two listings say of a function, in their own unit. Static functions of one name add up.
 */
typedef struct {
    double flat_self;
    double flat_percent;
    double flat_calls;
    double graph_self;
    double graph_total;
    double graph_percent;
    double graph_calls;
    bool is_in_graph;
} ListedFunction;

typedef struct {
    Reader *reader;
    GArray *listed;    /* ListedFunction, by SymbolId */
    SymbolId function; /* of the graph's entry, once its line has come; else NO_SYMBOL */
    bool is_in_entry;  /* which a rule must close */
    double running_sum;
    double flat_seconds; /* these three are of the rows that are there */
    double flat_percent;
    double flat_rows;
    GprofRow widest_entry; /* of the graph; its name is gone */
    double sample_seconds;
    double scale;
} GprofParser;

static ListedFunction *listed_function(GprofParser *parser, SymbolId id)
{
    g_array_set_size(parser->listed, MAX(parser->listed->len, id + 1));
    return &g_array_index(parser->listed, ListedFunction, id);
}

/* Seconds are printed with two decimals, and so are the flat profile's percentages. */
static const double ROUNDING = 0.005;
static const double GRAPH_PERCENT_ROUNDING = 0.05;

/* The running sum was rounded only once, so its step is better than the row's own seconds, unless
 * rows before this one were not pasted. */
static void count_flat_row(GprofParser *parser, GprofRow row)
{
    const double step = row.running_sum - parser->running_sum;
    parser->flat_seconds += fabs(step - row.self) < 3 * ROUNDING ? step : row.self;
    parser->running_sum = row.running_sum;
    parser->flat_percent += row.percent;
    parser->flat_rows++;
}

static void read_row(GprofParser *parser, GprofRow row)
{
    parser->is_in_entry = row.kind != LINE_FLAT;
    /* A cycle as a whole is no function, and each call is listed again under its caller. */
    if (row.name.length == 0 || (row.kind == LINE_CALL && parser->function == NO_SYMBOL))
        return;
    const SymbolId id = reader_name(parser->reader, row.name);
    ListedFunction *listed = listed_function(parser, id);
    const double total = row.self + row.callees;
    if (row.kind == LINE_FLAT) {
        listed->flat_self += row.self;
        listed->flat_percent += row.percent;
        listed->flat_calls += row.count;
        count_flat_row(parser, row);
    } else if (row.kind == LINE_FUNCTION) {
        parser->function = id;
        listed->is_in_graph = true;
        listed->graph_self += row.self;
        listed->graph_percent += row.percent;
        if (row.percent > parser->widest_entry.percent)
            parser->widest_entry = row;
        /* gprof's total leaves out the rest of a cycle. */
        listed->graph_total += row.is_in_cycle ? (double)NAN : total;
        listed->graph_calls += row.count;
    } else {
        const CallWeight call = {parser->function, id, total * parser->scale, row.count};
        g_array_append_val(parser->reader->profile->calls, call);
    }
}

static bool is_rule(Span line)
{
    return span_starts_with(line, "--------");
}

static bool looks_like_row(Span line)
{
    Span first = {0};
    double unused = 0;
    Span rest = line;
    if (take_word(&rest, &first) && is_index(first))
        line = rest;
    return take_decimal(&line, &unused);
}

/* Simulators count cycles, in thousands, and say so in the heading of the flat profile. */
static void read_remark(GprofParser *parser, Span line)
{
    Span word = {0};
    if (take_prefix(&line, "Each sample counts as ") && take_word(&line, &word))
        parse_number(word, &parser->sample_seconds);
    else if (span_is(line, "no time accumulated"))
        reader_fail(parser->reader, "says that gprof took no samples; let the program run longer");
    else if (is_flat_heading(line) && span_contains(line, " cycles "))
        metric_set_unit(&parser->reader->profile->metric, "cycles");
    else if (span_starts_with(line, "(K) "))
        parser->scale = 1000;
}

static void read_line(GprofParser *parser, Span line)
{
    const GprofRow row = parse_row(line);
    if (row.kind != LINE_OTHER) {
        read_row(parser, row);
        reader_use_line(parser->reader);
    } else if (is_rule(line) || span_starts_with(line, "<")) {
        parser->function = NO_SYMBOL;
        parser->is_in_entry = false;
        reader_ignore_line(parser->reader);
    } else if (looks_like_row(line) || parser->is_in_entry) {
        reader_skip_line(parser->reader);
    } else if (!looks_like_run_heading(line)) {
        read_remark(parser, line);
        reader_ignore_line(parser->reader); /* an explanation, a heading or the index */
    }
}

/* The seconds that are 100%, which are more than the rows' where only some were pasted. */
static double whole_seconds(const GprofParser *parser)
{
    const GprofRow *widest = &parser->widest_entry;
    if (parser->flat_percent == 0)
        return widest->percent > 0 ? (widest->self + widest->callees) / widest->percent * 100 : 0;
    if (fabs(parser->flat_percent - 100) <= ROUNDING * parser->flat_rows)
        return parser->flat_seconds;
    return parser->flat_seconds / parser->flat_percent * 100;
}

typedef struct {
    double value;
    double rounding;
} Rounded;

/* In a run of 0.2 s a row of 2.40% is printed as 0.00 s, and a sample that two functions share as
 * 0.01 s for each. So the percentage serves where it tells more than the seconds do. */
static double finer_seconds(Rounded seconds, Rounded percent, double whole)
{
    const double by_share = percent.value / 100 * whole;
    const double share_rounding = percent.rounding / 100 * whole;
    const double difference = fabs(by_share - seconds.value);
    if (!(difference > share_rounding &&
          difference <= seconds.rounding + 2 * ROUNDING * percent.value / 100 + share_rounding))
        return seconds.value;
    const double steps = pow(10, floor(-log10(2 * share_rounding)));
    return round(by_share * steps) / steps;
}

static FunctionWeight function_weight(const GprofParser *parser, SymbolId id, double whole)
{
    const ListedFunction *listed = &g_array_index(parser->listed, ListedFunction, id);
    const double flat_self = finer_seconds((Rounded){listed->flat_self, ROUNDING},
                                           (Rounded){listed->flat_percent, ROUNDING}, whole);
    const double self = flat_self > 0 ? flat_self : listed->graph_self;
    const double total =
        finer_seconds((Rounded){listed->graph_total, 2 * ROUNDING},
                      (Rounded){listed->graph_percent, GRAPH_PERCENT_ROUNDING}, whole);
    return (FunctionWeight){
        .symbol = id,
        .self = self * parser->scale,
        .total =
            listed->is_in_graph && !isnan(total) ? fmax(total, self) * parser->scale : (double)NAN,
        .calls = fmax(listed->flat_calls, listed->graph_calls),
    };
}

/* Sets the total too. Returns the part of it that is in functions whose rows are missing. */
static double state_functions(const GprofParser *parser)
{
    Profile *profile = parser->reader->profile;
    const double whole = whole_seconds(parser);
    double sum = 0;
    for (SymbolId id = 0; id < parser->listed->len; id++) {
        const FunctionWeight weight = function_weight(parser, id, whole);
        g_array_append_val(profile->stated, weight);
        sum += weight.self;
    }
    const double missing = whole - sum / parser->scale;
    const double rounding =
        parser->flat_percent > 0
            ? ROUNDING + ROUNDING / 100 * parser->flat_rows * whole
            : ROUNDING * (parser->listed->len + 2) + GRAPH_PERCENT_ROUNDING / 100 * whole;
    const double not_listed = missing > rounding ? round(missing * 100) / 100 * parser->scale : 0;
    profile->total = round((sum + not_listed) * 1e6) / 1e6;
    return not_listed;
}

static void read_gprof(Reader *reader)
{
    Profile *profile = reader->profile;
    g_autoptr(GArray) listed = g_array_new(false, true, sizeof(ListedFunction));
    GprofParser parser = {.reader = reader, .listed = listed, .function = NO_SYMBOL, .scale = 1};
    metric_set_unit(&profile->metric, UNIT_SECONDS);
    for (Span line; reader_next_line(reader, &line);) {
        line = span_trim_start(line);
        if (line.length > 0 && line.data[0] != '\f')
            read_line(&parser, line);
        else if (line.length > 0)
            reader_ignore_line(reader);
    }
    if (reader_failed(reader))
        return;
    if (parser.is_in_entry)
        input_note(profile->input, NOTE_DAMAGE, 0,
                   "The call graph ends inside an entry; it may be cut.");
    const double not_listed = state_functions(&parser);
    if (parser.sample_seconds > 0)
        profile->samples = round(profile->total / parser.sample_seconds);
    profile_estimate_stacks(profile);
    if (not_listed > 0) {
        reader_add_not_listed(reader, not_listed);
        input_note(profile->input, NOTE_LIMIT, 0,
                   "Rows are missing, whose time is " NAME_NOT_LISTED ".");
    }
    if (profile_has_estimated_stacks(profile))
        input_note(profile->input, NOTE_LIMIT, 0,
                   "gprof takes every call of a function to cost the same.");
}

const Format gprof_format = {
    .name = "gprof",
    .summary = "the flat profile and call graph that gprof prints",
    .sniff = sniff_gprof,
    .read = read_gprof,
};
