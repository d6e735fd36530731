/* A tree with its decisions made. From left to right a row has numbers, a bar, and names that hang
 * on connectors. */
#pragma once

#include "analysis/names/display_names.h"
#include "layout/common/coloring.h"
#include "layout/common/columns.h"
#include "layout/tree/rows.h"

typedef struct {
    const ChartRequest *request;
    const Style *style;
    const Profile *profile;
    const Comparison *comparison; /* or NULL */
    const Matches *matches;       /* or NULL */
    const JoinedProfile *joined;  /* whose `profile` is the one above; or NULL */
    double line_height;           /* of a row whose name does not wrap */

    TreeRows rows;
    Columns *columns;
    Scale scale;     /* of the bars */
    bool is_colored; /* by --color-by or --category */
    Coloring coloring;

    double root_x; /* where the connectors start */
    double indent;
    /* Where there is no room to indent every callee, one with no siblings stands straight under
     * its caller. */
    bool only_forks_indent;
} TreeLayout;

static inline const Symbol *tree_frame(const TreeLayout *layout, NodeId node)
{
    return joined_profile_symbol(layout->joined, profile_frame(layout->profile, node));
}

static inline bool row_is_wait(const TreeLayout *layout, const TreeRow *row)
{
    return row->last != ROOT && kind_is_wait(profile_frame(layout->profile, row->last)->kind);
}

static inline double row_total(const TreeLayout *layout, const TreeRow *row)
{
    return row->last == ROOT ? row->smaller : profile_node(layout->profile, row->last)->total;
}

/* In a reversed profile a node's own weight only says that stacks began there, and a wait is no
 * code that could have any. */
static inline double row_self(const TreeLayout *layout, const TreeRow *row)
{
    const bool has_self =
        row->last != ROOT && !layout->profile->is_reversed && !row_is_wait(layout, row);
    return has_self ? profile_node(layout->profile, row->last)->self : 0;
}

static inline bool row_is_hot(const TreeLayout *layout, const TreeRow *row)
{
    return !layout->comparison && row_self(layout, row) >= tree_total(layout->profile->tree) / 20;
}

/* As in a paper's column, where names need all the room that they can get. */
static inline bool layout_is_narrow(const TreeLayout *layout)
{
    return layout->request->width < 45 * layout->style->font_size;
}
