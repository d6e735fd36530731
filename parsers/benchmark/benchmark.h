/* The results of benchmarks: a row for each, whose cells are the means of its runs. */
#pragma once

#include "parsers/format.h"

/* The readers fill the profile's table, choose its column and set its unit. */

Sniff go_bench_sniff(Span head);
void go_bench_read(Reader *reader);

void hyperfine_read(Reader *reader);
