/* Rows of texts and exact numbers, for programs and spreadsheets. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef enum { RECORDS_TSV, RECORDS_CSV, RECORDS_JSON } RecordSyntax;

typedef struct {
    GString *out;
    RecordSyntax syntax;
    const GPtrArray *keys; /* char *: one for each cell of a row */
    size_t cells_written;
} Records;

/* Borrows `keys`, and writes the header. */
Records records_begin(GString *out, RecordSyntax syntax, const GPtrArray *keys);

/* The next cell. NULL and NAN are empty. No text becomes a formula in a spreadsheet. */
void records_add_text(Records *records, const char *text);
void records_add_number(Records *records, double value);

void records_end(const Records *records);
