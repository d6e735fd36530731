#include "parsers/tables/producers.h"

#include "parsers/tables/headings.h"

static const Producer PRODUCERS[] = {
    /* hyperfine */
    {"command,mean,stddev,median,user,system,min,max", "mean",
     "mean stddev median user system min max", .time_unit = UNIT_SECONDS},
    /* Locust's summary, and its history */
    {"Type,Name,Request Count,", NULL, "time", UNIT_MILLISECONDS,
     .failure_heading = "Failure Count", .count_heading = "Request Count"},
    {"Timestamp,User Count,Type,Name,", "Requests/s", "time", UNIT_MILLISECONDS,
     .failure_heading = "Failures/s", .count_heading = "Requests/s"},
    /* JMeter's summary, and its log */
    {"Label,# Samples,Average,", NULL, "average median min max dev", UNIT_MILLISECONDS,
     .failure_heading = "Error %", .count_heading = "# Samples"},
    {"timeStamp,elapsed,label,", "elapsed", "elapsed latency idletime connect", UNIT_MILLISECONDS,
     "label", .failure_heading = "success"},
    /* k6 */
    {"metric_name,timestamp,metric_value,", "http_req_duration",
     "duration blocked connecting handshaking sending waiting receiving", UNIT_MILLISECONDS, "name",
     true, .failure_heading = "http_req_failed"},
    {.header_start = ""},
};

const Producer *producer_of(Span header)
{
    /* A spreadsheet may have saved it again, with quotes or another separator. */
    g_autoptr(GString) plain = span_append(g_string_new(NULL), span_head(header, 200));
    g_string_replace(plain, "\"", "", 0);
    g_strdelimit(plain->str, ";\t", ',');
    const Producer *producer = PRODUCERS;
    while (!span_starts_with_caseless(span_of(g_strchug(plain->str)), producer->header_start))
        producer++;
    return producer;
}

const char *producer_unit(const Producer *producer, Span heading)
{
    const bool is_time = producer->time_words && (heading_has(heading, producer->time_words) ||
                                                  heading_is_percentile(heading));
    return is_time ? unit_canonical(producer->time_unit) : NULL;
}

RequestTally request_tally_of(const Producer *producer, const Survey *survey)
{
    const char *failure_heading =
        producer->lists_metrics ? "metric_value" : producer->failure_heading;
    return (RequestTally){producer, survey_find_heading(survey, failure_heading),
                          .count_cell = survey_find_heading(survey, producer->count_heading)};
}

/* From a count, from JMeter's `12.5%` of the row's requests, or from its `success` of `false`. */
static double failures_in(Span cell, double requests)
{
    if (span_is_caseless(cell, "true") || span_is_caseless(cell, "false"))
        return span_is_caseless(cell, "false");
    const double scale = take_suffix(&cell, "%") ? requests / 100 : 1;
    return scale * written_ungrouped_number(span_trim(cell));
}

void request_tally_add(RequestTally *tally, const Cells *row)
{
    const Producer *producer = tally->producer;
    const Span cell = cell_at(row, tally->failure_cell);
    if (cell.length == 0 ||
        (producer->lists_metrics && !span_is(cell_at(row, 0), producer->failure_heading)))
        return;
    const double requests =
        producer->count_heading ? written_ungrouped_number(cell_at(row, tally->count_cell)) : 1;
    const double failed = failures_in(cell, requests);
    if (failed >= 0 && requests >= 0) {
        tally->failed += failed;
        tally->requests += requests;
    }
}
