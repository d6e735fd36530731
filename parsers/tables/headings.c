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
static bool take_term(Span *text, Span *term)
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

static Span find_term(Span heading, const char *list)
{
    heading = span_head(heading, MAX_HEADING_BYTES);
    for (Span term; take_term(&heading, &term);) {
        if (place_in(list, term))
            return term;
    }
    return SPAN("");
}

bool heading_has(Span heading, const char *words)
{
    return find_term(heading, words).length > 0;
}

#define COUNTED_THINGS "samples events calls hits cycles instructions requests allocations"
#define MEASURES                                                                                   \
    "ns nsec nsecs nanoseconds us µs μs usec usecs microseconds ms msec msecs milliseconds sec " \
    "secs seconds bytes kB MB GB KiB MiB GiB % percent"

/* The unit `(min)` is no minimum. */
static Span without_minutes(Span heading)
{
    if (!take_suffix(&heading, "(min)"))
        take_suffix(&heading, "[min]");
    return heading;
}

ColumnRole heading_role(Span heading)
{
    if (heading_has(heading, "pid tid ppid tgid uid id rank timestamp starttime endtime offset") ||
        place_in("# no no. nr nr. index row line year date port address addr prio priority ts "
                 "start end start_time end_time status errno fd version level sum%",
                 heading))
        return ROLE_IDENTIFIER;
    heading = without_minutes(heading);
    if (heading_has(heading, "avg average mean median min minimum max maximum stddev stdev std p50 "
                             "p75 p90 p95 p99 p999 per / rate ratio relative change delta diff"))
        return ROLE_STATISTIC;
    if (heading_has(heading, "inclusive incl children cum cumulative cumtime"))
        return ROLE_OVERLAPS;
    if (heading_has(heading, "% percent percentage pct share"))
        return ROLE_SHARE;
    if (heading_has(heading, "count counts ncalls occurrences " COUNTED_THINGS) &&
        !heading_has(heading, MEASURES))
        return ROLE_COUNT;
    return place_in("cpu core node socket thread", heading) ? ROLE_DOUBTFUL : ROLE_AMOUNT;
}

Combination heading_combination(Span heading)
{
    if (heading_role(heading) != ROLE_STATISTIC || heading_has(heading, "change delta diff"))
        return COMBINE_SUM;
    if (heading_has(heading, "max maximum"))
        return COMBINE_MAX;
    return heading_has(without_minutes(heading), "min minimum") ? COMBINE_MIN : COMBINE_MEAN;
}

bool heading_is_measure(Span heading)
{
    return heading_role(heading) == ROLE_COUNT || heading_unit(heading) ||
           heading_has(heading,
                       "time duration elapsed latency size self flat total mean avg value");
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
    g_autofree char *text =
        in_lower_case ? g_ascii_strdown(word.data, (gssize)word.length) : span_copy(word);
    return unit_canonical(text);
}

const char *heading_unit(Span heading)
{
    const Span inside = bracketed_end(heading);
    const bool is_rate = span_contains(inside, "/");
    const Span measure = is_rate ? inside : find_term(heading, MEASURES);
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
    for (Span term; take_term(&heading, &term);)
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
    if ((place_in("total totals gesamt gesamtergebnis", first) && name.length == 0) ||
        (place_in("grand", first) && place_in("total", name)))
        return LABEL_TOTAL;
    if (place_in("total sum summe somme totale totaal all overall", first))
        return LABEL_MAYBE_TOTAL;
    const bool is_average = g_ascii_isupper(first.data[0]) && place_in("average mean", first);
    return place_in("subtotal sub-total", first) || (is_average && name.length == 0) ? LABEL_SUMMARY
                                                                                     : LABEL_NAME;
}
