/* `table`: functions, groups or rows with their figures, for programs or for readers. */
#pragma once

#include "analysis/ranking.h"
#include "export/records.h"

typedef enum {
    TABLE_TSV = RECORDS_TSV,
    TABLE_CSV = RECORDS_CSV,
    TABLE_JSON = RECORDS_JSON,
    /* These two are for readers, with units, shares and a column for each input. */
    TABLE_MARKDOWN,
    TABLE_LATEX,
} TableForm;

typedef struct {
    const Profile *const *profiles; /* they share their symbols */
    size_t count;
    const Comparison *comparison; /* or NULL; if given, its `after` is the only profile */
    Grouping grouping;
    double step; /* in seconds; 0 for the whole */
    TableForm form;
    size_t top;       /* at most this many rows of each input and step; 0 for all */
    double min_share; /* in percent of the input's total, or of the step's; 0 for all */
} TableRequest;

/* Appends to `out`, largest first. A column that an option adds comes after the figures. */
bool export_rows(const TableRequest *request, GString *out, GError **error);

/* The count and these percentiles (double) of each series of the inputs' distributions. */
bool export_percentiles(const TableRequest *request, const GArray *percentiles, GString *out,
                        GError **error);
