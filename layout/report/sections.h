/* The sections of a chapter. Each adds nothing where the input has nothing for it. */
#pragma once

#include "layout/report/chapter.h"
#include "layout/report/summary.h"

/* first_page.c: `title` and `subtitle` head it. Returns how many labels its last chart has, so that
 * a larger flame graph or a list of the rows is added only if it says more. */
size_t add_first_page(const Chapter *chapter, const char *title, const char *subtitle,
                      const Summary *summary);

/* The title of a chapter or of the whole, over a rule. */
Drawing *draw_title(const Document *document, const char *title, const char *subtitle);

/* charts.c. The icicle is not for a comparison. */
void add_large_flame(const Chapter *chapter, size_t labels_so_far);
void add_reversed_icicle(const Chapter *chapter);
void add_groups(const Chapter *chapter);
void add_call_tree(const Chapter *chapter);
void add_call_graph(const Chapter *chapter);

/* lists.c */
void add_wait_sites(const Chapter *chapter);
void add_functions(const Chapter *chapter);
void add_rows(const Chapter *chapter, size_t labels_so_far);

/* neighbours.c */
void add_callers_and_callees(const Chapter *chapter);

/* provenance.c: `options` are those of the command line. */
void add_notes(const Chapter *chapter);
void add_source(const Chapter *chapter, const char *options);
