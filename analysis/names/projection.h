/* Says which frames are the same thing, within an input and across builds. */
#pragma once

#include "model/profile.h"

typedef enum {
    PROJECT_FUNCTIONS, /* a name in a module or file */
    PROJECT_LINES,     /* a line of such a function, named `sum (rows.c:14)` */
    PROJECT_SPELLINGS, /* a function under the name that the input spells, which may hold a line */
    PROJECT_NAMES,     /* a name as the input spells it, whatever its module or file */
} Projection;

/* Puts the profiles on one table of symbols, so that a SymbolId means the same in all. Those
 * of one input stand together. Fills each `lines`. */
void profiles_align(Profile *const *profiles, size_t count, Projection projection);

/* The function's name without what PROJECT_LINES added to it. */
Span symbol_function_name(const Symbol *symbol);

/* FunctionWeight: the lines of a function, heaviest first, with a symbol that has the file and the
 * line. `self` is spent on the line, and `total` includes the calls that it makes. */
GArray *function_lines(const Profile *profile, SymbolId function);
