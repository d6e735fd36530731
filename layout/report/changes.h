/* The opening sentences of a comparison. */
#pragma once

#include "layout/report/telling.h"

void changes_tell(Telling *telling);

/* Rows in several units have no total, so each is held against itself. */
void changes_tell_counters(Telling *telling);
