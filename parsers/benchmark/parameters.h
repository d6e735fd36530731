/* The parameters that stand in the names of benchmarks. */
#pragma once

#include "parsers/benchmark/results.h"
#include "parsers/common/json_reader.h"

enum { MAX_PARAMETERS = 16 };

typedef struct {
    Span names[MAX_PARAMETERS]; /* these and the values end in a NUL */
    Span values[MAX_PARAMETERS];
    size_t count;

    GStringChunk *texts;
} Parameters;

/* They start zeroed. */
void parameters_clear(Parameters *parameters);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Parameters, parameters_clear)

/* Copies both texts. Fails the reading past the limit. */
void parameters_add(Parameters *parameters, Span name, Span value, Reader *reader);

/* Adds the members of the current object. */
void parameters_read(Parameters *parameters, Json *json);

/* `name, size=64, kind=warm`, without the parameter at `left_out`, if there is one. */
GString *name_with(Span name, const Parameters *parameters, size_t left_out);

/* For a tool that gives them apart from the name: the row that name_with() names. */
size_t results_row_with(Results *results, BenchmarkId id, const Parameters *parameters);

/* Adds the parameters in `part` of a row's `name`, where `separator` stands between them: `64`,
 * `size=64` or `size:64`. */
void results_add_parameters_in(Results *results, size_t row, Span name, Span part, char separator);

/* The same for all after the first slash of `path`, with which `name` starts. */
void results_add_path_parameters(Results *results, size_t row, Span name, Span path);

/* `name`, or `name #3` if `seen`, a set of texts, has it already. The result joins that set. */
GString *distinct_name(GHashTable *seen, Span name);

/* `name` without `piece` and one separator. */
GString *name_without(Span name, Span piece, char separator);
