/* The percentiles that HdrHistogram prints, as columns or as CSV:
 *
 *            Value     Percentile TotalCount 1/(1-Percentile)
 *            2.000 0.500000000000        500           2.00
 *
 * wrk2 puts a short list such as `99.000%  5.43ms` before each such table, and wrk prints only
 * that list. */
#include "parsers/common/failed_requests.h"
#include "parsers/common/non_profile.h"
#include "parsers/distributions/bucket_rows.h"
#include "parsers/distributions/percentiles.h"
#include "parsers/distributions/value_layout.h"

#include <math.h>

#define LIST_HEADING "Latency Distribution"

typedef struct {
    Reader *reader;
    size_t section_count;
    bool is_chosen; /* the current section */
    bool is_in_list;
    bool is_in_table;
    RankedValue last; /* of the current table */

    /* Of the chosen section. */
    bool is_from_wrk;
    GArray *rows;   /* RankedValue */
    GArray *listed; /* the same, with a percentage for the rank */
    double count;   /* of all values; 0 until it is known */
    double requests;
    double failures;
    double throughput;
    double longest; /* in ms, as wrk prints it above its list; or 0 */
} HdrText;

static bool is_header(Span line)
{
    return span_contains(line, "1/(1-Percentile)") && span_contains(line, "TotalCount");
}

/* `5.43ms`, in ms. */
static bool parse_latency(Span text, double *latency)
{
    WrittenNumber number;
    if (!written_number_parse(text, &number) || number.unit.length == 0)
        return false;
    *latency = round(number.value[MARK_POINT] * written_unit_seconds(number.unit) * 1e9) / 1e6;
    return *latency >= 0;
}

/* `99.000%    5.43ms`. */
static bool parse_listed(Span line, RankedValue *listed)
{
    Span percent = {0};
    return take_word(&line, &percent) && take_suffix(&percent, "%") &&
           parse_number(percent, &listed->rank) && listed->rank <= 100 &&
           parse_latency(span_trim(line), &listed->value);
}

static Sniff sniff_hdr_histogram(Span head)
{
    head = head_start(head);
    if (span_contains(head, "1/(1-Percentile)") && span_contains(head, "TotalCount"))
        return SNIFF_CERTAIN;
    if (span_contains(head, "Thread Stats   Avg      Stdev     Max"))
        return SNIFF_STRONG;
    Span rest = head;
    RankedValue listed;
    if (!take_through(&rest, LIST_HEADING) || !take_through(&rest, "\n"))
        return SNIFF_NO;
    return parse_listed(first_text_line(rest), &listed) && span_contains(rest, " requests in ")
               ? SNIFF_STRONG
               : SNIFF_NO;
}

/* Java writes the decimal mark of its locale, so a row of columns may have commas too. */
static bool parse_row(Span line, RankedValue *row, double *share)
{
    const bool is_csv = !span_contains(line, " ") && !span_contains(line, "\t");
    Span cells[3];
    if (split_values(line, is_csv ? ',' : ' ', cells, G_N_ELEMENTS(cells)) < G_N_ELEMENTS(cells))
        return false;
    row->value = written_ungrouped_number(cells[0]);
    *share = written_ungrouped_number(cells[1]);
    row->rank = written_ungrouped_number(cells[2]);
    return row->value >= 0 && *share >= 0 && *share <= 1 && row->rank == fabs(floor(row->rank));
}

static void begin_section(HdrText *text, Span heading)
{
    const char *kind = span_contains(heading, "Uncorrected") ? "uncorrected"
                       : heading.length > 0                  ? "latency"
                                                             : "value";
    const bool is_repeat =
        g_ptr_array_find(text->reader->input->metrics, g_intern_string(kind), NULL);
    text->section_count++;
    const NumberText name =
        is_repeat ? number_printf("%s %zu", kind, text->section_count) : number_printf("%s", kind);
    text->is_chosen = reader_offer_metric(text->reader, span_of(name.text));
    text->is_from_wrk |= text->is_chosen && heading.length > 0;
    text->is_in_list = heading.length > 0;
    text->is_in_table = false;
    if (is_repeat && !text->reader->options->metric)
        input_note(text->reader->input, NOTE_DAMAGE, text->reader->line,
                   "Only the first of several distributions is read; --metric chooses another.");
}

static bool read_row(HdrText *text, Span line)
{
    RankedValue row;
    double share = 0;
    if (!parse_row(line, &row, &share) || row.value < text->last.value ||
        row.rank < text->last.rank)
        return false;
    text->last = row;
    if (text->is_chosen) {
        g_array_append_val(text->rows, row);
        text->count = share > 0 ? fmax(round(row.rank / share), row.rank) : row.rank;
    }
    return true;
}

/* `Non-2xx or 3xx responses: 9` and `Socket errors: connect 0, read 2, write 0, timeout 7`. */
static double count_failures(Span line)
{
    double failures = 0;
    take_through(&line, ":");
    for (Span word; take_word(&line, &word);) {
        double count = 0;
        take_suffix(&word, ",");
        failures += parse_whole_number(word, &count) ? count : 0;
    }
    return failures;
}

/* `#[Max = 30.000, Total count = 1000]`, and wrk's `60000 requests in 20.00s, 15.23MB read` and
 * `Latency 2.20ms 1.10ms 30.00ms 70.00%`, whose third number is the maximum. */
static void read_remark(HdrText *text, Span line)
{
    double count = 0;
    Span words[4];
    if (text->section_count == 0 && span_starts_with(line, "Latency ") &&
        split_values(line, ' ', words, G_N_ELEMENTS(words)) == G_N_ELEMENTS(words))
        parse_latency(words[3], &text->longest);
    else if (span_starts_with(line, "Non-2xx") || span_starts_with(line, "Socket errors"))
        text->failures += count_failures(line);
    else if (take_prefix(&line, "Requests/sec:") && text->throughput == 0)
        text->throughput = fmax(written_ungrouped_number(span_trim(line)), 0);
    else if (take_through(&line, "Total count") && take_through(&line, "=") &&
             take_suffix(&line, "]") && take_whole_number(&line, &count) && text->is_chosen)
        text->count = count;
    else if (take_whole_number(&line, &count) && span_starts_with(line, " requests in ") &&
             text->rows->len + text->listed->len > 0 && text->requests == 0)
        text->requests = count;
}

static void read_line(HdrText *text, Span line)
{
    Reader *reader = text->reader;
    RankedValue listed;
    if (text->is_in_table && read_row(text, line)) {
        reader_use_line(reader);
    } else if (text->is_in_list && parse_listed(line, &listed)) {
        g_array_append_vals(text->listed, &listed, text->is_chosen);
        reader_use_line(reader);
    } else if (span_starts_with(line, LIST_HEADING)) {
        begin_section(text, line);
        reader_use_line(reader);
    } else if (is_header(line)) {
        if (!text->is_in_list)
            begin_section(text, SPAN(""));
        text->is_in_list = false;
        text->is_in_table = true;
        text->last = (RankedValue){0, 0};
        reader_use_line(reader);
    } else if ((text->is_in_table || text->is_in_list) && looks_like_data(line) &&
               !span_contains(line, " = ") && !span_contains(line, " requests in ") &&
               !g_ascii_isalpha(line.data[0])) {
        reader_skip_line(reader);
    } else if (!looks_like_run_heading(line)) {
        read_remark(text, line);
        reader_ignore_line(reader);
    }
}

static void finish(HdrText *text)
{
    Reader *reader = text->reader;
    const bool has_table = text->rows->len > 0;
    const double count = has_table ? text->count : text->requests;
    if (has_table && g_array_index(text->rows, RankedValue, text->rows->len - 1).rank != count)
        input_note(reader->input, NOTE_DAMAGE, 0,
                   "The table ends short of its total, so the greatest values are not known.");
    /* The table has the median and the like with more digits, but no row for 99% or 99.9%. */
    for (guint i = 0; i < text->listed->len; i++) {
        const RankedValue listed = g_array_index(text->listed, RankedValue, i);
        const RankedValue row = {rank_of_percentile(listed.rank, count), listed.value};
        if (!has_table || (listed.rank > 90 && row.rank < count))
            g_array_append_val(text->rows, row);
    }
    if (!has_table && text->rows->len > 0 && text->section_count == 1 &&
        text->longest >= g_array_index(text->rows, RankedValue, text->rows->len - 1).value)
        g_array_append_vals(text->rows, &(RankedValue){count, text->longest}, 1);
    Distributions *all = distributions_new(text->is_from_wrk ? UNIT_MILLISECONDS : NULL, true);
    Distribution *values = distributions_series(all, NO_SYMBOL)->values;
    add_ranked_values(values, text->rows, count);
    values->throughput = text->throughput;
    set_primary_distributions(reader, all);
    note_listed_percentiles(reader);
    note_failed_requests(reader->input, text->failures, text->requests);
}

static void read_hdr_histogram(Reader *reader)
{
    g_autoptr(GArray) rows = g_array_new(false, false, sizeof(RankedValue));
    g_autoptr(GArray) listed = g_array_new(false, false, sizeof(RankedValue));
    HdrText text = {reader, .rows = rows, .listed = listed};
    for (Span line; reader_next_line(reader, &line);) {
        if (line.length > 0)
            read_line(&text, span_trim_start(line));
    }
    if (text.section_count == 0 && text.longest > 0)
        reader_fail(reader, "has no percentiles; run wrk with --latency");
    else
        finish(&text);
}

const Format hdr_histogram_format = {
    .name = "hdr-histogram",
    .summary = "the percentiles that HdrHistogram, wrk2 and wrk print",
    .sniff = sniff_hdr_histogram,
    .read = read_hdr_histogram,
};
