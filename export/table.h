/* `table`: functions, groups or rows with their figures, as TSV or JSON. */
#pragma once

#include "analysis/groups.h"

typedef struct {
    const Profile *const *profiles; /* they share their symbols */
    size_t count;
    const Comparison *comparison; /* or NULL; if given, its `after` is the only profile */
    Grouping grouping;
    double step; /* in seconds; 0 for the whole */
    bool json;
    size_t top;       /* at most this many rows of each input and step; 0 for all */
    double min_share; /* in percent of the input's total, or of the step's; 0 for all */
} TableRequest;

/* Appends to `out`, largest first. A column that an option adds comes after the figures. */
bool export_rows(const TableRequest *request, GString *out, GError **error);
