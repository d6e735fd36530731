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

typedef struct {
    double weight;
    double count;
} Callees;

static Callees callees_of(const CallTree *tree, NodeId caller)
{
    Callees callees = {0};
    for (NodeId id = tree->nodes[caller].first_child; id != NO_NODE;
         id = tree->nodes[id].next_sibling) {
        callees.weight += tree->nodes[id].self;
        callees.count++;
    }
    return callees;
}

size_t tree_subtract_callees(CallTree *tree, double rounding)
{
    const double noise = 1 + 1e-12;
    const NodeId first = tree->nodes[ROOT].self > 0 ? ROOT : ROOT + 1;
    size_t overfull = 0;
    for (NodeId id = first; id < tree->count; id++) {
        const Callees callees = callees_of(tree, id);
        overfull += callees.weight > tree->nodes[id].self * noise + rounding * (callees.count + 1);
    }
    /* Callers come first, so the callees of each are still inclusive. */
    for (NodeId id = first; id < tree->count; id++) {
        Node *node = &tree->nodes[id];
        const double callees = callees_of(tree, id).weight;
        if (callees > node->self * noise)
            scale_callees(tree, node, node->self / callees);
        node->self = weight_difference(node->self, callees);
    }
    return overfull;
}
