/* The tables that Python's profilers print: cProfile's, and from 3.15 on the sampler's. */
#include "parsers/calls/pstats_functions.h"
#include "parsers/calls/pstats_saved.h"

#include <math.h>

typedef struct {
    double calls;
    double percent; /* of `self`, in the sampler's own table; else 0 */
    double self;
    double total;
    Span function;
} PstatsRow;

static bool take_seconds(Span *text, double *value)
{
    Span word = {0};
    const bool is_negative = take_word(text, &word) && take_prefix(&word, "-");
    const bool is_number = span_contains(word, ".") && parse_number(word, value);
    *value = is_negative ? 0 : *value;
    return is_number;
}

/* `310/8 1.250 0.004 5.250 0.656 walk.py:7(descend)`. Where there are no calls to divide by, a time
 * for each call is blank. */
static bool parse_row(Span text, PstatsRow *row)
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

/* `120/340 30.0 120.000 85.0 0.340 walk.py:7(descend)`: samples, and a share before each time. */
static bool parse_sampler_row(Span text, PstatsRow *row)
{
    Span samples = {0};
    double unused = 0;
    if (!take_word(&text, &samples) || !parse_number(take_digits(&samples), &row->calls) ||
        !span_starts_with(samples, "/") || !take_seconds(&text, &row->percent) ||
        !take_seconds(&text, &row->self) || !take_seconds(&text, &unused) ||
        !take_seconds(&text, &row->total))
        return false;
    row->function = span_trim_start(text);
    return span_ends_with(text, ")");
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
            return pstats_frame(reader, span_between(text.data, colon), line, name);
    }
    return pstats_frame(reader, SPAN(""), 0, text);
}

static bool is_heading(Span line)
{
    return (span_starts_with(line, "ncalls ") || span_starts_with(line, "nsamples ")) &&
           span_contains(line, "tottime") && span_ends_with(line, "filename:lineno(function)");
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
    bool is_past_rows; /* in the lists of callers or callees, or the sampler's summary */
    bool is_sampled;
    double self_unit; /* in seconds; these two are 0 unless the table is the sampler's own */
    double total_unit;
    double listed_seconds; /* these two are of the rows of such a table */
    double listed_percent;
} PstatsParser;

static void read_summary(PstatsParser *parser, Span line, double seconds)
{
    if (!parser->summary) {
        parser->summary = span_copy(line);
        parser->seconds = seconds;
    }
    parser->is_in_other_profile = !span_is(line, parser->summary);
    if (parser->is_in_other_profile)
        input_note(parser->reader->input, NOTE_DAMAGE, parser->reader->line,
                   "Only the first profile is read; put each in a file of its own.");
}

/* The seconds of the unit in `tottime (ms)`, or 0. */
static double unit_after(Span heading, const char *opening)
{
    Span unit = {0};
    if (!take_through(&heading, opening) || !take_field(&heading, ')', &unit))
        return 0;
    return unit_seconds(parse_unit(unit));
}

static void read_heading(PstatsParser *parser, Span line)
{
    parser->is_past_rows = false;
    parser->is_sampled = span_starts_with(line, "nsamples ");
    parser->self_unit = unit_after(line, "tottime (");
    parser->total_unit = unit_after(line, "cumtime (");
}

/* People print one profile in several orders, so a function that was listed is not added again. */
static void add_row(PstatsParser *parser, PstatsRow row)
{
    Profile *profile = parser->reader->profile;
    const uint32_t known = parser->listed->count;
    const bool is_new = symbols_intern(parser->listed, row.function, KIND_UNSTATED) >= known;
    reader_fail_at_limit(parser->reader, parser->listed->exceeded);
    if (!is_new)
        return;
    if (parser->self_unit > 0) {
        row.self *= parser->self_unit;
        row.total *= parser->total_unit;
        parser->listed_seconds += row.self;
        parser->listed_percent += row.percent;
        profile->samples += row.calls;
    }
    const FunctionWeight weight = {printed_frame(parser->reader, row.function), row.self, row.total,
                                   parser->is_sampled ? 0 : row.calls};
    g_array_append_val(profile->stated, weight);
}

static bool is_remark(Span line)
{
    static const char *const starts[] = {
        "Ordered by: ", "List reduced from ", "Random listing order", "Profile Stats:",
        "Captured ",    "Sample rate: ",      "Error rate: ",         NULL};
    return span_starts_with_any(line, starts) || is_file_line(line);
}

static void read_line(PstatsParser *parser, Span line)
{
    PstatsRow row = {0};
    double seconds = 0;
    if (parser->self_unit > 0 ? parse_sampler_row(line, &row) : parse_row(line, &row)) {
        if (!parser->is_in_other_profile)
            add_row(parser, row);
        reader_use_line(parser->reader);
        return;
    }
    if (parse_summary(line, &seconds))
        read_summary(parser, line, seconds);
    else if (is_heading(line))
        read_heading(parser, line);
    else if (span_ends_with(line, "was called by...") || span_ends_with(line, " called...") ||
             span_is(line, "Legend:"))
        parser->is_past_rows = true;
    else if (!parser->is_past_rows && !is_remark(line))
        return;
    reader_ignore_line(parser->reader);
}

/* The sampler prints 15 rows and no total, which follows from their shares. */
static void infer_total(PstatsParser *parser)
{
    const double rounding = 0.05 * parser->listed->count;
    if (parser->listed_percent > 0 && parser->listed_percent < 100 - rounding) {
        Profile *profile = parser->reader->profile;
        parser->seconds = round(parser->listed_seconds / parser->listed_percent * 1e5) / 1e3;
        profile->samples = round(profile->samples / parser->listed_percent * 100);
        profile->samples_are_rounded = true;
    }
}

static void read_printed(Reader *reader)
{
    g_autoptr(Symbols) listed = symbols_new();
    PstatsParser parser = {.reader = reader, .listed = listed};
    for (Span line; reader_next_line(reader, &line);)
        read_line(&parser, span_trim_start(line));
    g_free(parser.summary);
    infer_total(&parser);
    input_note(reader->input, NOTE_LIMIT, 0,
               "Callers are not read from a printed profile; the profiler's `-o` saves them.");
    pstats_finish(reader, parser.seconds);
}

const Format pstats_format = {
    .name = "pstats",
    .summary = "Python's cProfile, as saved or as printed",
    .sniff = sniff_printed,
    .read = read_printed,
    .binary_form = &pstats_saved_format,
};
