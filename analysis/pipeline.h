/* From profiles as they were read to what a chart or an export shows: the one place that knows the
 * order of the steps. */
#pragma once

#include "analysis/comparison/compare.h"
#include "analysis/names/projection.h"
#include "analysis/selection/selection.h"

typedef struct {
    Selection selection;
    Projection projection;
    bool keeps_frames;    /* as they were read, with no projection */
    bool joins_namesakes; /* after the projection, as text with no column for a module needs */
    bool hides_secrets;   /* in the names of rows, for an output that is published */
    bool joins_threads;   /* in a comparison, those that differ only in a number */
    /* double: --per, for each input with the baseline first, or one for all; or NULL. */
    GArray *operations;
    /* Pattern. One that matches a frame by its place, such as `app.py`, gains that function's name.
     */
    GArray *highlight;
    CompareOptions comparing;
} AnalysisOptions;

typedef struct {
    GPtrArray *inputs; /* Input *: one for each file, folder of runs or sum */
    Input *baseline;   /* or NULL */

    /* The results. */
    GPtrArray *profiles; /* Profile *: the first of each of `inputs` */
    Comparison *comparison;
    GPtrArray *warnings;   /* char * */
    bool is_empty;         /* the selection kept nothing */
    GPtrArray *benchmarks; /* Analysis *, where the inputs are suites; else NULL */
    Suite *suite;          /* of those, with a baseline */
} Analysis;

void analysis_init(Analysis *analysis);
void analysis_clear(Analysis *analysis);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Analysis, analysis_clear)

/* Takes an input that is not the baseline. With `merges`, it is added to the first one. */
bool analysis_add(Analysis *analysis, Input *input, bool merges, GError **error);

/* After the last one: names a sum, and settles its notes. */
void analysis_end_adding(Analysis *analysis);

/* All inputs (Input *), the baseline first. */
GPtrArray *analysis_sides(const Analysis *analysis);

/* Divides by operations, selects, projects and aligns the profiles, reshapes their stacks, and with
 * a baseline compares. */
bool analysis_run(Analysis *analysis, const AnalysisOptions *options, GError **error);
