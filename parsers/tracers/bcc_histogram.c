#include "parsers/tracers/bcc_histogram.h"

#include "model/limits.h"
#include "parsers/tracers/printed_histogram.h"
#include "parsers/tracers/printed_stack.h"

/* The histograms of one label, or with no label, whose bounds have one heading. */
typedef struct {
    SymbolId label;   /* or NO_SYMBOL */
    SymbolId heading; /* such as `usecs` */
    GArray *buckets;  /* PrintedBucket */
} LabelledHistogram;

typedef struct {
    Reader *reader;
    PairIndex *index; /* by label and heading */
    GArray *all;      /* LabelledHistogram */
    uint32_t current; /* NO_PAIR before the first */
    GString *label;   /* of the histogram to come */
} Histograms;

static bool parse_header(Span line, Span *unit)
{
    Span count = {0};
    take_field(&line, ':', unit);
    *unit = span_trim(*unit);
    return line.data && take_word(&line, &count) && span_is(count, "count") &&
           span_is(span_trim(line), "distribution");
}

/* `high` is empty in a linear histogram. */
static bool parse_bucket(Span line, Span *low, Span *high, double *count)
{
    Span bounds = {0};
    Span word = {0};
    take_field(&line, ':', &bounds);
    if (!line.data || !take_word(&bounds, low) || !span_is_digits(*low))
        return false;
    *high = span_trim(bounds);
    if (take_prefix(high, "-> "))
        *high = span_trim(*high);
    return (high->length == 0 || span_is_digits(*high)) && take_word(&line, &word) &&
           parse_number(word, count) && span_starts_with(span_trim_start(line), "|");
}

bool has_bcc_histogram(Span head)
{
    if (!span_contains(head, " distribution"))
        return false;
    bool follows_header = false;
    for (Span line; take_line(&head, &line);) {
        Span low = {0};
        Span high = {0};
        double count = 0;
        if (follows_header && parse_bucket(line, &low, &high, &count))
            return true;
        follows_header = line.length > 0 ? parse_header(line, &low) : follows_header;
    }
    return false;
}

static Span name_of(const Histograms *histograms, SymbolId symbol)
{
    return symbol_name(profile_symbol(histograms->reader->profile, symbol));
}

static LabelledHistogram *histogram_at(const Histograms *histograms, uint32_t number)
{
    return &g_array_index(histograms->all, LabelledHistogram, number);
}

static void begin_histogram(Histograms *histograms, Span unit)
{
    Reader *reader = histograms->reader;
    const SymbolId heading = reader_row_name(reader, unit);
    const SymbolId label = histograms->label->len > 0
                               ? reader_row_name(reader, span_of_string(histograms->label))
                               : NO_SYMBOL;
    histograms->current = pair_index_add(histograms->index, label, heading, histograms->all);
    LabelledHistogram *histogram = histogram_at(histograms, histograms->current);
    if (!histogram->buckets)
        *histogram =
            (LabelledHistogram){label, heading, g_array_new(false, false, sizeof(PrintedBucket))};
    if (histograms->all->len > LIMIT_METRICS)
        reader_fail(reader, "there are more histograms than the limit of 10,000");
    g_string_truncate(histograms->label, 0);
}

/* BCC names the last whole number of a bucket, so `8 -> 15` holds 15.9 µs too. */
static void add_bucket(Histograms *histograms, Span low, Span high, double count)
{
    const LabelledHistogram *histogram = histogram_at(histograms, histograms->current);
    g_autofree char *name =
        g_strdup_printf("%.*s%s%.*s %s", SPAN_ARGS(low), high.length > 0 ? "–" : "",
                        SPAN_ARGS(high), parse_unit(name_of(histograms, histogram->heading)));
    PrintedBucket bucket = {
        histogram->label, reader_row_name(histograms->reader, span_of(name)), {.count = count}};
    parse_number(low, &bucket.range.low);
    parse_number(high, &bucket.range.high);
    bucket.range.high = MAX(bucket.range.low, bucket.range.high) + 1;
    g_array_append_val(histogram->buckets, bucket);
}

/* The tool's banner, the time of an interval, or the mean below a histogram. */
static bool is_remark(Span line)
{
    line = span_trim_start(line);
    return is_time_of_day(line) || span_starts_with(line, "avg = ") ||
           span_contains(line, "Ctrl-C") || span_starts_with(line, "Detaching");
}

static void read_line(Histograms *histograms, Span line)
{
    Span unit = {0};
    Span low = {0};
    Span high = {0};
    double count = 0;
    if (histograms->current != NO_PAIR && parse_bucket(line, &low, &high, &count)) {
        add_bucket(histograms, low, high, count);
        reader_use_line(histograms->reader);
    } else if (parse_header(line, &unit)) {
        begin_histogram(histograms, unit);
        reader_use_line(histograms->reader);
    } else if (is_remark(line)) {
        reader_ignore_line(histograms->reader);
    } else if (span_contains(line, " = ")) {
        span_assign(histograms->label, span_trim(line));
        reader_ignore_line(histograms->reader);
    }
}

/* Appends the buckets of the chosen metric, and returns the heading of their bounds. */
static Span choose_buckets(const Histograms *histograms, GArray *chosen)
{
    Span chosen_heading = SPAN("");
    for (uint32_t i = 0; i < histograms->all->len; i++) {
        const LabelledHistogram *histogram = histogram_at(histograms, i);
        const Span heading = name_of(histograms, histogram->heading);
        bool is_chosen = false;
        if (histogram->label == NO_SYMBOL || histograms->all->len > 1)
            is_chosen = reader_offer_metric(histograms->reader, heading);
        if (histogram->label != NO_SYMBOL)
            is_chosen |=
                reader_offer_metric(histograms->reader, name_of(histograms, histogram->label));
        if (is_chosen && (chosen->len == 0 || span_equals(heading, chosen_heading))) {
            g_array_append_vals(chosen, histogram->buckets->data, histogram->buckets->len);
            chosen_heading = heading;
        }
    }
    return chosen_heading;
}

static void clear_histogram(gpointer histogram)
{
    g_array_unref(((LabelledHistogram *)histogram)->buckets);
}

void read_bcc_histograms(Reader *reader)
{
    g_autoptr(PairIndex) index = pair_index_new();
    g_autoptr(GArray) all = g_array_new(false, true, sizeof(LabelledHistogram));
    g_array_set_clear_func(all, clear_histogram);
    g_autoptr(GString) label = g_string_new(NULL);
    Histograms histograms = {reader, index, all, NO_PAIR, label};
    for (Span line; reader_next_line(reader, &line);)
        read_line(&histograms, line);
    if (reader_failed(reader))
        return;
    g_autoptr(GArray) buckets = g_array_new(false, false, sizeof(PrintedBucket));
    const Span heading = choose_buckets(&histograms, buckets);
    const char *unit = span_is_caseless(heading, "kbytes") ? "KiB" : parse_unit(heading);
    /* Other headings, such as `runqlen` or `value`, say what was measured but not in what. */
    add_printed_histogram(reader, buckets, unit, unit_is_time_or_size(unit));
}
