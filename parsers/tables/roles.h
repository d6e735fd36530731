/* What each column of a table is for, as its heading and its first rows tell. */
#pragma once

#include "parsers/tables/producers.h"
#include "parsers/tables/survey.h"

typedef enum {
    USE_NONE,
    USE_NAME,
    USE_LABEL,     /* other text, or a number such as a CPU's, that may set rows apart */
    USE_PARAMETER, /* a number that was set: `clients` */
    USE_RUN,       /* the number of a run */
    USE_TIME,      /* when */
    USE_MEASURE,   /* or its spread */
} ColumnUse;

/* From so many rows on, values of one thing are a log of it, and no repeated runs. */
enum { MIN_LOG_ROWS = 50 };

typedef struct {
    ColumnUse *uses; /* for each cell of a row */
    size_t name;     /* these are cells, or NO_CELL */
    size_t time;
    size_t chosen; /* what --metric names */
    bool has_parameter;
    bool has_runs;
    bool lists_statistics; /* rows are `p50`, `p99`, `max` */
} Roles;

/* Fails the reading if --x names no column of numbers. */
Roles roles_of(const Survey *survey, const Producer *producer, Reader *reader);
void roles_clear(Roles *roles);

/* For a table of nothing but numbers: takes one column of them for names. */
void roles_name_by_numbers(Roles *roles, const Survey *survey);
