/* Keeps what the user has renamed out of all else that a profile says. */
#pragma once

#include "model/profile.h"

/* Modules and files are renamed by `patterns` (Pattern) as frames are. A title, a fact or a
 * quotation in a note that matches is left out instead: a rename that merges threads by dropping
 * their numbers would turn a date or a version into a wrong one. */
void redact_description(Profile *profile, const GArray *patterns);
