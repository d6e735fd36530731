/* What related functions, rows and threads have in common. */
#pragma once

#include "model/symbols.h"

/* `ext4_*`, `sys_enter_*`, `sched:*`, `std::*`, `net/http.*`; the name itself if it has no prefix.
 */
char *group_by_prefix(const char *name);

/* The module, or failing that the best that is known of where the code lies. */
const char *group_by_module(const Symbol *symbol);

/* What threads that differ only in a number have in common: "worker" of "worker-7 4836". */
Span thread_family(Span name);

/* "[libz.so.1]", "[kernel]" or "[unknown]", to stand where a function has no name. */
char *module_in_brackets(const Symbol *symbol);
