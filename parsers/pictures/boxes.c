#include "parsers/pictures/boxes.h"

#include "model/compare.h"

#include <math.h>

/* Only boxes of no width share a place, and no real picture has many of those in one. */
enum { MAX_CANDIDATES = 64 };

typedef struct {
    Box *boxes;
    size_t count;
} BoxRow;

static int compare_boxes(gconstpointer left, gconstpointer right)
{
    const Box *a = left;
    const Box *b = right;
    if (a->y != b->y)
        return a->y < b->y ? -1 : 1;
    if (a->left != b->left)
        return a->left < b->left ? -1 : 1;
    if (a->right != b->right)
        return a->right < b->right ? -1 : 1;
    return COMPARE(a->order, b->order);
}

/* The root is in the row of `all`, or else in the outer row that weighs more. */
static bool root_is_at_top(const GArray *boxes)
{
    double top = INFINITY;
    double bottom = -INFINITY;
    for (guint i = 0; i < boxes->len; i++) {
        top = fmin(top, g_array_index(boxes, Box, i).y);
        bottom = fmax(bottom, g_array_index(boxes, Box, i).y);
    }
    double weight_lead = 0;
    double total_lead = 0;
    for (guint i = 0; i < boxes->len; i++) {
        const Box *box = &g_array_index(boxes, Box, i);
        const int side = (box->y == top) - (box->y == bottom);
        weight_lead += side * box->weight;
        total_lead += box->is_total ? side * box->weight : 0;
    }
    return (total_lead != 0 ? total_lead : weight_lead) > 0;
}

static BoxRow row_from(Box *first, const Box *end)
{
    BoxRow row = {first, 0};
    while (first + row.count < end && first[row.count].y == first->y)
        row.count++;
    return row;
}

/* Edges are rounded but keep their order, so a caller always spans its callee. Where two do, their
 * weights may tell. Boxes that end too soon for this callee or a later one leave `below`. */
static Box *find_caller(BoxRow *below, const Box *box, double tolerance, Stacking *stacking)
{
    while (below->count > 0 && below->boxes->right < box->left - tolerance)
        *below = (BoxRow){below->boxes + 1, below->count - 1};
    Box *spanning = NULL;
    Box *with_room = NULL;
    for (size_t i = 0; i < MIN(below->count, (size_t)MAX_CANDIDATES); i++) {
        Box *caller = &below->boxes[i];
        if (caller->left > box->left + tolerance)
            break;
        if (caller->right < box->right - tolerance)
            continue;
        spanning = spanning ? spanning : caller;
        if (caller->room >= box->weight && with_room) {
            stacking->uncertain++;
            break;
        }
        with_room = caller->room >= box->weight ? caller : with_room;
    }
    return with_room ? with_room : spanning;
}

static void place(Box *box, NodeId parent, CallTree *tree)
{
    box->node = parent;
    if (box->symbol == NO_SYMBOL)
        return;
    box->node = tree_child(tree, parent, box->symbol);
    tree_add(tree, box->node, box->weight);
}

Stacking boxes_stack(GArray *boxes, double tolerance, CallTree *tree)
{
    Stacking stacking = {0};
    const double direction = root_is_at_top(boxes) ? 1 : -1;
    for (guint i = 0; i < boxes->len; i++) {
        Box *box = &g_array_index(boxes, Box, i);
        box->y *= direction;
        box->node = NO_NODE;
        box->room = box->weight;
    }
    g_array_sort(boxes, compare_boxes);

    const Box *end = &g_array_index(boxes, Box, boxes->len);
    BoxRow below = row_from(&g_array_index(boxes, Box, 0), end);
    for (size_t i = 0; i < below.count; i++) {
        if (below.boxes[i].is_total)
            below.boxes[i].node = ROOT;
        else
            place(&below.boxes[i], ROOT, tree);
        stacking.overlaps += i > 0 && below.boxes[i].left < below.boxes[i - 1].right - tolerance;
        stacking.total += below.boxes[i].weight;
    }
    for (BoxRow row; (row = row_from(below.boxes + below.count, end)).count > 0; below = row) {
        for (Box *box = row.boxes; box < row.boxes + row.count; box++) {
            Box *caller = find_caller(&below, box, tolerance, &stacking);
            if (caller && caller->node != NO_NODE) {
                place(box, caller->node, tree);
                caller->room -= box->weight;
            } else {
                stacking.orphans++;
            }
        }
    }
    return stacking;
}
