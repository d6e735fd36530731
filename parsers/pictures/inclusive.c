#include "parsers/pictures/inclusive.h"

#include <math.h>

double weight_difference(double whole, double part)
{
    if (part >= whole)
        return 0;
    if (part == 0 || (whole == trunc(whole) && part == trunc(part) && whole < 1e15))
        return whole - part;
    const double scale = pow(10, 13 - floor(log10(whole)));
    return round((whole - part) * scale) / scale;
}

static void scale_callees(CallTree *tree, const Node *node, double factor)
{
    for (NodeId id = node->first_child; id != NO_NODE; id = tree->nodes[id].next_sibling)
        tree->nodes[id].self *= factor;
}

size_t tree_subtract_callees(CallTree *tree, double rounding)
{
    size_t overfull = 0;
    /* Callers come first, so the callees of each are still inclusive. */
    for (NodeId id = tree->nodes[ROOT].self > 0 ? ROOT : ROOT + 1; id < tree->count; id++) {
        Node *node = &tree->nodes[id];
        const double noise = node->self * 1e-12;
        double callees = 0;
        double slack = rounding + noise;
        for (NodeId child = node->first_child; child != NO_NODE;
             child = tree->nodes[child].next_sibling) {
            callees += tree->nodes[child].self;
            slack += rounding;
        }
        overfull += callees > node->self + slack;
        if (callees > node->self + noise)
            scale_callees(tree, node, node->self / callees);
        node->self = weight_difference(node->self, callees);
    }
    return overfull;
}
