/* Makes other people's bytes safe to show anywhere. */
#pragma once

#include "model/span.h"

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

/* A spreadsheet would run a cell that starts with one of these, or join cells after the quote. */
#define FORMULA_STARTS "=+-@\""

/* True if `text` is printable ASCII, which text_clean() would not change. */
bool text_is_plain(Span text);

/* A copy that is one line of valid UTF-8, legal in XML and inert on a terminal. Tabs and line ends
 * become spaces; bad bytes, other controls and direction overrides become U+FFFD. */
char *text_clean(Span text);

/* The same, interned by GLib. */
const char *text_intern(Span text);
