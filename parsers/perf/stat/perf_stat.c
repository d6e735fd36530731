/* `perf stat`: a row for each event, and a column for each run in the file. */
#include "parsers/format.h"
#include "parsers/perf/stat/counter_line.h"

#include <math.h>

#define BANNER "Performance counter stats for "

enum { LINES_SNIFFED = 200, MAX_NAMED_IN_A_NOTE = 3 };

/* How often an event was listed for one place in one interval. */
typedef struct {
    size_t interval;
    guint count;
} Sightings;

typedef struct {
    Reader *reader;
    Table *table;
    size_t run;
    bool run_has_counters;
    bool is_in_listing; /* between the banner and the elapsed time */
    bool has_ended;     /* past the elapsed time */
    bool has_intervals;
    double interval_start;
    double interval_end;
    size_t interval; /* counts up at each new interval and run */
    Symbols *keys;   /* place and event */
    GArray *sightings;
    GString *name;
} Counters;

static bool take_banner(Span *line)
{
    const Span text = span_trim_start(*line);
    if (!span_starts_with_caseless(text, BANNER))
        return false;
    *line = span_after(text, strlen(BANNER));
    return true;
}

static bool is_elapsed_line(Span line)
{
    return span_contains(line, " seconds time elapsed");
}

static Sniff sniff_perf_stat(Span head)
{
    size_t distinctive = 0;
    size_t counters = 0;
    size_t others = 0;
    bool has_banner = false;
    for (Span line; counters + others < LINES_SNIFFED && take_line(&head, &line);) {
        CounterLine counter;
        const bool is_counter = counter_line_parse(line, &counter);
        has_banner |= take_banner(&line);
        if (has_banner && is_counter)
            return SNIFF_CERTAIN;
        counters += is_counter;
        distinctive += is_counter && counter.is_distinctive;
        others += !is_counter && line.length > 0 && line.data[0] != '#';
    }
    if (has_banner || span_contains(head, " " BANNER))
        return SNIFF_POSSIBLE;
    if (distinctive * 2 < counters || distinctive == 0)
        return SNIFF_NO;
    return counters > others ? SNIFF_STRONG : distinctive > 1 ? SNIFF_POSSIBLE : SNIFF_NO;
}

static void start_run(Counters *counters)
{
    counters->run += counters->run_has_counters;
    counters->run_has_counters = counters->has_intervals = counters->has_ended = false;
    counters->interval_start = counters->interval_end = 0;
    counters->interval++;
}

/* Whether the interval that ends at `seconds` starts inside --time. */
static bool enter_interval(Counters *counters, double seconds)
{
    if (seconds < counters->interval_end || !counters->has_intervals)
        start_run(counters);
    if (seconds > counters->interval_end) {
        counters->interval_start = counters->interval_end;
        counters->interval_end = seconds;
        counters->interval++;
    }
    counters->has_intervals = true;
    return reader_in_window(counters->reader, counters->interval_start);
}

/* An event that is in two groups is counted twice. Those counts do not add up, so the second is a
 * row of its own. */
static SymbolId row_name(Counters *counters, const CounterLine *counter)
{
    GString *name = g_string_truncate(counters->name, 0);
    span_append(name, counter->event);
    if (counter->qualifier.length > 0)
        g_string_append_printf(name, " %.*s", SPAN_ARGS(counter->qualifier));
    const size_t length = name->len;
    span_append(g_string_append_c(name, '\n'), counter->place);
    const SymbolId key = symbols_intern(counters->keys, span_of_string(name), KIND_UNSTATED);
    if (counters->keys->exceeded)
        reader_fail(counters->reader, "%s", counters->keys->exceeded);
    g_array_set_size(counters->sightings, counters->keys->count);
    Sightings *seen = &g_array_index(counters->sightings, Sightings, key);
    *seen =
        (Sightings){counters->interval, seen->interval == counters->interval ? seen->count + 1 : 1};
    g_string_truncate(name, length);
    if (seen->count > 1)
        g_string_append_printf(name, " #%u", seen->count);
    return reader_row_name(counters->reader, span_of_string(name));
}

/* perf prints whole numbers, or two or six decimals, so three digits are always a group. */
static double counter_value(const CounterLine *counter, char decimal_mark)
{
    const double *values = counter->value.value;
    return decimal_mark ? written_number_value(&counter->value, decimal_mark_of(decimal_mark))
                        : fmax(values[MARK_POINT], values[MARK_COMMA]);
}

/* Clocks with no unit are in ms with decimals in old versions, and in ns in new ones. */
static const char *counter_unit(const CounterLine *counter, double value)
{
    const Span event = counter->event;
    if (counter->unit.length == 0 &&
        (span_starts_with(event, "task-clock") || span_starts_with(event, "cpu-clock")))
        return unit_canonical(value == trunc(value) ? UNIT_NANOSECONDS : UNIT_MILLISECONDS);
    const Span unit = counter->unit.length > 0 ? counter->unit : event;
    g_autofree char *spelling = span_copy(unit);
    return unit_canonical(spelling);
}

static size_t run_column(const Counters *counters)
{
    if (counters->run < counters->table->columns->len)
        return counters->run;
    g_autofree char *name =
        counters->run == 0 ? g_strdup("count") : g_strdup_printf("run %zu", counters->run + 1);
    return table_column(counters->table, name);
}

static void add_counter(Counters *counters, const CounterLine *counter)
{
    Profile *profile = counters->reader->profile;
    const bool is_summary = isnan(counter->seconds) && counters->has_intervals;
    if (is_summary || (!isnan(counter->seconds) && !enter_interval(counters, counter->seconds)))
        return;
    counters->run_has_counters = true;
    const size_t column = run_column(counters);
    const size_t row = table_row(counters->table, row_name(counters, counter));
    if (!counter->is_counted)
        return;
    const double value = counter_value(counter, counters->reader->options->decimal_mark);
    TableRow *stored = table_row_at(counters->table, row);
    stored->unit = stored->unit ? stored->unit : counter_unit(counter, value);
    table_add(counters->table, row, column, value);
    if (counter->is_scaled)
        profile_note(profile, NOTE_LIMIT, 0, "Counters took turns, so perf scaled them up.");
    if (counter->is_mean)
        profile_note(profile, NOTE_LIMIT, 0, "Figures are means of repeated runs.");
}

static void read_banner(Counters *counters, Span subject)
{
    /* After intervals it heads their summary. */
    if (!counters->has_intervals || counters->has_ended)
        start_run(counters);
    counters->is_in_listing = true;
    const char *closing = subject.length > 1 ? memrchr(subject.data, '\'', subject.length) : NULL;
    if (counters->run == 0 && closing && closing > subject.data && subject.data[0] == '\'')
        profile_add_fact(counters->reader->profile, "Command",
                         span_between(subject.data + 1, closing));
}

/* -x gives each counter the share of the time that it ran, and two more fields. */
static bool has_separated_tail(Span line)
{
    return span_contains(line, ",100.00,") || span_contains(line, ";100.00;");
}

/* Lines of derived figures and of times start as counters do. */
static bool looks_like_counter(const Counters *counters, Span line)
{
    if (span_starts_with(line, "{"))
        return span_contains(line, "\"counter-value\"");
    if (has_separated_tail(line))
        return true;
    const bool is_derived = span_contains(line, " #") || span_contains(line, ",,,") ||
                            span_contains(line, ";;;") || span_contains(line, " seconds ");
    return line.length > 0 && is_digit(line.data[0]) && !is_derived && !counters->has_ended &&
           (counters->run_has_counters || counters->is_in_listing);
}

static void read_line(Counters *counters, Span line)
{
    CounterLine counter;
    if (counter_line_parse(line, &counter)) {
        if (counters->has_ended && counter.is_distinctive)
            start_run(counters);
        if (counter.is_distinctive || counters->is_in_listing ||
            (!counters->has_ended && counter.qualifier.length == 0))
            add_counter(counters, &counter);
        else if (!counters->has_ended)
            reader_skip_line(counters->reader);
    } else if (take_banner(&line)) {
        read_banner(counters, line);
    } else if (span_starts_with(line, "# started on")) {
        start_run(counters);
    } else if (is_elapsed_line(line)) {
        counters->is_in_listing = false;
        counters->has_ended = true;
    } else if (looks_like_counter(counters, span_trim_start(line))) {
        reader_skip_line(counters->reader);
    }
}

static void choose_run(Reader *reader, Table *table)
{
    for (size_t i = 0; i < table->columns->len; i++) {
        if (reader_offer_metric(reader, span_of(table->columns->pdata[i])))
            table->chosen = i;
    }
    if (table->columns->len > 1) {
        profile_note(reader->profile, NOTE_LIMIT, 0, "This is run %zu of %u; --metric chooses.",
                     table->chosen + 1, table->columns->len);
    }
}

static void note_uncounted(Profile *profile)
{
    const Table *table = profile->table;
    g_autoptr(GString) names = g_string_new(NULL);
    size_t count = 0;
    for (size_t row = 0; row < table->rows->len; row++) {
        if (!table_row_at(table, row)->unit && count++ < MAX_NAMED_IN_A_NOTE) {
            g_string_append_printf(names, "%s“%s”", names->len ? ", " : "",
                                   profile_symbol(profile, table_row_at(table, row)->name)->name);
        }
    }
    if (count > MAX_NAMED_IN_A_NOTE)
        g_string_append_printf(names, " and %zu more", count - MAX_NAMED_IN_A_NOTE);
    if (count > 0)
        profile_note(profile, NOTE_LIMIT, 0, "Not counted: %s.", names->str);
}

/* Counters in one unit may still count the same thing, as the two clocks do. */
static void settle_unit(Reader *reader, Table *table)
{
    table->overlapping = reader->has_no_total = table->rows->len > 1;
    reader->profile->unit = unit_canonical(UNIT_EVENTS);
    if (table->rows->len > 0 && table_row_at(table, 0)->unit && !table_has_mixed_units(table))
        profile_set_unit(reader->profile, table_row_at(table, 0)->unit);
}

static void read_perf_stat(Reader *reader)
{
    Profile *profile = reader->profile;
    profile->table = table_new();
    profile_set_title(profile, SPAN("Performance counters"));
    g_autoptr(Symbols) keys = symbols_new();
    g_autoptr(GArray) sightings = g_array_new(false, true, sizeof(Sightings));
    g_autoptr(GString) name = g_string_new(NULL);
    Counters counters = {reader, profile->table, .keys = keys, .sightings = sightings,
                         .name = name};
    for (Span line; reader_next_line(reader, &line);)
        read_line(&counters, line);
    choose_run(reader, profile->table);
    note_uncounted(profile);
    settle_unit(reader, profile->table);
}

const Format perf_stat_format = {
    .name = "perf-stat",
    .summary = "perf stat: plain, -x or -j",
    .sniff = sniff_perf_stat,
    .read = read_perf_stat,
};
