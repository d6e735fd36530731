/* The columns of a bar chart, and the numbers in them. */
#pragma once

#include "layout/bars/layout.h"

/* Sets the layout's columns to all that a wide figure would have, filled but not placed. The one
 * for the names has no width yet. */
void bars_add_columns(BarLayout *layout);
