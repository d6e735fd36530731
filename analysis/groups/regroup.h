/* A profile summed into groups. */
#pragma once

#include "analysis/groups/groups.h"

/* A copy whose functions or rows are the groups, so that ranking, runs, waits, times and comparing
 * apply to those as they are. No weight is lost. */
Profile *profile_regroup(const Groups *groups, const Profile *profile);
