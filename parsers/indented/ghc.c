/* GHC's time and allocation report: totals, the costliest cost centres, and then a tree of all. */
#include "parsers/indented/ghc.h"

#include "parsers/common/non_profile.h"
#include "parsers/common/printed_tree.h"
#include "parsers/common/written_number.h"
#include "parsers/format.h"
#include "parsers/json/json_kind.h"

#define BANNER "Time and Allocation Profiling Report"

/* Half of the last printed digit, and a little for the sums of binary fractions. */
static const double PERCENT_ROUNDING = 0.0501;

/* The numbers that end a row of the tree. `+RTS -p` leaves out the last two. */
typedef enum {
    CELL_NUMBER,
    CELL_ENTRIES,
    CELL_OWN_TIME,
    CELL_OWN_ALLOC,
    CELL_INHERITED_TIME,
    CELL_INHERITED_ALLOC,
    CELL_TICKS,
    CELL_BYTES,
    CELL_COUNT,
} GhcCell;

typedef struct {
    PrintedTree printed;
    GhcMetric metric;
    double ticks; /* these two are NAN until they are read */
    double bytes;
    double tick_microseconds;
    size_t cell_count;   /* 0 outside the tree */
    size_t indent;       /* of its heading */
    bool follows_banner; /* the command line does */
} GhcReport;

GhcMetric ghc_choose_metric(Reader *reader)
{
    static const char *const metrics[GHC_METRIC_COUNT][2] = {
        {"time", UNIT_MICROSECONDS}, {"alloc", UNIT_BYTES}, {"entries", "calls"}};
    GhcMetric chosen = GHC_TIME;
    for (GhcMetric each = 0; each < GHC_METRIC_COUNT; each++)
        chosen = reader_offer_metric(reader, span_of(metrics[each][0])) ? each : chosen;
    Metric *metric = &reader->profile->metric;
    metric_set_unit(metric, metrics[chosen][1]);
    metric->is_exact = chosen != GHC_TIME;
    return chosen;
}

SymbolId ghc_cost_centre(Reader *reader, Span label, Span module, Span source)
{
    Frame frame = {.name = label, .module = module};
    const char *colon = span_find_last(source, ':');
    double line = 0;
    if (colon) {
        Span place = span_from(source, colon + 1);
        frame.file = span_between(source.data, colon);
        if (take_prefix(&place, "(") && parse_number(take_digits(&place), &line))
            frame.line = (uint32_t)MIN(line, UINT32_MAX);
        else
            take_line_number(&frame.file, &frame.line);
    }
    return reader_source_frame(reader, &frame);
}

static bool is_tree_heading(Span line)
{
    return span_starts_with(line, "COST CENTRE ") && span_contains(line, " entries ");
}

static Sniff sniff_ghc(Span head)
{
    if (span_contains(head_start(head), BANNER) && find_line_starting(head, "COST CENTRE "))
        return SNIFF_CERTAIN;
    return span_contains(head_start(head), "\"tick_interval\"") && json_kind(head) == JSON_GHC
               ? SNIFF_CERTAIN
               : SNIFF_NO;
}

/* `total time = 0.40 secs (401 ticks @ 1000 us, 1 processor)`; before GHC 7.4, `@ 20 ms)`. */
static void read_total_time(GhcReport *report, Span line)
{
    if (take_through(&line, "(") && take_whole_number(&line, &report->ticks) &&
        take_through(&line, "@") && take_whole_number(&line, &report->tick_microseconds))
        report->tick_microseconds *= span_starts_with(line, " ms") ? 1000 : 1;
}

static void read_total_alloc(GhcReport *report, Span line)
{
    Span word = {0};
    if (take_through(&line, "=") && take_word(&line, &word))
        report->bytes = written_bare_number(word, MARK_POINT);
}

static void read_preamble(GhcReport *report, Span line)
{
    if (report->follows_banner)
        input_add_fact(report->printed.reader->input, FACT_COMMAND, line);
    else if (span_starts_with(line, "total time"))
        read_total_time(report, line);
    else if (span_starts_with(line, "total alloc"))
        read_total_alloc(report, line);
    report->follows_banner = span_contains(line, BANNER);
}

static bool weighs_percentages(const GhcReport *report)
{
    return report->metric != GHC_ENTRIES && report->cell_count < CELL_COUNT;
}

static bool read_row(GhcReport *report, Span line)
{
    double cells[CELL_COUNT] = {0};
    PrintedRow row = {.indent = take_indent(&line), .weight = NAN};
    Span word = {0};
    for (size_t i = report->cell_count; i > 0; i--) {
        if (!take_last_word(&line, &word) || !parse_number(word, &cells[i - 1]))
            return false;
    }
    Span label = {0};
    Span module = {0};
    /* Only MAIN is not indented, so another such row has lost its place. */
    if (!take_word(&line, &label) || !take_word(&line, &module) ||
        (row.indent <= report->indent && report->printed.open->len > 0))
        return false;
    const bool is_time = report->metric == GHC_TIME;
    if (weighs_percentages(report)) {
        row.weight = cells[is_time ? CELL_INHERITED_TIME : CELL_INHERITED_ALLOC];
        row.self = cells[is_time ? CELL_OWN_TIME : CELL_OWN_ALLOC];
        row.rounding = PERCENT_ROUNDING;
    } else {
        row.self = cells[report->metric == GHC_ENTRIES ? CELL_ENTRIES
                         : is_time                     ? CELL_TICKS
                                                       : CELL_BYTES];
    }
    row.frame = ghc_cost_centre(report->printed.reader, label, module, span_trim(line));
    printed_tree_add_row(&report->printed, row);
    return true;
}

static void read_line(GhcReport *report, Span line)
{
    Reader *reader = report->printed.reader;
    Span text = line;
    const size_t indent = take_indent(&text);
    if (report->cell_count > 0 && span_contains(text, BANNER)) {
        reader_fail(reader, "a second report starts here; save each in a file of its own");
    } else if (report->cell_count > 0 && read_row(report, line)) {
        reader_use_line(reader);
    } else if (is_tree_heading(text)) {
        report->cell_count = span_ends_with(text, "bytes") ? CELL_COUNT : CELL_TICKS;
        report->indent = indent;
        reader_use_line(reader);
    } else if (report->cell_count == 0 && !looks_like_run_heading(text)) {
        read_preamble(report, text);
        reader_ignore_line(reader); /* The costliest cost centres are sums over the tree. */
    }
}

static void finish(GhcReport *report)
{
    Reader *reader = report->printed.reader;
    const bool is_time = report->metric == GHC_TIME;
    const double stated = is_time ? report->ticks : report->bytes;
    double factor = is_time ? report->tick_microseconds : 1;
    reader->line = 0;
    if (report->cell_count == 0 || isnan(report->ticks + report->tick_microseconds + report->bytes))
        reader_fail(reader, "lacks the totals or the tree of a GHC report; give the whole file");
    else if (is_time && stated == 0)
        reader_fail(reader, "has no ticks; let the program run longer, or use --metric alloc");
    printed_tree_close(&report->printed);
    const double sum = printed_tree_weight(&report->printed);
    if (reader_failed(reader) || sum == 0)
        return;
    if (weighs_percentages(report)) {
        factor *= stated / sum;
        input_note(reader->input, NOTE_LIMIT, 0,
                   "GHC rounds each share to 0.1%%; record with +RTS -P for exact figures.");
    } else if (report->metric != GHC_ENTRIES && sum != stated) {
        input_note(reader->input, NOTE_DAMAGE, 0, "The rows add up to %s of the stated total.",
                   number_percent(100 * sum / stated).text);
        reader->profile->total = MAX(sum, stated) * factor;
    }
    reader->profile->metric.is_exact &= !weighs_percentages(report);
    reader->profile->samples = is_time ? stated : 0;
    printed_tree_finish(&report->printed, factor);
}

static void read_ghc(Reader *reader)
{
    if (json_kind(reader_head(reader)) == JSON_GHC) {
        g_autoptr(Json) json = json_open(reader);
        ghc_read_json(json);
        return;
    }
    GhcReport report = {printed_tree_new(reader, TREE_OF_CALLEES), ghc_choose_metric(reader), NAN,
                        NAN, .tick_microseconds = NAN};
    for (Span line; reader_next_line(reader, &line);) {
        if (line.length > 0)
            read_line(&report, line);
    }
    finish(&report);
    printed_tree_clear(&report.printed);
}

const Format ghc_format = {
    .name = "ghc",
    .summary = "the .prof report of a Haskell program, as text or JSON",
    .sniff = sniff_ghc,
    .read = read_ghc,
};
