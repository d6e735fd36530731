#include "parsers/tables/headings.h"

#include "model/numbers.h"
#include "parsers/common/scan.h"

enum { MAX_HEADING_BYTES = 200, MAX_LABEL_BYTES = 40 };

/* The place of `word`, from 1, in a list of words that spaces separate; 0 if it is not there. */
static int place_in(const char *list, Span word)
{
    Span rest = span_of(list);
    int place = 1;
    for (Span listed; take_word(&rest, &listed); place++) {
        if (listed.length == word.length &&
            g_ascii_strncasecmp(listed.data, word.data, word.length) == 0)
            return place;
    }
    return 0;
}

static bool is_in_word(char c)
{
    return g_ascii_isalnum(c) || (unsigned char)c >= 0x80;
}

/* The next run of letters and digits, or a `%` or a `/`. */
static bool take_run(Span *text, Span *term)
{
    while (text->length > 0 && !is_in_word(text->data[0]) && text->data[0] != '%' &&
           text->data[0] != '/')
        *text = span_after(*text, 1);
    size_t length = 0;
    while (length < text->length && is_in_word(text->data[length]))
        length++;
    *term = span_head(*text, MAX(length, 1));
    *text = span_after(*text, term->length);
    return term->length > 0;
}

/* Before the capitals of `totalNs` and `GPUTime`, but not inside `kB`, `MiB`, `MBps` or `CPUs`. */
static bool starts_word(Span run, size_t at)
{
    const char *letter = run.data + at;
    if (at < 2 || !g_ascii_isupper(*letter))
        return false;
    if (!g_ascii_isupper(letter[-1]))
        return !(letter[-1] == 'i' && *letter == 'B' && g_ascii_isupper(letter[-2]));
    return at + 2 < run.length && g_ascii_islower(letter[1]) && g_ascii_islower(letter[2]);
}

/* The same, but each word of camelCase alone. */
static bool take_term(Span *text, Span *term)
{
    Span run = {0};
    Span rest = *text;
    if (!take_run(&rest, &run))
        return false;
    size_t length = 1;
    while (length < run.length && !starts_word(run, length))
        length++;
    *term = span_head(run, length);
    *text = span_from(*text, span_end(*term));
    return true;
}

static Span find_term(Span heading, const char *list)
{
    heading = span_head(heading, MAX_HEADING_BYTES);
    for (Span run; take_run(&heading, &run);) {
        if (place_in(list, run))
            return run;
        for (Span term; take_term(&run, &term);) {
            if (place_in(list, term))
                return term;
        }
    }
    return SPAN("");
}

bool heading_has(Span heading, const char *words)
{
    return find_term(heading, words).length > 0;
}

bool heading_has_only(Span heading, const char *words)
{
    size_t count = 0;
    heading = span_head(heading, MAX_HEADING_BYTES);
    for (Span term; take_term(&heading, &term); count++) {
        if (!place_in(words, term))
            return false;
    }
    return count > 0;
}

#define COUNTED_THINGS "samples events calls hits cycles instructions requests allocations"
#define TIME_UNITS                                                                                 \
    "ns nsec nsecs nanoseconds us µs μs usec usecs microseconds ms msec msecs milliseconds sec " \
    "secs seconds"
#define MEASURES TIME_UNITS " bytes kB MB GB KiB MiB GiB % percent"
#define STATISTICS                                                                                 \
    HEADINGS_OF_MEANS " " HEADINGS_OF_DEVIATIONS " median med min minimum max maximum geomean"
#define MORE_IS_BETTER "throughput thrpt tput bandwidth bw goodput speedup ipc accuracy efficiency"

/* The unit `(min)` is no minimum. */
static Span without_minutes(Span heading)
{
    if (!take_suffix(&heading, "(min)"))
        take_suffix(&heading, "[min]");
    return heading;
}

bool heading_is_percentile(Span heading)
{
    const bool is_share = span_leading_digits(heading).length > 0 && span_contains(heading, "%");
    if (is_share || heading_has(heading, "50th 75th 90th 95th 99th 9th q1 q3"))
        return true;
    heading = span_head(heading, MAX_HEADING_BYTES);
    for (Span term; take_term(&heading, &term);) {
        /* Not `p1` and `P2`, which are rather processes or priorities. */
        const bool has_digits = term.length > 2 ? span_is_digits(span_after(term, 1))
                                                : term.length == 1 && take_prefix(&heading, "(9");
        if (g_ascii_tolower(term.data[0]) == 'p' && has_digits)
            return true;
    }
    return false;
}

bool heading_is_statistic(Span heading)
{
    return heading.length <= MAX_LABEL_BYTES &&
           (heading_is_percentile(heading) || heading_has_only(heading, STATISTICS " dev"));
}

bool heading_is_spread(Span heading)
{
    return heading_has(heading,
                       HEADINGS_OF_DEVIATIONS " deviation variance stderr sem ci cv iqr mad "
                                              "margin err error ±") &&
           !heading_has(heading, "% rate count percent");
}

bool heading_is_latency(Span heading)
{
    return heading_has(heading, "latency latencies lat clat rtt ttfb") ||
           (heading_has(heading, "response resp") && heading_has(heading, "time " TIME_UNITS));
}

bool heading_is_duration(Span heading)
{
    const char *unit = heading_unit(heading);
    if (unit && (unit_seconds(unit) > 0 || unit_is_rate(unit)))
        return unit_seconds(unit) > 0;
    return heading_is_latency(heading) ||
           heading_has(heading,
                       "time duration elapsed runtime walltime cputime tottime cumtime took");
}

#define OF_TIME "time s in " TIME_UNITS

Hint heading_hints_at_moment(Span heading)
{
    if (heading_has(heading, "timestamp stamp starttime endtime datetime unixtime") ||
        heading_has_only(heading, "ts date utc unix") ||
        (heading_has(heading, "ts date unix start begin end dispatch complete") &&
         heading_has_only(heading, "ts date unix start begin end dispatch complete " OF_TIME)))
        return HINT_STRONG;
    return heading_has_only(heading, "t when epoch clock elapsed uptime second minute " OF_TIME)
               ? HINT_WEAK
               : HINT_NONE;
}

#define SET_THINGS                                                                                 \
    "clients threads nthreads workers connections conns concurrency parallelism users vus jobs "   \
    "numjobs procs nprocs processes cores cpus nodes gpus ranks batch iodepth qd bs blocksize "    \
    "scale replicas shards partitions percentile quantile"
#define SIZES "size n k x length len depth width items elements rows keys dim"
#define FILLERS                                                                                    \
    " num number of no nr count max client thread worker core block queue input payload message "  \
    "msg buffer problem factor bytes kB MB GB KiB MiB GiB"

Hint heading_hints_at_parameter(Span heading)
{
    if (heading_has(heading, "param parameter offered") ||
        (heading_has_only(heading, SET_THINGS " " SIZES FILLERS) &&
         (heading_has(heading, SET_THINGS) ||
          (heading_has(heading, "client thread worker core") && heading_has(heading, "count")))))
        return HINT_STRONG;
    const bool may_be_set =
        heading_has(heading, SIZES) || heading_has_only(heading, "load epoch step");
    return may_be_set && heading_role(heading) == ROLE_AMOUNT ? HINT_WEAK : HINT_NONE;
}

bool heading_names_rivals(Span heading)
{
    return heading_has_only(heading,
                            "system impl implementation variant config configuration "
                            "algorithm algo approach scheme engine setup version benchmark");
}

bool heading_is_run(Span heading)
{
    return heading_has(heading, HEADINGS_OF_RUNS " seed fork") &&
           heading_has_only(heading, HEADINGS_OF_RUNS " seed fork number no nr num id index idx");
}

static bool has_rate_unit(Span heading)
{
    const char *unit = heading_unit(heading);
    return unit && unit_is_rate(unit);
}

Better heading_better(Span heading)
{
    if (heading_has(heading, "error errors fail fails failed failure failures miss misses faults "
                             "drops dropped timeouts retries alloc allocs") ||
        heading_is_spread(heading))
        return BETTER_LOWER;
    const bool is_hit_rate = heading_has(heading, "hit") && heading_has(heading, "rate ratio");
    return is_hit_rate || has_rate_unit(heading) || heading_has(heading, MORE_IS_BETTER)
               ? BETTER_HIGHER
               : BETTER_UNSTATED;
}

ColumnRole heading_role(Span heading)
{
    if (heading_has(heading, "pid tid ppid tgid uid id rank offset") ||
        heading_hints_at_moment(heading) == HINT_STRONG ||
        place_in("# no no. nr nr. index row line year port address addr prio priority status "
                 "responsecode errno fd version level sum%",
                 heading))
        return ROLE_IDENTIFIER;
    if (heading_has(without_minutes(heading), STATISTICS
                    " " MORE_IS_BETTER
                    " stderr variance mad per / rate ratio relative change delta diff score") ||
        heading_is_percentile(heading) || has_rate_unit(heading) ||
        (heading_is_latency(heading) && !heading_has(heading, "total sum")))
        return ROLE_STATISTIC;
    if (heading_has(heading, "inclusive incl children cum cumulative cumtime"))
        return ROLE_OVERLAPS;
    if (heading_has(heading, "% percent percentage pct share"))
        return ROLE_SHARE;
    if (heading_has(heading, "count counts ncalls occurrences instances " COUNTED_THINGS) &&
        !heading_has(heading, MEASURES))
        return ROLE_COUNT;
    return place_in("cpu core node socket thread", heading) ? ROLE_DOUBTFUL : ROLE_AMOUNT;
}

bool heading_is_measure(Span heading)
{
    return heading_role(heading) == ROLE_COUNT || heading_unit(heading) ||
           heading_has(heading,
                       "time duration elapsed took latency size self flat total mean avg value "
                       "throughput");
}

static Span bracketed_end(Span heading)
{
    const char opening = span_ends_with(heading, "]") ? '[' : '(';
    if (!take_suffix(&heading, "]") && !take_suffix(&heading, ")"))
        return SPAN("");
    const char *start = span_find_last(heading, opening);
    Span inside = start ? span_trim(span_from(heading, start + 1)) : SPAN("");
    take_prefix(&inside, "in ");
    return inside;
}

static const char *unit_of(Span word, bool in_lower_case)
{
    /* As in `rss_mb`. `Mb` stays, which may be bits. */
    static const char *const sizes[][2] = {{"kb", "kB"},   {"mb", "MB"},   {"gb", "GB"},
                                           {"kib", "KiB"}, {"mib", "MiB"}, {"gib", "GiB"}};
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
        if (span_is(word, sizes[i][0]))
            return unit_canonical(sizes[i][1]);
    }
    g_autofree char *text =
        in_lower_case ? g_ascii_strdown(word.data, (gssize)word.length) : span_copy(word);
    return unit_canonical(text);
}

/* `Requests/s` is in requests/s, `ops_per_sec` in ops/s, and `read_iops` in iops. */
static const char *rate_unit(Span heading)
{
    const Span word =
        find_term(heading, "tps qps rps fps iops flops mflops gflops tflops kbps mbps gbps");
    if (word.length > 0)
        return unit_of(word, !span_ends_with(word, "bps") && !span_ends_with(word, "Bps"));
    heading = span_head(heading, MAX_HEADING_BYTES);
    Span things = SPAN("1");
    for (Span term, period; take_term(&heading, &term); things = term) {
        if (!place_in("/ per", term) || !take_term(&heading, &period))
            continue;
        const bool is_size = span_ends_with(things, "B") || span_ends_with(things, "b");
        g_autofree char *rate =
            g_strdup_printf("%s/%s", unit_of(things, !is_size),
                            place_in("min minute", period) ? "min" : unit_of(period, true));
        return unit_is_rate(rate) && !place_in(TIME_UNITS, things) ? unit_canonical(rate) : NULL;
    }
    return NULL;
}

const char *heading_unit(Span heading)
{
    const Span inside = bracketed_end(heading);
    const bool is_rate = span_contains(inside, "/");
    const char *rate = is_rate ? NULL : rate_unit(heading);
    if (rate)
        return rate;
    const Span measure = is_rate ? inside : find_term(heading, MEASURES);
    if (span_is(measure, "%") && heading_is_percentile(heading))
        return inside.length > 0 && heading_has_only(inside, TIME_UNITS " s")
                   ? unit_of(inside, true)
                   : NULL;
    if (measure.length > 0)
        return unit_of(measure, place_in("ms", measure));
    if (place_in("s", inside) || span_ends_with(heading, "_s") || span_ends_with(heading, "_S"))
        return unit_canonical(UNIT_SECONDS);
    if (span_is(inside, "B"))
        return unit_canonical(UNIT_BYTES);
    if (place_in("min h J mJ W mW Hz MHz GHz TB TiB", inside))
        return unit_of(inside, false);
    const Span thing = find_term(heading, COUNTED_THINGS);
    return thing.length > 0 ? unit_of(thing, true) : NULL;
}

int heading_name_rank(Span heading)
{
    static const char *const worst_first =
        "module category label key process comm command thread task name tracepoint syscall event "
        "method func symbol function";
    int rank = 0;
    heading = span_head(heading, MAX_HEADING_BYTES);
    /* Not the words of camelCase, or a first row `processOrder,5` would be a header. */
    for (Span term; take_run(&heading, &term);)
        rank = MAX(rank, place_in(worst_first, term));
    return rank;
}

RowLabel row_label(Span name)
{
    if (name.length > MAX_LABEL_BYTES)
        return LABEL_NAME;
    take_suffix(&name, ":");
    Span first = {0};
    if (!take_word(&name, &first))
        return LABEL_MAYBE_TOTAL;
    /* For speed: the first letters of all the words below. */
    if (!strchr("agmost", g_ascii_tolower(first.data[0])))
        return LABEL_NAME;
    name = span_trim(name);
    if ((place_in("total totals aggregated gesamt gesamtergebnis", first) && name.length == 0) ||
        (place_in("grand", first) && place_in("total", name)))
        return LABEL_TOTAL;
    if (place_in("total sum summe somme totale totaal all overall", first))
        return LABEL_MAYBE_TOTAL;
    const bool is_average = g_ascii_isupper(first.data[0]) && place_in("average mean", first);
    return place_in("subtotal sub-total", first) || (is_average && name.length == 0) ? LABEL_SUMMARY
                                                                                     : LABEL_NAME;
}
