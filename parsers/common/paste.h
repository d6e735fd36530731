/* The one place that strips what surrounds pasted data: shell prompts, code fences and the prose
 * outside them, mail quoting, a log's prefixes, `^C`, typed remarks, colour codes, no-break spaces,
 * other line ends and a byte order mark. A line that goes leaves an empty one, so that line numbers
 * stay true. */
#pragma once

#include "parsers/common/stream.h"

/* Which lines are the data. */
typedef struct {
    bool quoted;        /* only those behind `>` */
    bool fenced;        /* only those between code fences */
    bool inverted;      /* the others instead */
    const char *prefix; /* to take from each line: see line_prefix_find(); or NULL */
} PasteRegion;

/* False if stripping would change nothing in `head`, so that the work can be spared. */
bool paste_has_markup(Span head);

/* The bare text of a region of `text`. */
GString *paste_strip(Span text, PasteRegion region);

/* The same for a whole stream, which it takes over. */
Stream *stream_stripped(Stream *stream, PasteRegion region);
