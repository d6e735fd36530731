/* The results of benchmarks: a row for each, whose cells are the means of its runs. */
#pragma once

#include "parsers/format.h"

/* Gives a column of the profile's table its unit, and offers it as a metric. */
static inline void benchmark_column(Reader *reader, const char *name, const char *unit)
{
    Table *table = reader->profile->table;
    const size_t column = table_column(table, name);
    table_column_info(table, column)->unit = unit_canonical(unit);
    if (reader_offer_metric(reader, span_of(name))) {
        table->chosen = column;
        profile_set_unit(reader->profile, unit);
    }
}

/* The readers fill the profile's table. */

Sniff go_bench_sniff(Span head);
void go_bench_read(Reader *reader);

void hyperfine_read(Reader *reader);
