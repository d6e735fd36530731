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
    double percent; /* these two are of the flat profile */
    double running_sum;
    bool is_in_cycle;
} Row;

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
static bool parse_name(Span text, Row *row)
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

static Row parse_row(Span text)
{
    Row row = {.self = NAN, .callees = NAN};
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

/* What the two listings say of a function. Static functions of one name add up. */
typedef struct {
    double flat_self;
    double flat_percent;
    double flat_calls;
    double graph_self;
    double graph_total;
    double graph_calls;
    bool is_in_graph;
} ListedFunction;

typedef struct {
    Reader *reader;
    GArray *listed;    /* ListedFunction, by SymbolId */
    SymbolId function; /* of the graph's entry, once its line has come; else NO_SYMBOL */
    bool is_in_entry;  /* which a rule must close */
    double flat_total;
    double sample_seconds;
    double scale;
} Parser;

static ListedFunction *listed_function(Parser *parser, SymbolId id)
{
    g_array_set_size(parser->listed, MAX(parser->listed->len, id + 1));
    return &g_array_index(parser->listed, ListedFunction, id);
}

static void read_row(Parser *parser, Row row)
{
    parser->is_in_entry = row.kind != LINE_FLAT;
    /* A cycle as a whole is no function, and each call is listed again under its caller. */
    if (row.name.length == 0 || (row.kind == LINE_CALL && parser->function == NO_SYMBOL))
        return;
    const SymbolId id = reader_name(parser->reader, row.name);
    ListedFunction *listed = listed_function(parser, id);
    const double total = (row.self + row.callees) * parser->scale;
    if (row.kind == LINE_FLAT) {
        listed->flat_self += row.self * parser->scale;
        listed->flat_percent += row.percent;
        listed->flat_calls += row.count;
        parser->flat_total = row.running_sum * parser->scale;
    } else if (row.kind == LINE_FUNCTION) {
        parser->function = id;
        listed->is_in_graph = true;
        listed->graph_self += row.self * parser->scale;
        /* gprof's total leaves out the rest of a cycle. */
        listed->graph_total += row.is_in_cycle ? (double)NAN : total;
        listed->graph_calls += row.count;
    } else {
        const CallWeight call = {parser->function, id, total, row.count};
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
static void read_remark(Parser *parser, Span line)
{
    Span word = {0};
    if (take_prefix(&line, "Each sample counts as ") && take_word(&line, &word))
        parse_number(word, &parser->sample_seconds);
    else if (span_is(line, "no time accumulated"))
        reader_fail(parser->reader, "says that gprof took no samples; let the program run longer");
    else if (is_flat_heading(line) && span_contains(line, " cycles "))
        profile_set_unit(parser->reader->profile, "cycles");
    else if (span_starts_with(line, "(K) "))
        parser->scale = 1000;
}

static void read_line(Parser *parser, Span line)
{
    const Row row = parse_row(line);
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

/* A sample that two functions share is printed as 0.01 s for each, which adds up. */
static double self_weight(const Parser *parser, const ListedFunction *listed)
{
    if (listed->flat_self == 0)
        return listed->graph_self;
    const double by_share = listed->flat_percent / 100 * parser->flat_total;
    return listed->flat_self == 0.01 && by_share > 0.004 && by_share < 0.009
               ? round(by_share * 1e4) / 1e4
               : listed->flat_self;
}

/* Returns the sum of the self weights. */
static double state_functions(const Parser *parser)
{
    double sum = 0;
    for (SymbolId id = 0; id < parser->listed->len; id++) {
        const ListedFunction *listed = &g_array_index(parser->listed, ListedFunction, id);
        const FunctionWeight weight = {
            .symbol = id,
            .self = self_weight(parser, listed),
            .total = listed->is_in_graph ? listed->graph_total : (double)NAN,
            .calls = fmax(listed->flat_calls, listed->graph_calls),
        };
        g_array_append_val(parser->reader->profile->stated, weight);
        sum += weight.self;
    }
    return round(sum * 1e6) / 1e6;
}

static void read_gprof(Reader *reader)
{
    Profile *profile = reader->profile;
    g_autoptr(GArray) listed = g_array_new(false, true, sizeof(ListedFunction));
    Parser parser = {.reader = reader, .listed = listed, .function = NO_SYMBOL, .scale = 1};
    profile_set_unit(profile, UNIT_SECONDS);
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
        profile_note(profile, NOTE_DAMAGE, 0,
                     "The call graph ends inside an entry; it may be cut.");
    profile->total = state_functions(&parser);
    if (parser.sample_seconds > 0)
        profile->samples = round(profile->total / parser.sample_seconds);
    profile_estimate_stacks(profile);
    if (profile_has_estimated_stacks(profile))
        profile_note(profile, NOTE_LIMIT, 0,
                     "gprof takes every call of a function to cost the same.");
}

const Format gprof_format = {
    .name = "gprof",
    .summary = "the flat profile and call graph that gprof prints",
    .sniff = sniff_gprof,
    .read = read_gprof,
};
