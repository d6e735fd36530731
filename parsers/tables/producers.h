/* Tables of well-known tools, whose headers leave out what a reader must know. */
#pragma once

#include "parsers/tables/cells.h"
#include "parsers/tables/survey.h"

typedef struct {
    const char *header_start;
    const char *default_heading; /* or NULL */
    const char *time_words;      /* a heading with one of these, or a percentile, is a time */
    const char *time_unit;
    /* For a log of requests: the heading of their names. Nothing else sets them apart, and their
     * times are latencies. Else NULL. */
    const char *request_heading;
    /* The first cell of each line names its metric, and `default_heading` one of those. */
    bool lists_metrics;
    /* Of a load test, else NULL: the column or the listed metric that tells of failures, and the
     * column that counts a row's requests, unless each row is one. */
    const char *failure_heading;
    const char *count_heading;
} Producer;

/* Never NULL: for any other header, one that says nothing. */
const Producer *producer_of(Span header);

/* The unit that the tool leaves unsaid, or NULL. */
const char *producer_unit(const Producer *producer, Span heading);

/* The requests of a load test. A row that sums up others changes both numbers alike. */
typedef struct {
    const Producer *producer;
    size_t failure_cell; /* these may be NO_CELL */
    size_t count_cell;
    double failed;
    double requests;
} RequestTally;

RequestTally request_tally_of(const Producer *producer, const Survey *survey);
void request_tally_add(RequestTally *tally, const Cells *row);
