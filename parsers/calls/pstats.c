/* Python's cProfile and profile: the file that `-o` writes, and the table that pstats prints. */
#include "model/calls.h"
#include "parsers/calls/marshal.h"
#include "parsers/format.h"

#include <math.h>

/* A built-in is named as pstats prints it, `{built-in method posix.stat}`, less any address. */
static SymbolId built_in_frame(Reader *reader, Span name)
{
    const bool is_bracketed = (take_prefix(&name, "<") && take_suffix(&name, ">")) ||
                              (take_prefix(&name, "{") && take_suffix(&name, "}"));
    const char *address = span_find(name, " at 0x");
    name = address ? span_between(name.data, address) : name;
    g_autofree char *printed = g_strdup_printf("{%.*s}", SPAN_ARGS(name));
    return reader_frame(reader, is_bracketed ? span_of(printed) : name, KIND_LIBRARY, SPAN(""));
}

static SymbolId function_frame(Reader *reader, Span file, double line, Span name)
{
    if (span_is(file, "~") || file.length == 0)
        return built_in_frame(reader, name);
    const Frame frame = {.name = name, .file = file, .line = (uint32_t)fmin(line, UINT32_MAX)};
    return reader_source_frame(reader, &frame);
}

/* Two `__init__` in one file differ only in their line, and so are one function in a figure. Its
 * total must not count the time twice where one of them calls the other. */
static void discount_nested_namesakes(Profile *profile)
{
    const uint32_t count = profile->symbols->count;
    g_autoptr(Symbols) lineless = symbols_new();
    g_autofree SymbolId *functions = g_new(SymbolId, count);
    for (SymbolId id = 0; id < count; id++) {
        Frame frame = symbol_frame(profile_symbol(profile, id));
        frame.line = 0;
        functions[id] = symbols_intern_frame(lineless, &frame);
    }
    g_autofree uint32_t *open_calls = g_new0(uint32_t, count);
    g_autofree double *nested = g_new0(double, count);
    tree_sum(profile->tree);
    for (TreeWalk walk = tree_walk(profile->tree); tree_walk_next(&walk);) {
        const Node *node = &walk.nodes[walk.node];
        if (walk.leaving)
            open_calls[functions[node->symbol]]--;
        else if (open_calls[functions[node->symbol]]++ > 0)
            nested[node->symbol] += node->total;
    }
    for (guint i = 0; i < profile->stated->len; i++) {
        FunctionWeight *weight = &g_array_index(profile->stated, FunctionWeight, i);
        weight->total = fmax(weight->total - nested[weight->symbol], 0);
    }
}

static void finish(Reader *reader, double stated_total)
{
    Profile *profile = reader->profile;
    if (reader_failed(reader) || profile->stated->len == 0)
        return;
    double sum = 0;
    for (guint i = 0; i < profile->stated->len; i++)
        sum += g_array_index(profile->stated, FunctionWeight, i).self;
    profile->total = fmax(sum, stated_total);
    profile_set_unit(profile, UNIT_SECONDS);
    profile_estimate_stacks(profile);
    g_array_append_vals(profile->lines, profile->stated->data, profile->stated->len);
    discount_nested_namesakes(profile);
    /* A table that is sorted by cumulative time and cut short may have no self time at all. */
    const double rounding = sum > 0 ? 0.0005 * (profile->stated->len + 1) : 0;
    if (stated_total - sum > rounding)
        reader_add_not_listed(reader, round((stated_total - sum) * 1e3) / 1e3);
}

/* The file: {(file, line, name): (primitive calls, calls, self, total, {caller: figures})}. */

static Sniff sniff_marshalled(Span head)
{
    if (head.length == 0 || (head.data[0] & 0x7F) != '{')
        return SNIFF_NO;
    g_auto(Marshal) marshal = marshal_new(head);
    marshal_next(&marshal);
    marshal_item(&marshal, marshal_next(&marshal), 2, MARSHAL_TEXT);
    marshal_item(&marshal, marshal_next(&marshal), 4, MARSHAL_DICT);
    return marshal.cursor.has_failed ? SNIFF_NO : SNIFF_CERTAIN;
}

/* A timer that is corrected for its own cost can give a little less than nothing. */
static double amount(Marshal *marshal, MarshalValue value)
{
    marshal->cursor.has_failed |= !(fabs(value.number) < 1e100);
    return marshal->cursor.has_failed ? 0 : fmax(value.number, 0);
}

static double item_amount(Marshal *marshal, MarshalValue tuple, size_t index)
{
    return amount(marshal, marshal_item(marshal, tuple, index, MARSHAL_NUMBER));
}

static SymbolId key_frame(Reader *reader, Marshal *marshal, MarshalValue key)
{
    const Span file = marshal_item(marshal, key, 0, MARSHAL_TEXT).text;
    const Span name = marshal_item(marshal, key, 2, MARSHAL_TEXT).text;
    return function_frame(reader, file, item_amount(marshal, key, 1), name);
}

static bool next_key(Marshal *marshal, MarshalValue *key)
{
    *key = marshal_next(marshal);
    return !marshal->cursor.has_failed && key->type != MARSHAL_END;
}

/* cProfile gives (calls, primitive calls, self, total) for each caller, and profile only calls. */
static void read_callers(Reader *reader, Marshal *marshal, SymbolId callee)
{
    for (MarshalValue key; next_key(marshal, &key);) {
        CallWeight call = {key_frame(reader, marshal, key), callee, NAN, 0};
        const MarshalValue figures = marshal_next(marshal);
        if (figures.type == MARSHAL_NUMBER) {
            call.count = amount(marshal, figures);
            profile_note(reader->profile, NOTE_LIMIT, 0,
                         "Calls are counted but not timed, so each is taken to cost the same.");
        } else {
            call.count = item_amount(marshal, figures, 0);
            call.weight = item_amount(marshal, figures, 3);
        }
        g_array_append_val(reader->profile->calls, call);
    }
}

static void read_marshalled(Reader *reader)
{
    Span bytes;
    if (!reader_whole(reader, &bytes))
        return;
    g_auto(Marshal) marshal = marshal_new(bytes);
    marshal.cursor.has_failed |= marshal_next(&marshal).type != MARSHAL_DICT;
    for (MarshalValue key; next_key(&marshal, &key) && !reader_failed(reader);) {
        const MarshalValue figures = marshal_next(&marshal);
        const FunctionWeight weight = {
            .symbol = key_frame(reader, &marshal, key),
            .calls = item_amount(&marshal, figures, 1),
            .self = item_amount(&marshal, figures, 2),
            .total = item_amount(&marshal, figures, 3),
        };
        g_array_append_val(reader->profile->stated, weight);
        marshal_item(&marshal, figures, 4, MARSHAL_DICT);
        read_callers(reader, &marshal, weight.symbol);
    }
    if (marshal.cursor.has_failed || marshal.cursor.rest.length > 0)
        reader_fail(reader, "is a Python profile that is cut or damaged; write it again");
    finish(reader, 0);
}

static const Format marshalled_format = {
    .name = "pstats",
    .is_binary = true,
    .sniff = sniff_marshalled,
    .read = read_marshalled,
};

/* The table: `310/8 1.250 0.004 5.250 0.656 walk.py:7(descend)`. */

typedef struct {
    double calls;
    double self;
    double total;
    Span function;
} Row;

static bool take_seconds(Span *text, double *value)
{
    Span word = {0};
    const bool is_negative = take_word(text, &word) && take_prefix(&word, "-");
    const bool is_number = span_contains(word, ".") && parse_number(word, value);
    *value = is_negative ? 0 : *value;
    return is_number;
}

/* Where there are no calls to divide by, a time for each call is blank. */
static bool parse_row(Span text, Row *row)
{
    Span primitive = {0};
    Span calls = {0};
    double per_call = 0;
    if (!take_word(&text, &primitive) || !take_field(&primitive, '/', &calls) ||
        !span_is_digits(calls) || (primitive.data && !span_is_digits(primitive)))
        return false;
    const bool has_primitive = !span_is(primitive.data ? primitive : calls, "0");
    if (!parse_number(calls, &row->calls) || !take_seconds(&text, &row->self) ||
        (row->calls > 0 && !take_seconds(&text, &per_call)) || !take_seconds(&text, &row->total) ||
        (has_primitive && !take_seconds(&text, &per_call)))
        return false;
    row->function = span_trim_start(text);
    return span_ends_with(text, ")") || span_ends_with(text, "}");
}

/* `file:line(name)`, where both the file and the name may hold any of those marks. */
static SymbolId printed_frame(Reader *reader, Span text)
{
    for (const char *colon = text.data; span_ends_with(text, ")") && colon < span_end(text);
         colon++) {
        const Span rest = span_from(text, colon + 1);
        const Span digits = *colon == ':' ? span_leading_digits(rest) : SPAN("");
        Span name = span_after(rest, digits.length);
        double line = 0;
        if (parse_number(digits, &line) && take_prefix(&name, "(") && take_suffix(&name, ")"))
            return function_frame(reader, span_between(text.data, colon), line, name);
    }
    return built_in_frame(reader, text);
}

static bool is_heading(Span line)
{
    return span_starts_with(line, "ncalls ") && span_contains(line, "tottime") &&
           span_ends_with(line, "filename:lineno(function)");
}

static Sniff sniff_printed(Span head)
{
    if (!span_contains(head, "filename:lineno(function)"))
        return SNIFF_NO;
    for (Span line; take_line(&head, &line);) {
        if (is_heading(span_trim_start(line)))
            return SNIFF_CERTAIN;
    }
    return SNIFF_NO;
}

/* `90412 function calls (90110 primitive calls) in 6.000 seconds`. */
static bool parse_summary(Span line, double *seconds)
{
    return span_ends_with(line, " seconds") && span_contains(line, " function calls ") &&
           take_through(&line, " in ") && take_seconds(&line, seconds);
}

/* `Mon Jan  5 10:00:00 2026    oven.pstats`, where the date is always 24 characters. */
static bool is_file_line(Span line)
{
    return span_starts_with(span_after(line, 13), ":") &&
           span_starts_with(span_after(line, 16), ":") &&
           span_is_digits(span_head(span_after(line, 20), 4));
}

typedef struct {
    Reader *reader;
    char *summary; /* the line of the first profile in the input */
    double seconds;
    Symbols *listed; /* the functions as they were printed */
    bool is_in_other_profile;
    bool is_in_callers;
} Parser;

static void read_summary(Parser *parser, Span line, double seconds)
{
    if (!parser->summary) {
        parser->summary = span_copy(line);
        parser->seconds = seconds;
    }
    parser->is_in_other_profile = !span_is(line, parser->summary);
    if (parser->is_in_other_profile)
        profile_note(parser->reader->profile, NOTE_DAMAGE, parser->reader->line,
                     "Only the first profile is read; put each in a file of its own.");
}

/* People print one profile in several orders, so a function that was listed is not added again. */
static void add_row(const Parser *parser, const Row *row)
{
    Profile *profile = parser->reader->profile;
    const uint32_t known = parser->listed->count;
    const FunctionWeight weight = {printed_frame(parser->reader, row->function), row->self,
                                   row->total, row->calls};
    if (symbols_intern(parser->listed, row->function, KIND_UNSTATED) >= known)
        g_array_append_val(profile->stated, weight);
    reader_fail_at_limit(parser->reader, parser->listed->exceeded);
}

static void read_line(Parser *parser, Span line)
{
    Row row = {0};
    double seconds = 0;
    if (parse_row(line, &row)) {
        if (!parser->is_in_other_profile)
            add_row(parser, &row);
        reader_use_line(parser->reader);
        return;
    }
    if (parse_summary(line, &seconds))
        read_summary(parser, line, seconds);
    else if (is_heading(line))
        parser->is_in_callers = false;
    else if (span_ends_with(line, "was called by...") || span_ends_with(line, " called..."))
        parser->is_in_callers = true;
    else if (!parser->is_in_callers && !span_starts_with(line, "Ordered by: ") &&
             !span_starts_with(line, "List reduced from ") &&
             !span_starts_with(line, "Random listing order") && !is_file_line(line))
        return;
    reader_ignore_line(parser->reader);
}

static void read_printed(Reader *reader)
{
    g_autoptr(Symbols) listed = symbols_new();
    Parser parser = {.reader = reader, .listed = listed};
    for (Span line; reader_next_line(reader, &line);)
        read_line(&parser, span_trim_start(line));
    g_free(parser.summary);
    profile_note(reader->profile, NOTE_LIMIT, 0,
                 "Callers are not read from a printed profile; `cProfile -o` saves them.");
    finish(reader, parser.seconds);
}

const Format pstats_format = {
    .name = "pstats",
    .summary = "Python's cProfile, as saved or as printed",
    .sniff = sniff_printed,
    .read = read_printed,
    .binary_form = &marshalled_format,
};
