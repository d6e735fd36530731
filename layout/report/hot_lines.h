/* The lines of a function on which its weight lies. */
#pragma once

#include "layout/report/chapter.h"

/* With their source where the chapter has it. NULL if the input has no lines of the function. */
Drawing *hot_lines_draw(const Chapter *chapter, SymbolId function, double width);
