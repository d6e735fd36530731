/* Sums the cost lines of a callgrind file by function, by call and by source line. Xdebug writes a
 * block for every call that was made, so memory must follow the sums and not the lines. */
#pragma once

#include "parsers/common/reader.h"

/* Texts may be empty. They are compared by address, and must outlive the sums. */
typedef struct {
    const char *name; /* with the `'2` that marks a call within a call of the same function */
    const char *object;
    const char *file;
} CallgrindFunction;

typedef struct {
    const char *file;
    uint32_t number; /* 0 if not known */
} CallgrindLine;

typedef struct CallgrindCosts CallgrindCosts;

CallgrindCosts *callgrind_costs_new(Reader *reader);
void callgrind_costs_free(CallgrindCosts *costs);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CallgrindCosts, callgrind_costs_free)

void callgrind_costs_add_self(CallgrindCosts *costs, CallgrindFunction function, CallgrindLine line,
                              double cost);
void callgrind_costs_add_call(CallgrindCosts *costs, CallgrindFunction caller, CallgrindLine line,
                              CallgrindFunction callee, double cost, double count);

/* For a file that has a block for each call that has ended, as Xdebug's do. */
void callgrind_costs_add_return(CallgrindCosts *costs, CallgrindFunction function);

/* Fills the profile's `stated`, `calls` and `lines`, and returns the sum of all self costs. */
double callgrind_costs_finish(const CallgrindCosts *costs);
