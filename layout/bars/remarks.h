/* What a bar chart says in its heading and its notes. */
#pragma once

#include "layout/bars/board.h"

void remarks_add(const Board *board, Plot *plot);
