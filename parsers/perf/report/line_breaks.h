/* Reports whose line breaks are not perf's: a web page has collapsed their white space, or a mail
 * program has wrapped their long lines. The first can be undone, and the second only noticed. */
#pragma once

#include "model/span.h"

/* Whether a line near the start of `text` holds what perf prints on several. */
bool text_is_collapsed(Span text);

/* Takes what was one line from the front of `*text`, which is not empty and ends in no blank. Lines
 * of bars alone stay with the line after them. */
Span take_collapsed_line(Span *text, bool has_symbols, bool has_folded);

/* Whether a row's symbol is followed by flat chains with counts, which cannot be told from names.
 */
bool runs_on_into_chains(Span symbol);

/* The name at the front of `text`: a word, with those after it that cannot be names themselves. */
Span leading_name(Span text);

/* The number of the first line near the start of `text` that shows wrapping, or 0. */
size_t find_wrapped_line(Span text);
