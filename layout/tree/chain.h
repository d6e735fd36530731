/* The callers that lead up to a name, on one line: `a › b ›3› f ›`, or at the least `6›`. */
#pragma once

#include "layout/tree/sheet.h"

typedef struct {
    const NodeId *frames; /* outermost first */
    size_t count;
} Chain;

/* The width of the shortest form, with the space after it. */
double chain_least_width(const Sheet *sheet, Chain chain);

/* Names as many frames from both ends as fit in `room`, each with its tooltip, and counts the
 * others. Returns where the name that they lead to should start. */
double chain_draw(const Sheet *sheet, Line line, Chain chain, double left, double room);
