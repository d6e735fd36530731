/* The weight of each call, beside its arrow. */
#pragma once

#include "layout/graph/diagram.h"

/* Heaviest first, wherever a figure touches nothing and stands nearer to its arrow than to any
 * other. An arrow that is all of its callee needs none. */
void arrow_figures_draw(const Diagram *diagram, Drawing *drawing);
