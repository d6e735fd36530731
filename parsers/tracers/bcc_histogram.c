#include "parsers/tracers/bcc_histogram.h"

#include "model/compare.h"
#include "parsers/tracers/printed_stack.h"

typedef struct {
    double low;
    SymbolId name;
    double count;
} Bucket;

typedef struct {
    Reader *reader;
    GArray *buckets;
    GString *label;   /* of the histogram to come */
    const char *unit; /* of the current one's bounds; NULL before the first */
    bool is_chosen;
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

static void begin_histogram(Histograms *histograms, Span unit)
{
    histograms->unit = parse_unit(unit);
    const Span metric = histograms->label->len > 0 ? span_of_string(histograms->label) : unit;
    histograms->is_chosen = reader_offer_metric(histograms->reader, metric);
    g_string_truncate(histograms->label, 0);
}

static void add_bucket(Histograms *histograms, Span low, Span high, double count)
{
    g_autofree char *name =
        g_strdup_printf("%.*s%s%.*s %s", SPAN_ARGS(low), high.length > 0 ? "–" : "",
                        SPAN_ARGS(high), histograms->unit);
    Bucket bucket = {0, reader_row_name(histograms->reader, span_of(name)), count};
    parse_number(low, &bucket.low);
    g_array_append_val(histograms->buckets, bucket);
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
    if (histograms->unit && parse_bucket(line, &low, &high, &count)) {
        if (histograms->is_chosen)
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

static int compare_buckets(gconstpointer left, gconstpointer right)
{
    const Bucket *a = left;
    const Bucket *b = right;
    return a->low != b->low ? COMPARE(a->low, b->low) : COMPARE(a->name, b->name);
}

void read_bcc_histograms(Reader *reader)
{
    g_autoptr(GArray) buckets = g_array_new(false, false, sizeof(Bucket));
    g_autoptr(GString) label = g_string_new(NULL);
    Histograms histograms = {.reader = reader, .buckets = buckets, .label = label};
    Table *table = reader->profile->table = table_new();
    table->ordered = true;
    for (Span line; reader_next_line(reader, &line);)
        read_line(&histograms, line);
    const size_t column =
        table_column(table, reader->profile->metric ? reader->profile->metric : "");
    g_array_sort(buckets, compare_buckets);
    for (guint i = 0; i < buckets->len; i++) {
        const Bucket *bucket = &g_array_index(buckets, Bucket, i);
        table_add(table, table_row(table, bucket->name), column, bucket->count);
    }
    reader->profile->unit = unit_canonical(UNIT_EVENTS);
}
