/* The sections of a chapter. Each adds nothing where the input has nothing for it. */
#pragma once

#include "layout/report/chapter.h"
#include "layout/report/summary.h"

/* first_page.c: the title of a chapter or of the whole, over a rule. */
Drawing *draw_title(const Document *document, const char *title, const char *subtitle);

/* That title, the summary, and what the reader has to know before believing it. */
void add_opening(const Chapter *chapter, const char *title, const char *subtitle,
                 const Summary *summary);

/* The summary alone, under what `drawing` holds. The size of its lead is `scale` times the type's.
 */
void draw_summary(Drawing *drawing, const Document *document, const Summary *summary, double scale);

/* What fills the page under a summary, up to `reserve` from its foot: the path and the main charts.
 * Returns how many rows the bars name, so that a list of them is added only if it says more. */
size_t add_main_charts(const Chapter *chapter, const Summary *summary, double reserve);

/* suite_pages.c: for a chapter whose rows are the benchmarks of a suite. */
void add_suite_pages(const Chapter *chapter);

/* charts.c. The icicle is not for a comparison. */
void add_reversed_icicle(const Chapter *chapter);
void add_distribution(const Chapter *chapter);
void add_curve(const Chapter *chapter);
void add_groups(const Chapter *chapter);
void add_call_tree(const Chapter *chapter);
void add_call_graph(const Chapter *chapter, double height);

/* lists.c */
void add_wait_sites(const Chapter *chapter);
void add_functions(const Chapter *chapter);
void add_rows(const Chapter *chapter, size_t labels_so_far);

/* neighbours.c */
void add_callers_and_callees(const Chapter *chapter);

/* provenance.c: Notes and Source. `options` are those of the command line. */
void add_ending(const Chapter *chapter, const char *options);

/* The height that it will take; 0 if that is over a page. */
double measure_ending(const Chapter *chapter, const char *options);
