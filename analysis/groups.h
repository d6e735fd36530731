/* The groups into which names are summed. */
#pragma once

#include "model/symbols.h"

/* `ext4_*`, `sys_enter_*`, `sched:*`, `std::*`, `net/http.*`; the name itself if it has no prefix.
 */
char *group_by_prefix(const char *name);

/* The module, or failing that the best that is known of where the code lies. */
const char *group_by_module(const Symbol *symbol);
