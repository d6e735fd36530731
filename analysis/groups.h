/* The groups into which names are summed. */
#pragma once

#include "model/symbols.h"

/* In the order of the choices of --group-by. */
typedef enum {
    GROUP_BY_NOTHING,
    GROUP_BY_FUNCTION,
    GROUP_BY_LINE,
    GROUP_BY_FILE,
    GROUP_BY_MODULE,
    GROUP_BY_KIND,
    GROUP_BY_THREAD,
    GROUP_BY_PREFIX,
    GROUP_BY_CATEGORY,
} GroupBy;

/* `ext4_*`, `sys_enter_*`, `sched:*`, `std::*`, `net/http.*`; the name itself if it has no prefix.
 */
char *group_by_prefix(const char *name);

/* The module, or failing that the best that is known of where the code lies. */
const char *group_by_module(const Symbol *symbol);
