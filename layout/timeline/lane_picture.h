/* Draws lanes, of categories or of states. */
#pragma once

#include "layout/timeline/lanes.h"

/* What the lanes of all panels share. */
typedef struct {
    const ChartRequest *request;
    bool has_states; /* they show running and waiting, and not the categories */
    Palette parts;
    double pitch;
    double peak; /* of lanes of categories, which have one scale */
} LaneLook;

LaneLook lane_look(const ChartRequest *request, bool has_states, const Palette *categories);

/* With the gap above them; 0 for none. */
double lanes_height(const LaneLook *look, const GArray *lanes);

/* What their names take at the left. */
double lanes_name_width(const LaneLook *look, const GArray *lanes);

void lanes_draw(Drawing *drawing, const LaneLook *look, const GArray *lanes, Scale across,
                double bottom);

/* Adds the states that any lane has, and the path. `sides` has the lanes of each panel; with NULL
 * it adds all that there can be. */
void lanes_add_legend(const LaneLook *look, const GPtrArray *sides, Plot *plot);
