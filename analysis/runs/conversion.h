/* Brings inputs to one unit, so that nothing later has to. */
#pragma once

#include "model/profile.h"

/* Each profile takes the unit of the first one to which its own converts. Where rows have their own
 * units, each takes that of the first row of its name, so the profiles must share their symbols. */
void profiles_convert_units(Profile *const *profiles, size_t count);

/* The same for one profile. */
void profile_convert_unit(Profile *profile, const Profile *model);
