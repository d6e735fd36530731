/* A function's name as it stands in a sentence. */
#pragma once

#include "model/profile.h"

/* Short, but never a form that another function has too. A row keeps all of its name that fits. */
char *sentence_name(const Profile *profile, SymbolId symbol);

/* The whole name, with the module or file if another function has that name too. */
char *qualified_name(const Symbol *symbol);
