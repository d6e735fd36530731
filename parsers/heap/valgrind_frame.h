/* A frame as Valgrind's tools print it. */
#pragma once

#include "model/symbols.h"

/* `0x1091B7: stock (bakery.c:4)` or `0x4E5F: strdup (in /lib/libc.so.6)`. The result borrows from
 * `text`, and has no name for `???`. */
Frame parse_valgrind_frame(Span text);
