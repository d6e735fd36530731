/* `perf stat`: a row for each event, and a column for each run in the file. */
#include "parsers/common/non_profile.h"
#include "parsers/format.h"
#include "parsers/perf/stat/counter_line.h"

#include <math.h>

#define BANNER "Performance counter stat"

enum { LINES_SNIFFED = 200, LINES_BELOW_BANNER = 20, MAX_NAMED_IN_A_NOTE = 3 };

/* How often an event was listed for one place in one interval. */
typedef struct {
    size_t interval;
    guint count;
} EventCount;

typedef struct {
    Reader *reader;
    Table *table;
    bool has_banners; /* so what stands outside their listings is the program's own output */

    size_t run;
    bool run_has_counters;
    bool run_is_chosen;
    double repeats;     /* of -r, where the banner states them; else 0 */
    bool is_in_listing; /* between the banner and the elapsed time */
    bool has_ended;     /* past the elapsed time */
    bool follows_gap;
    LineSet label; /* text such as `After:` since the last counter, which may head a run */

    bool has_intervals;
    double interval_start;
    double interval_end;
    size_t interval; /* counts up at each new interval and run */

    Symbols *keys;        /* event and place */
    GArray *event_counts; /* EventCount, for each key */
    GString *name;
} Counters;

/* perf's `... stats for './shop' (5 runs):`, or simpleperf's `... statistics:`. */
static bool take_banner(Span *line)
{
    Span text = span_trim_start(*line);
    if (!span_starts_with_caseless(text, BANNER))
        return false;
    text = span_after(text, strlen(BANNER));
    if (!take_prefix(&text, "s for ") && !take_prefix(&text, "istics"))
        return false;
    *line = text;
    return true;
}

static bool has_counter_below(Span banner)
{
    CounterLine counter;
    Span line = {0};
    for (int i = 0; i < LINES_BELOW_BANNER && take_line(&banner, &line); i++) {
        if (counter_line_parse(line, &counter) == COUNTER_VALUE)
            return true;
    }
    return false;
}

/* The text from the first banner on, or none. */
static Span find_banner(Span text)
{
    const char *found = span_find(text, BANNER);
    return found ? span_from(text, found) : SPAN("");
}

static Sniff sniff_perf_stat(Span head)
{
    const Span banner = find_banner(head);
    if (banner.length > 0)
        return has_counter_below(banner) ? SNIFF_CERTAIN : SNIFF_POSSIBLE;
    size_t distinctive = 0;
    size_t counters = 0;
    size_t others = 0;
    for (Span line; counters + others < LINES_SNIFFED && take_line(&head, &line);) {
        CounterLine counter;
        const CounterKind kind = counter_line_parse(line, &counter);
        counters += kind == COUNTER_VALUE;
        distinctive += kind == COUNTER_VALUE && counter.is_distinctive;
        others += kind == COUNTER_NONE && line.length > 0 && line.data[0] != '#';
    }
    if (distinctive * 2 < counters || distinctive == 0)
        return SNIFF_NO;
    return counters > others ? SNIFF_STRONG : distinctive > 1 ? SNIFF_POSSIBLE : SNIFF_NO;
}

static void start_run(Counters *counters)
{
    counters->run += counters->run_has_counters;
    counters->run_has_counters = counters->has_intervals = counters->has_ended = false;
    counters->interval_start = counters->interval_end = counters->repeats = 0;
    counters->label.count = 0;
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
    counters->has_intervals = counters->reader->keeps_samples_whole = true;
    return reader_in_window(counters->reader, counters->interval_start);
}

/* Leaves the name of the counter's row in `counters->name`. */
static EventCount *find_event(Counters *counters, const CounterLine *counter)
{
    GString *name = g_string_truncate(counters->name, 0);
    span_append(name, counter->event);
    if (counter->qualifier.length > 0)
        g_string_append_printf(name, " %.*s", SPAN_ARGS(counter->qualifier));
    const size_t length = name->len;
    span_append(g_string_append_c(name, '\n'), counter->place);
    const SymbolId key = symbols_intern(counters->keys, span_of_string(name), KIND_UNSTATED);
    reader_fail_at_limit(counters->reader, counters->keys->exceeded);
    g_string_truncate(name, length);
    g_array_set_size(counters->event_counts, counters->keys->count);
    return &g_array_index(counters->event_counts, EventCount, key);
}

/* An event that comes again after a gap starts another run. With no gap it is in two groups, whose
 * counts do not add up, so the second is a row of its own. */
static SymbolId enter_event(Counters *counters, const CounterLine *counter)
{
    EventCount *seen = find_event(counters, counter);
    const bool is_apart =
        counters->label.count > 0 || (counters->follows_gap && !counters->is_in_listing);
    if (is_apart && !counters->has_intervals && seen->count > 0 &&
        seen->interval == counters->interval)
        start_run(counters);
    seen->count = seen->interval == counters->interval ? seen->count + 1 : 1;
    seen->interval = counters->interval;
    if (seen->count > 1)
        g_string_append_printf(counters->name, " #%u", seen->count);
    return reader_row_name(counters->reader, span_of_string(counters->name));
}

/* perf prints whole numbers, or two or six decimals, so three digits are always a group. */
static double counter_value(const CounterLine *counter, char decimal_mark)
{
    const double *values = counter->value.value;
    return decimal_mark ? written_number_value(&counter->value, decimal_mark_of(decimal_mark))
                        : fmax(values[MARK_POINT], values[MARK_COMMA]);
}

/* Clocks with no unit are in ms with six decimals in old versions, and in ns in new ones. */
static const char *counter_unit(const CounterLine *counter, double value)
{
    const Span digits = counter->value.digits;
    const bool is_whole = value == trunc(value) && !span_ends_with(digits, ".000000") &&
                          !span_ends_with(digits, ",000000");
    const Span event = counter->event;
    if (counter->unit.length == 0 &&
        (span_starts_with(event, "task-clock") || span_starts_with(event, "cpu-clock")))
        return unit_canonical(is_whole ? UNIT_NANOSECONDS : UNIT_MILLISECONDS);
    return parse_unit(counter->unit.length > 0 ? counter->unit : event);
}

static size_t run_column(Counters *counters)
{
    Table *table = counters->table;
    if (counters->run < table->columns->len)
        return counters->run;
    g_autofree char *name =
        counters->run == 0 ? g_strdup("count") : g_strdup_printf("run %zu", counters->run + 1);
    const size_t column = table_column(table, name);
    counters->run_is_chosen = reader_offer_metric(counters->reader, span_of(name));
    table->chosen = counters->run_is_chosen ? column : table->chosen;
    return column;
}

/* perf states the standard error of the mean, and in the plain form leaves out one of zero. */
static Spread counter_spread(const Counters *counters, const CounterLine *counter, double value)
{
    const double runs = counters->repeats;
    const double percent = runs > 1 && isnan(counter->error_percent) ? 0 : counter->error_percent;
    return (Spread){value * percent / 100 * sqrt(MAX(runs, 1)), runs};
}

static void add_interval(const Counters *counters, SymbolId name, double value)
{
    const NodeId row = tree_child(counters->reader->profile->tree, ROOT, name);
    reader_add_sample(counters->reader,
                      (Sample){.stack = row,
                               .weight = value,
                               .has_time = true,
                               .seconds = counters->interval_start,
                               .duration = counters->interval_end - counters->interval_start,
                               .thread = NO_SYMBOL});
}

static void add_counter(Counters *counters, const CounterLine *counter)
{
    Profile *profile = counters->reader->profile;
    Table *table = counters->table;
    const bool is_summary = isnan(counter->seconds) && counters->has_intervals;
    if (is_summary || (!isnan(counter->seconds) && !enter_interval(counters, counter->seconds)))
        return;
    const SymbolId name = enter_event(counters, counter);
    counters->run_has_counters = true;
    const size_t column = run_column(counters);
    const size_t row = table_row(table, name);
    if (!counter->is_counted)
        return;
    const double value = counter_value(counter, counters->reader->options->decimal_mark);
    TableRow *stored = table_row_at(table, row);
    stored->unit = stored->unit ? stored->unit : counter_unit(counter, value);
    table_add(table, row, column, value);
    /* Nothing says how CPUs or intervals vary together, so their sum has no spread. */
    const Spread spread = counter_spread(counters, counter, value);
    if (!isnan(spread.deviation) && counter->place.length == 0 && !counters->has_intervals)
        table_set_spread(table, row, column, spread);
    if (counters->has_intervals && counters->run_is_chosen)
        add_interval(counters, name, value);
    if (counters->has_intervals && counters->reader->options->has_window)
        input_note(profile->input, NOTE_LIMIT, 0,
                   "Each interval that starts in that time counts whole.");
    if (counter->is_scaled)
        input_note(profile->input, NOTE_LIMIT, 0, "Counters took turns, so perf scaled them up.");
    if (!isnan(spread.deviation))
        input_note(profile->input, NOTE_LIMIT, 0, "Figures are means of repeated runs.");
}

static void read_banner(Counters *counters, Span command)
{
    /* After intervals it heads their summary. */
    if (!counters->has_intervals || counters->has_ended)
        start_run(counters);
    counters->is_in_listing = true;
    Span rest = command;
    Span runs = {0};
    if (take_suffix(&rest, " runs):") && take_last_word(&rest, &runs) && take_prefix(&runs, "("))
        parse_number(runs, &counters->repeats);
    const char *closing = command.length > 1 ? span_find_last(command, '\'') : NULL;
    if (counters->run == 0 && closing && closing > command.data && command.data[0] == '\'')
        input_add_fact(counters->reader->input, FACT_COMMAND,
                       span_between(command.data + 1, closing));
}

/* `0.52 +- 0.03 seconds time elapsed`, or simpleperf's `Total test time: 10.00 seconds.` */
static bool read_elapsed(Counters *counters, Span line)
{
    if (!take_prefix(&line, "Total test time") && !span_contains(line, " seconds time elapsed"))
        return false;
    Span seconds = SPAN("");
    take_prefix(&line, ":");
    take_word(&line, &seconds);
    if (counters->run_has_counters && counters->run_is_chosen &&
        !counters->reader->options->has_window)
        counters->reader->input->elapsed = fmax(counter_parse_decimal(seconds), 0);
    counters->is_in_listing = false;
    counters->has_ended = true;
    return true;
}

/* Comments, the times below the elapsed one, and the rows of --table. */
static bool is_remark(Span line)
{
    line = span_trim_start(line);
    const bool is_single_run =
        span_ends_with(line, "#") && (span_contains(line, " (+") || span_contains(line, " (-"));
    return is_single_run || span_ends_with(line, " seconds user") ||
           span_ends_with(line, " seconds sys") ||
           (take_prefix(&line, "#") && (line.length == 0 || is_blank(line.data[0])));
}

static void read_counter(Counters *counters, const CounterLine *counter)
{
    if (counters->has_ended)
        start_run(counters);
    if (!counters->run_has_counters)
        counters->label.count = 0;
    add_counter(counters, counter);
    reader_use_line(counters->reader);
    reader_skip_lines(counters->reader, counters->label);
    counters->label.count = 0;
    counters->follows_gap = false;
}

static void read_other(Counters *counters, Span line, bool is_program_output)
{
    if (take_banner(&line)) {
        read_banner(counters, line);
    } else if (span_starts_with(line, "# started on")) {
        start_run(counters);
    } else if (!read_elapsed(counters, line) && !is_remark(line) && !is_program_output) {
        if (looks_like_data(line) && !span_ends_with(line, ":"))
            return;
        line_set_add(&counters->label, (LineSet){1, counters->reader->line});
    }
    reader_ignore_line(counters->reader);
}

/* Between intervals, each of perf's lines has a time. */
static bool is_output_between_intervals(const Counters *counters, Span line)
{
    if (!counters->has_intervals || counters->is_in_listing || !g_ascii_isalpha(line.data[0]))
        return false;
    for (Span part; take_field(&line, '.', &part);) {
        if (span_leading_digits(part).length == COUNTER_STAMP_DECIMALS)
            return false;
    }
    return true;
}

static void read_line(Counters *counters, Span line)
{
    CounterLine counter;
    const CounterKind kind = counter_line_parse(line, &counter);
    const bool is_outside =
        !counters->is_in_listing && (counters->has_banners || counters->has_ended);
    /* A program may print `500 cycles` too, but does not set it in columns. */
    const bool is_in_columns =
        span_contains(span_trim(line), "  ") || counter.is_separated || !isnan(counter.seconds);
    if (line.length == 0)
        counters->follows_gap = true;
    else if (kind == COUNTER_DERIVED)
        reader_ignore_line(counters->reader);
    else if (kind == COUNTER_NONE || (is_outside && !is_in_columns))
        read_other(counters, line, is_outside || is_output_between_intervals(counters, line));
    else if (counter.is_distinctive || counters->is_in_listing ||
             (!is_outside && counter.qualifier.length == 0))
        read_counter(counters, &counter);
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
        input_note(profile->input, NOTE_LIMIT, 0, "Not counted: %s.", names->str);
}

/* Counters in one unit may still count the same thing, as the two clocks do. */
static void set_unit(Reader *reader, Table *table)
{
    table->overlapping = table->rows->len > 1;
    reader->profile->metric.unit = unit_canonical(UNIT_EVENTS);
    if (table->rows->len > 0 && table_row_at(table, 0)->unit && !table_has_mixed_units(table))
        metric_set_unit(&reader->profile->metric, table_row_at(table, 0)->unit);
}

static void read_perf_stat(Reader *reader)
{
    Profile *profile = reader->profile;
    profile->table = table_new();
    input_set_title(profile->input, SPAN("Performance counters"));
    g_autoptr(Symbols) keys = symbols_new();
    g_autoptr(GArray) event_counts = g_array_new(false, true, sizeof(EventCount));
    g_autoptr(GString) name = g_string_new(NULL);
    const Span head = reader_head(reader);
    Counters counters = {reader,
                         profile->table,
                         find_banner(head).length > 0,
                         .keys = keys,
                         .event_counts = event_counts,
                         .name = name};
    for (Span line; reader_next_line(reader, &line);)
        read_line(&counters, line);
    if (profile->table->columns->len > 1) {
        input_note(profile->input, NOTE_LIMIT, 0, "This is run %zu of %u; --metric chooses.",
                   profile->table->chosen + 1, profile->table->columns->len);
    }
    note_uncounted(profile);
    set_unit(reader, profile->table);
}

const Format perf_stat_format = {
    .name = "perf-stat",
    .summary = "perf stat: plain, -x or -j",
    .sniff = sniff_perf_stat,
    .read = read_perf_stat,
};
