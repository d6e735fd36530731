/* What the stages of drawing a tree share. From left to right a row has figures, a bar, and names
 * that hang on connectors. */
#pragma once

#include "layout/tree/rows.h"

typedef struct {
    const ChartRequest *request;
    const Style *style;
    const Profile *profile;
    const Comparison *comparison; /* or NULL */
    bool has_matches;
    Outline outline;
    double row_height;
    Plot *plot; /* takes the notes that explain a mark */
} Sheet;

/* Where one row is drawn. */
typedef struct {
    Drawing *drawing;
    const Row *row;
    double middle;
} Line;

static inline double row_total(const Sheet *sheet, const Row *row)
{
    return row->last == ROOT ? row->smaller : profile_node(sheet->profile, row->last)->total;
}

/* In a reversed profile a node's own weight only says that stacks began there. */
static inline double row_self(const Sheet *sheet, const Row *row)
{
    const bool has_self = row->last != ROOT && !sheet->profile->is_reversed;
    return has_self ? profile_node(sheet->profile, row->last)->self : 0;
}

/* It uses a twentieth of all that is drawn by itself, so the eye should be led to it. */
static inline bool row_is_hot(const Sheet *sheet, const Row *row)
{
    return row_self(sheet, row) >= tree_total(sheet->profile->tree) / 20;
}

/* As in a paper's column, where names need all the room that they can get. */
static inline bool sheet_is_narrow(const Sheet *sheet)
{
    return sheet->request->width < 45 * sheet->style->font_size;
}

/* Between columns. */
static inline double sheet_gap(const Sheet *sheet)
{
    return (sheet_is_narrow(sheet) ? 0.55 : 1.1) * sheet->style->font_size;
}
