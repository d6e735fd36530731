/* From profiles as they were read to what a chart or an export shows: the one place that knows the
 * order of the steps. */
#pragma once

#include "analysis/comparison.h"
#include "analysis/projection.h"
#include "analysis/selection.h"

typedef struct {
    Selection selection;
    Projection projection;
    bool joins_namesakes; /* after the projection, as text with no column for a module needs */
    bool joins_threads;   /* in a comparison, those that differ only in a number */
    const GArray
        *operations; /* double: --per, for each profile with the baseline first; or empty */
    /* Pattern. One that matches a frame by its place, such as `app.py`, gains that function's name.
     */
    GArray *highlight;
    bool normalize;
    double threshold; /* in percent; 0 for the default */
} AnalysisOptions;

typedef struct {
    GPtrArray *profiles; /* Profile *: one for each input, folder of runs or sum */
    Profile *baseline;   /* or NULL */
    Comparison *comparison;
    GPtrArray *warnings; /* char * */
} Analysis;

void analysis_init(Analysis *analysis);
void analysis_clear(Analysis *analysis);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Analysis, analysis_clear)

/* Divides by operations, selects, projects and aligns the profiles, reshapes their stacks, and with
 * a baseline compares. */
bool analysis_run(Analysis *analysis, const AnalysisOptions *options, GError **error);
