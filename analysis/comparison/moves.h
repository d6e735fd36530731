/* Work that only moved, to another name or another caller, is no change. So the baseline is first
 * rewritten to have that work where the later profile has it.
 *
 * With prepared statements PostgreSQL calls PortalRun from PostgresMain, and no longer from
 * exec_simple_query. Path by path, 340 ms are new and 1,200 ms are gone. With PortalRun's 375 ms
 * moved, it fell a little, and what is gone is the parsing and planning. */
#pragma once

#include "analysis/comparison/comparison.h"

/* A rewritten copy of `before`, whose total is the same; NULL if nothing moved. Appends a Move to
 * `moves` for each change. */
Profile *net_moved_work(const Profile *before, const Profile *after, GArray *moves);
