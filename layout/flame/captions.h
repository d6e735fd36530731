/* Chooses the text of each cell. */
#pragma once

#include "layout/flame/stage.h"

/* Sets `stage->texts`, for the cells in the stage's rows. */
void captions_choose(Stage *stage);
