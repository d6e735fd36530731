/* A table of texts for people to read, as Markdown or LaTeX. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    const char *head;
    bool is_numeric; /* and so set to the right */
} GridColumn;

typedef struct {
    GArray *columns;  /* GridColumn */
    GPtrArray *cells; /* const char *, row after row */
    GStringChunk *strings;
} Grid;

Grid *grid_new(void);
void grid_free(Grid *grid);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Grid, grid_free)

/* These copy the texts, and NULL is an empty cell. All columns come first. One whose cells are all
 * empty is not written. */
void grid_add_column(Grid *grid, const char *head, bool is_numeric);
void grid_add(Grid *grid, const char *text);

void grid_write_markdown(const Grid *grid, GString *out);

/* A `tabular` with the rules of booktabs, which needs no other package. */
void grid_write_latex(const Grid *grid, GString *out);
