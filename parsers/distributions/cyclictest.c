/* The histogram of `cyclictest -h`: a row for each whole latency, with a count for each thread, and
 * below it how many were greater. -H adds a column with the sum. */
#include "parsers/common/non_profile.h"
#include "parsers/distributions/bucket_rows.h"
#include "parsers/format.h"

#include <math.h>

#define HEADING "# Histogram"
#define OVERFLOWS "# Histogram Overflows:"

enum { MAX_THREADS = 4096 };

typedef struct {
    Reader *reader;
    GPtrArray *columns; /* Distribution */
    GArray *numbers;    /* double: those of the current line */
    size_t thread_count;
    double limit; /* one past the last row */
    bool is_in_histogram;
} Cyclictest;

static Sniff sniff_cyclictest(Span head)
{
    const char *heading = find_line_starting(head, HEADING);
    const Span rest = heading ? span_from(head, heading + strlen(HEADING)) : SPAN("");
    const Span line = first_text_line(rest);
    /* Where all were overflows, newer versions print no rows. */
    return span_starts_with(span_trim_start(line), "000") || find_line_starting(rest, OVERFLOWS)
               ? SNIFF_CERTAIN
               : SNIFF_NO;
}

static bool parse_numbers(Span text, GArray *numbers)
{
    g_array_set_size(numbers, 0);
    for (double number; numbers->len <= MAX_THREADS && take_whole_number(&text, &number);)
        g_array_append_val(numbers, number);
    return numbers->len > 0 && text.length == 0;
}

/* The numbers of the line from `first` on. The first such line tells how many there are. */
static bool add_counts(Cyclictest *test, guint first, Bucket bucket)
{
    const guint count = test->numbers->len - first;
    if (count == 0 || (test->columns->len > 0 && count != test->columns->len))
        return false;
    for (guint i = 0; i < count; i++) {
        if (i == test->columns->len)
            g_ptr_array_add(test->columns, distribution_new());
        bucket.count = g_array_index(test->numbers, double, first + i);
        if (bucket.count > 0)
            (isinf(bucket.high) ? distribution_add_range
                                : distribution_add_values)(test->columns->pdata[i], bucket);
    }
    return true;
}

static bool read_row(Cyclictest *test, Span line)
{
    if (!parse_numbers(line, test->numbers))
        return false;
    const double latency = g_array_index(test->numbers, double, 0);
    if (latency < test->limit || !add_counts(test, 1, (Bucket){latency, latency, 0}))
        return false;
    test->limit = latency + 1;
    return true;
}

/* `# Total:` counts what the rows have. */
static void check_totals(const Cyclictest *test)
{
    for (guint i = 0; i < MIN(test->numbers->len, test->columns->len); i++) {
        const Distribution *column = test->columns->pdata[i];
        if (column->count < g_array_index(test->numbers, double, i))
            input_note(test->reader->input, NOTE_DAMAGE, test->reader->line,
                       "The rows add up to less than the stated total.");
    }
}

static void read_line(Cyclictest *test, Span line)
{
    Reader *reader = test->reader;
    if (span_is(line, HEADING)) {
        if (test->columns->len > 0)
            input_note(reader->input, NOTE_DAMAGE, reader->line,
                       "Several histograms are added up; to compare them, save them apart.");
        test->is_in_histogram = true;
        test->limit = 0;
        reader_use_line(reader);
    } else if (test->is_in_histogram && read_row(test, line)) {
        reader_use_line(reader);
    } else if (test->is_in_histogram && take_prefix(&line, OVERFLOWS)) {
        test->is_in_histogram = !parse_numbers(line, test->numbers) ||
                                !add_counts(test, 0, (Bucket){test->limit, INFINITY, 0});
        reader_use_line(reader);
    } else if (take_prefix(&line, "# Total:") && parse_numbers(line, test->numbers)) {
        check_totals(test);
        reader_ignore_line(reader);
    } else if (take_prefix(&line, "# Min Latencies:") && parse_numbers(line, test->numbers)) {
        test->thread_count = test->numbers->len;
        reader_ignore_line(reader);
    } else if (!looks_like_run_heading(line) &&
               (span_starts_with(line, "#") ||
                (!test->is_in_histogram && !is_digit(line.data[0])))) {
        reader_ignore_line(reader); /* Without -q, each thread's state stands above. */
    }
}

static void read_cyclictest(Reader *reader)
{
    g_autoptr(GPtrArray) columns =
        g_ptr_array_new_with_free_func((GDestroyNotify)distribution_free);
    g_autoptr(GArray) numbers = g_array_new(false, false, sizeof(double));
    Cyclictest test = {reader, columns, .numbers = numbers};
    reader_offer_metric(reader, SPAN("latency"));
    for (Span line; reader_next_line(reader, &line);) {
        if (line.length > 0)
            read_line(&test, span_trim_start(line));
    }
    if (test.is_in_histogram || test.thread_count == 0)
        input_note(reader->input, NOTE_DAMAGE, 0,
                   "The lines below the histogram are cut or damaged, so the greatest latencies "
                   "may be missing.");
    Distributions *all = distributions_new(unit_unless_given(reader, UNIT_MICROSECONDS), true);
    const guint count = columns->len - (columns->len > 1 && columns->len == test.thread_count + 1);
    for (guint i = 0; i < count; i++) {
        const SymbolId name = reader_row_name(reader, span_of(number_printf("thread %u", i).text));
        distribution_add(distributions_series(all, name)->values, columns->pdata[i], 1);
    }
    set_primary_distributions(reader, all);
}

const Format cyclictest_format = {
    .name = "cyclictest",
    .summary = "the histogram of `cyclictest -h`",
    .sniff = sniff_cyclictest,
    .read = read_cyclictest,
};
