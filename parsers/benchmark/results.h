/* The results of benchmarks, from whatever tool: a row for each benchmark, whose cells are
 * readings, and the means of what was added to them. */
#pragma once

#include "parsers/common/reader.h"

typedef struct Results Results;

Results *results_new(Reader *reader);
void results_free(Results *results);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Results, results_free)

/* All that tells a benchmark from others. A row shows only as much of `scope` and `settings` as
 * sets it apart from others of its name: `db.BenchmarkGet, goarch=arm64`. */
typedef struct {
    Span name;
    Span scope;        /* what may stand before the name, with its separator; or empty */
    Span settings;     /* from settings_append(); or empty */
    size_t key_length; /* of the start of `name` that gives TableRow.key; or 0 */
} BenchmarkId;

void settings_append(GString *settings, Span key, Span value);

/* The row of a benchmark, which is added if it is new. */
size_t results_row(Results *results, BenchmarkId id);

typedef struct {
    Span column;
    Span unit; /* may be empty */
    double value;
} Measure;

/* One more run of a row, in the unit that its column first had. A value that is not finite leaves
 * the cell as it is. */
void results_add(Results *results, size_t row, Measure measure);

/* The spread of a value that the tool has already averaged. It counts while that value is the only
 * one of its cell.
 *
 * Iterations in one process are no runs: they share its layout in memory, its compiled code and the
 * neighbours that it had, so their mean may be off by as much as any of them. Then give the
 * deviation of an iteration, and 0 runs. */
void results_state_spread(Results *results, size_t row, Measure deviation, double runs);

/* The deviation of an iteration, from the standard error of the mean of `count`. */
double deviation_of_iteration(double standard_error, double count);

/* The time of one run or round, for the row's distribution. */
void results_add_duration(Results *results, size_t row, double seconds);

/* Makes a column the default metric, if there is one of that name; else it is the first. */
void results_prefer(Results *results, const char *column);

/* Overrules what the column's unit says. */
void results_set_better(Results *results, Span column, Better better);

/* `curve` is the benchmark's name without this parameter. A value that is no number is left out. */
void results_add_parameter(Results *results, size_t row, Span name, Span value, Span curve);

/* Warns, and keeps the input from passing a gate. `name` may be empty. */
void results_note_failure(Results *results, Span name);

/* For a line of a log that is no result. It may tell of a crash, or head the results below it. */
void results_pass_line(Results *results, Span line);

/* For the header of a table. Benchmarks stay apart from their namesakes under another heading. */
void results_start_table(Results *results);

/* Fills the profile. */
void results_finish(Results *results);
