/* The files of callgrind, cachegrind and Xdebug. Valgrind's manual has the grammar, in "Callgrind
 * Format Specification". */
#include "model/calls.h"
#include "parsers/calls/callgrind_costs.h"
#include "parsers/common/doubt.h"
#include "parsers/format.h"

#include <math.h>

enum { MAX_POSITIONS = 3 };

/* No weight is below 0, so what cg_diff shows as saved is a metric beside what was added. */
#define DECREASE_SUFFIX "-decrease"

typedef enum { NAMES_OF_OBJECTS, NAMES_OF_FILES, NAMES_OF_FUNCTIONS, NAME_TABLE_COUNT } NameTable;

typedef enum {
    NEXT_IS_SELF,
    NEXT_IS_CALL, /* after `calls=`, the line has the cost of that call */
} NextCost;

typedef struct {
    Reader *reader;
    CallgrindCosts *costs;
    GStringChunk *texts;
    GHashTable *names[NAME_TABLE_COUNT]; /* from the number in `(12)` to one of `texts` */

    /* What the header says. */
    bool is_from_xdebug;
    bool is_from_valgrind;
    bool is_xtree;
    bool is_difference;
    bool has_events;
    GHashTable *units; /* interned, by the event's name in `texts`, where `event:` states one */
    size_t position_count;
    bool has_lines; /* the last position is one */
    size_t column;  /* of the chosen event among the costs, or NO_COLUMN */
    double scale;   /* from a cost to the profile's unit; negative to read decreases */
    double summary; /* these two are summed over the parts of the file */
    double totals;

    /* Where the body has got to. Each text is one of `texts`, or empty. */
    const char *object;
    const char *file;
    CallgrindFunction function;
    double line;
    const char *called_object; /* these two are NULL where they are the caller's */
    const char *called_file;
    const char *called_name;
    double call_count;
    NextCost next;
    double negative_costs; /* how far the self costs that are left out lie below 0 */
} CallgrindParser;

static bool is_name_line(Span line)
{
    return span_starts_with(line, "fn=") || span_starts_with(line, "fl=") ||
           span_starts_with(line, "ob=") || span_starts_with(line, "fi=");
}

static Sniff sniff_callgrind(Span head)
{
    if (span_starts_with(head, "# callgrind format"))
        return SNIFF_CERTAIN;
    const char *events = span_find(head, "events: ");
    Span rest = span_head(span_from(head, events ? events : span_end(head)), 4096);
    for (Span line; take_line(&rest, &line);) {
        line = span_trim_start(line);
        if (is_name_line(line) || span_starts_with(line, "totals: "))
            return SNIFF_STRONG;
    }
    return SNIFF_NO;
}

/* Decimal or hexadecimal, with a sign. */
static bool parse_integer(Span text, double *value)
{
    const double sign = take_prefix(&text, "-") ? -1 : 1;
    take_prefix(&text, "+");
    *value = 0;
    if (text.length <= 18 && take_prefix(&text, "0x") && span_is_hex(text)) {
        uint64_t bits = 0;
        take_hex(&text, &bits);
        *value = (double)bits;
    } else if (!span_is(text, ".") && !parse_number(text, value)) {
        return false;
    }
    *value *= sign;
    return true;
}

/* Costs that are left out are 0. */
static bool parse_cost(const CallgrindParser *parser, Span costs, double *chosen)
{
    *chosen = 0;
    Span word;
    for (size_t column = 0; take_word(&costs, &word); column++) {
        double value = 0;
        if (!parse_integer(word, &value))
            return false;
        if (column == parser->column)
            *chosen = value * parser->scale;
    }
    return true;
}

static bool read_cost_line(CallgrindParser *parser, Span text)
{
    Span position = {0};
    double number = 0;
    for (size_t i = 0; i < parser->position_count; i++) {
        if (!take_word(&text, &position) ||
            !(span_is(position, "*") || parse_integer(position, &number)))
            return false;
    }
    if (!span_is(position, "*"))
        parser->line = is_digit(position.data[0]) ? number : parser->line + number;

    double cost = 0;
    if (!parser->has_events || !parser->function.name || !parse_cost(parser, text, &cost))
        return false;
    const bool has_line = parser->has_lines && parser->line >= 1 && parser->line <= UINT32_MAX;
    const CallgrindLine line = {parser->file, has_line ? (uint32_t)parser->line : 0};
    if (parser->next == NEXT_IS_SELF) {
        parser->negative_costs -= fmin(cost, 0);
        callgrind_costs_add_self(parser->costs, parser->function, line, fmax(cost, 0));
        return true;
    }
    const CallgrindFunction callee = {
        .name = parser->called_name,
        .object = parser->called_object ? parser->called_object : parser->object,
        .file = parser->called_file ? parser->called_file : parser->file,
    };
    parser->called_object = parser->called_file = NULL;
    if (callee.name)
        callgrind_costs_add_call(parser->costs, parser->function, line, callee, fmax(cost, 0),
                                 parser->call_count);
    return callee.name != NULL;
}

static const char *store(CallgrindParser *parser, Span text)
{
    g_autofree char *copy = span_copy(span_is(text, "???") ? SPAN("") : text);
    return g_string_chunk_insert_const(parser->texts, copy);
}

/* `name`, `(12) name` or `(12)`. False for a number that was never given a name. */
static bool read_name(CallgrindParser *parser, NameTable table, Span text, const char **name)
{
    const Span digits = span_leading_digits(span_after(text, 1));
    Span rest = span_after(text, 1 + digits.length);
    double number = 0;
    if (!span_starts_with(text, "(") || !parse_number(digits, &number) || number > UINT32_MAX ||
        !take_prefix(&rest, ")")) {
        *name = store(parser, text);
        return true;
    }
    gpointer key = GUINT_TO_POINTER((guint)number);
    if (rest.length > 0)
        g_hash_table_insert(parser->names[table], key,
                            (gpointer)store(parser, span_trim_start(rest)));
    const char *known = g_hash_table_lookup(parser->names[table], key);
    *name = known ? known : store(parser, SPAN(""));
    return known != NULL;
}

static bool read_function(CallgrindParser *parser, Span text)
{
    parser->function = (CallgrindFunction){.object = parser->object, .file = parser->file};
    const bool is_known = read_name(parser, NAMES_OF_FUNCTIONS, text, &parser->function.name);
    if (parser->is_from_xdebug)
        callgrind_costs_add_return(parser->costs, parser->function);
    return is_known;
}

static bool read_specification(CallgrindParser *parser, Span key, Span value)
{
    const char *unused = NULL;
    Span count = {0};
    if (span_is(key, "fn"))
        return read_function(parser, value);
    if (span_is(key, "fl") || span_is(key, "fi") || span_is(key, "fe"))
        return read_name(parser, NAMES_OF_FILES, value, &parser->file);
    if (span_is(key, "ob"))
        return read_name(parser, NAMES_OF_OBJECTS, value, &parser->object);
    if (span_is(key, "cfn"))
        return read_name(parser, NAMES_OF_FUNCTIONS, value, &parser->called_name);
    if (span_is(key, "cfi") || span_is(key, "cfl"))
        return read_name(parser, NAMES_OF_FILES, value, &parser->called_file);
    if (span_is(key, "cob"))
        return read_name(parser, NAMES_OF_OBJECTS, value, &parser->called_object);
    if (span_is(key, "calls")) {
        parser->next = NEXT_IS_CALL;
        return take_word(&value, &count) && parse_integer(count, &parser->call_count) &&
               parser->call_count >= 0;
    }
    /* Jumps cost nothing, but their targets may give a name its number. */
    if (span_is(key, "jfi"))
        return read_name(parser, NAMES_OF_FILES, value, &unused);
    if (span_is(key, "jfn"))
        return read_name(parser, NAMES_OF_FUNCTIONS, value, &unused);
    return span_is(key, "jump") || span_is(key, "jcnd");
}

/* Valgrind counts these on a simulated machine, so that every run gives the same. */
static bool is_simulated(Span event)
{
    static const char *const events[] = {"Ir",   "Dr",   "Dw",   "I1mr", "D1mr", "D1mw",
                                         "ILmr", "DLmr", "DLmw", "I2mr", "D2mr", "D2mw",
                                         "Bc",   "Bcm",  "Bi",   "Bim",  NULL};
    return span_is_any(event, events);
}

/* Xdebug writes `Time_(10ns)`, or before version 3 `Time`; pyprof2calltree writes `ns`. */
static void choose_unit(CallgrindParser *parser, Span event)
{
    Profile *profile = parser->reader->profile;
    const char *described = g_hash_table_lookup(parser->units, store(parser, event));
    const char *unit = UNIT_EVENTS;
    if (described)
        unit = described;
    else if (span_is(event, "Ir") || span_is(event, "Instructions"))
        unit = "instructions";
    else if (span_ends_with(event, "_(10ns)"))
        unit = UNIT_NANOSECONDS;
    else if (span_ends_with(event, "_(µs)") || (parser->is_from_xdebug && span_is(event, "Time")))
        unit = UNIT_MICROSECONDS;
    else if (span_ends_with(event, "_(bytes)") ||
             (parser->is_from_xdebug && span_is(event, "Memory")))
        unit = UNIT_BYTES;
    else if (unit_seconds(parse_unit(event)) > 0)
        unit = parse_unit(event);
    metric_set_unit(&profile->metric, unit);
    profile->metric.unit_is_stated = !g_str_equal(unit, UNIT_EVENTS) || is_simulated(event);
    profile->metric.is_exact = is_simulated(event) || parser->is_xtree;
    parser->scale = span_ends_with(event, "_(10ns)") ? 10 : 1;
}

/* `sysTime : sysTime (elapsed ns)` or `DB : Definitely lost Bytes (direct plus indirect)`. */
static void read_event_description(CallgrindParser *parser, Span text)
{
    Span event = {0};
    take_field(&text, ':', &event);
    event = span_trim(event);
    for (Span word; text.data && take_word(&text, &word);) {
        take_prefix(&word, "(");
        take_suffix(&word, ")");
        g_autofree char *lower = g_ascii_strdown(word.data, (gssize)MIN(word.length, 20));
        const char *unit = unit_canonical(lower);
        if (unit_is_time_or_size(unit) || span_is(word, "Blocks"))
            g_hash_table_insert(parser->units, (gpointer)store(parser, event), (gpointer)unit);
    }
    const char *chosen = parser->reader->profile->metric.name;
    if (chosen && span_is(event, chosen) &&
        g_hash_table_contains(parser->units, store(parser, event)))
        choose_unit(parser, event);
}

static bool offer_decrease(const CallgrindParser *parser, Span event)
{
    g_autofree char *name = g_strdup_printf("%.*s" DECREASE_SUFFIX, SPAN_ARGS(event));
    return parser->is_difference && reader_offer_metric(parser->reader, span_of(name));
}

static void read_events(CallgrindParser *parser, Span events)
{
    parser->has_events = true;
    parser->column = NO_COLUMN;
    Span event;
    for (size_t column = 0; take_word(&events, &event) && !reader_failed(parser->reader);
         column++) {
        const char *unit = span_find(event, "_(");
        if (reader_offer_metric(parser->reader, unit ? span_between(event.data, unit) : event)) {
            parser->column = column;
            choose_unit(parser, event);
        }
        if (offer_decrease(parser, event)) {
            parser->column = column;
            choose_unit(parser, event);
            parser->scale = -parser->scale;
        }
    }
}

static bool read_positions(CallgrindParser *parser, Span positions)
{
    size_t count = 0;
    for (Span word; take_word(&positions, &word); count++)
        parser->has_lines = span_is(word, "line");
    parser->position_count = CLAMP(count, 1, MAX_POSITIONS);
    return parser->position_count == count;
}

static bool add_cost(const CallgrindParser *parser, Span costs, double *sum)
{
    double cost = 0;
    const bool is_sound = parse_cost(parser, costs, &cost);
    *sum += cost;
    return is_sound;
}

static bool read_header(CallgrindParser *parser, Span key, Span value)
{
    if (span_is(key, "positions"))
        return read_positions(parser, value);
    if (span_is(key, "summary"))
        return add_cost(parser, value, &parser->summary);
    if (span_is(key, "totals"))
        return add_cost(parser, value, &parser->totals);
    if (span_is(key, "events")) {
        read_events(parser, value);
    } else if (span_is(key, "event")) {
        read_event_description(parser, value);
    } else if (span_is(key, "desc")) {
        parser->is_difference |= span_starts_with(value, "Files compared:");
    } else if (span_is(key, "cmd")) {
        input_add_fact(parser->reader->input, FACT_COMMAND, value);
    } else if (span_is(key, "creator")) {
        parser->is_from_xdebug = span_starts_with(value, "xdebug");
        parser->is_from_valgrind = span_starts_with(value, "callgrind-");
        parser->is_xtree = span_starts_with(value, "xtree-");
        input_add_fact(parser->reader->input, "Profiler", value);
    } else {
        return span_is(key, "version") || span_is(key, "pid") || span_is(key, "thread") ||
               span_is(key, "part");
    }
    return true;
}

static void read_line(CallgrindParser *parser, Span line)
{
    size_t length = 0;
    while (length < line.length && g_ascii_islower(line.data[length]))
        length++;
    const Span key = span_head(line, length);
    Span value = span_after(line, length);
    if (line.data[0] == '#') {
        reader_ignore_line(parser->reader);
    } else if (take_prefix(&value, ":")) {
        if (read_header(parser, key, span_trim_start(value)))
            reader_use_line(parser->reader);
    } else if (take_prefix(&value, "=")) {
        if (read_specification(parser, key, span_trim_start(value)))
            reader_use_line(parser->reader);
        else
            reader_skip_line(parser->reader);
    } else {
        if (read_cost_line(parser, line))
            reader_use_line(parser->reader);
        else if (parser->has_events && is_digit(line.data[0]))
            reader_skip_line(parser->reader);
        parser->next = NEXT_IS_SELF;
    }
}

/* A summary may be more than the lines, but totals are there to check them. */
static void check_total(const CallgrindParser *parser, double sum)
{
    Profile *profile = parser->reader->profile;
    const bool summary_is_sum = profile->metric.is_exact && !parser->is_from_valgrind;
    const double stated = parser->totals > 0 || !summary_is_sum ? parser->totals : parser->summary;
    const double net = sum - parser->negative_costs;
    profile->total = profile->metric.is_exact ? fmax(sum, fmax(stated, parser->summary)) : sum;
    if (stated != 0 && fabs(stated - net) > fabs(stated) * 1e-6) {
        input_note(profile->input, NOTE_DAMAGE, 0,
                   "The costs add up to %s, but the input states %s.", number_grouped(net).text,
                   number_grouped(stated).text);
    } else if ((parser->is_from_valgrind && parser->totals == 0) ||
               (parser->is_from_xdebug && parser->summary == 0)) {
        input_note(profile->input, NOTE_DAMAGE, 0,
                   "The closing total is missing; the input may be cut.");
    }
}

/* Beside cg_diff, Xdebug has them, for memory that was freed. */
static void note_negative_costs(const CallgrindParser *parser, double sum)
{
    Reader *reader = parser->reader;
    const Metric metric = reader->profile->metric;
    const NumberText amount = number_with_unit(parser->negative_costs, metric.unit);
    const NoteKind kind = note_kind_of_doubt(parser->negative_costs, sum + parser->negative_costs);
    if (!parser->is_difference) {
        input_note(reader->input, kind, 0, "Costs below 0 are left out, %s in all.", amount.text);
    } else if (parser->scale < 0) {
        input_note(reader->input, NOTE_LIMIT, 0, "These are the decreases, beside increases of %s.",
                   amount.text);
    } else if (sum > 0) {
        input_note(reader->input, kind, 0,
                   "These are only the increases, beside decreases of %s; see those with --metric "
                   "%s" DECREASE_SUFFIX ", or both by comparing the two files with --baseline.",
                   amount.text, metric.name);
    } else {
        reader->line = 0;
        reader_fail(reader, "has only decreases; see them with --metric %s" DECREASE_SUFFIX,
                    metric.name);
    }
}

static void read_callgrind(Reader *reader)
{
    g_autoptr(GStringChunk) texts = g_string_chunk_new(4096);
    g_autoptr(CallgrindCosts) costs = callgrind_costs_new(reader);
    g_autoptr(GHashTable) units = g_hash_table_new(NULL, NULL);
    CallgrindParser parser = {.reader = reader,
                              .costs = costs,
                              .texts = texts,
                              .units = units,
                              .position_count = 1,
                              .has_lines = true};
    parser.object = parser.file = store(&parser, SPAN(""));
    for (NameTable table = 0; table < NAME_TABLE_COUNT; table++)
        parser.names[table] = g_hash_table_new(NULL, NULL);
    for (Span line; reader_next_line(reader, &line);) {
        if (line.length > 0)
            read_line(&parser, span_trim_start(line));
    }
    for (NameTable table = 0; table < NAME_TABLE_COUNT; table++)
        g_hash_table_unref(parser.names[table]);

    const double sum = callgrind_costs_finish(costs);
    if (reader_failed(reader))
        return;
    check_total(&parser, sum);
    if (parser.negative_costs > 0)
        note_negative_costs(&parser, sum);
    if (profile_estimate_stacks(reader->profile) && !parser.is_from_valgrind)
        input_note(reader->input, NOTE_LIMIT, 0,
                   "Totals of functions that call each other are upper bounds.");
}

const Format callgrind_format = {
    .name = "callgrind",
    .summary = "callgrind, cachegrind and Xdebug",
    .sniff = sniff_callgrind,
    .read = read_callgrind,
};
