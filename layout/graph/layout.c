#include "layout/graph/layout.h"

#include "layout/graph/curves.h"
#include "layout/graph/legs.h"
#include "layout/graph/order.h"
#include "layout/graph/ports.h"
#include "layout/graph/positions.h"

void layout_finish(Diagram *diagram, double height, bool fills)
{
    legs_make(diagram);
    order_choose(diagram);
    positions_assign(diagram);
    ports_assign(diagram);
    curves_assign(diagram, height, fills);
}
