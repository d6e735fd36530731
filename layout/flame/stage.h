/* What the stages of drawing a flame graph share. */
#pragma once

#include "layout/flame/cells.h"

/* The text of a cell, all of which lives in the stage's `strings` or in the labeler. */
typedef struct {
    const char *label;  /* or NULL */
    const char *figure; /* its share or its change, at the right end; or NULL */
    double inset;       /* from the frame's left edge to the label */
} CellText;

typedef struct {
    const ChartRequest *request;
    const Profile *profile;
    const Matches *matches; /* or NULL */
    bool hangs;             /* the root is at the top */
    double scale;           /* points for each unit of weight */

    GArray *cells;   /* Cell */
    CellText *texts; /* one for each cell */
    GStringChunk *strings;

    uint32_t row_count; /* the cells above these are not shown */
    double row_height;
    double base; /* the y of the root's outer edge */
} Stage;

static inline const Cell *stage_cell(const Stage *stage, size_t index)
{
    return &g_array_index(stage->cells, Cell, index);
}

static inline bool stage_is_match(const Stage *stage, const Cell *cell)
{
    return stage->matches && !cell_is_pale(cell) &&
           stage->matches->is_match[profile_node(stage->profile, cell->last)->symbol];
}

/* True if the cell is in the last row that is shown, and has callees. */
static inline bool stage_is_cut(const Stage *stage, size_t index)
{
    const uint32_t row = stage_cell(stage, index)->row;
    return row + 1 == stage->row_count && index + 1 < stage->cells->len &&
           stage_cell(stage, index + 1)->row > row;
}

/* The y of a level, which counts rows from the root's outer edge. */
static inline double stage_y(const Stage *stage, double level)
{
    return stage->base + (stage->hangs ? level : -level) * stage->row_height;
}

/* Between a frame's edge and its text. */
static inline double stage_padding(const Stage *stage)
{
    return 0.3 * stage->request->style->font_size;
}

/* How many rows the mark of a cut tower takes. */
#define CUT_MARK_ROWS 0.35
