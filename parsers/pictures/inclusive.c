#include "parsers/pictures/inclusive.h"

#include <math.h>

/* A difference has no digits beyond those of its terms: 1000.3 − 1000.1 is 0.2. */
static double difference(double whole, double part)
{
    if (part >= whole)
        return 0;
    if (part == 0 || (whole == trunc(whole) && part == trunc(part) && whole < 1e15))
        return whole - part;
    const double scale = pow(10, 13 - floor(log10(whole)));
    return round((whole - part) * scale) / scale;
}

size_t tree_subtract_callees(CallTree *tree, double rounding)
{
    size_t overfull = 0;
    /* Callers come first, so the callees of each are still inclusive. */
    for (NodeId id = 1; id < tree->count; id++) {
        Node *node = &tree->nodes[id];
        double callees = 0;
        double slack = rounding + node->self * 1e-9;
        for (NodeId child = node->first_child; child != NO_NODE;
             child = tree->nodes[child].next_sibling) {
            callees += tree->nodes[child].self;
            slack += rounding;
        }
        overfull += callees > node->self + slack;
        node->self = difference(node->self, callees);
    }
    return overfull;
}
