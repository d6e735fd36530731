/* The weight and the count of each call, beside its edge. */
#pragma once

#include "layout/graph/layout.h"

/* Heaviest first, wherever a label touches nothing and stands nearer to its edge than to any
 * other. An edge that is all of its callee needs none. */
void edge_labels_draw(const GraphLayout *layout, Drawing *drawing);
