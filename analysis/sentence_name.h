/* A function's name as it stands in a sentence. */
#pragma once

#include "model/symbols.h"

/* Short, but never a form that another function of `symbols` has too. */
char *sentence_name(const Symbols *symbols, SymbolId symbol);
