/* Accounts for every line of a text, so that none is lost without a warning.
 *
 * A format says of each line that it used it, that it knows it to be no data, or that it cannot
 * read it. A line of which it says nothing is unreadable too, unless it is blank, or stands before
 * the first or after the last used line and does not look like data: that is a message around a
 * paste. Formats do this through parsers/common/reader.h or parsers/common/batch.h. */
#pragma once

#include "model/span.h"

typedef struct {
    size_t count;
    size_t first; /* the lowest line number, if there is any */
} LineSet;

typedef struct {
    LineSet unreadable;
    LineSet unclaimed_data; /* unreadable, once the format has used any line */
    LineSet leading;        /* text before the first used line */
    LineSet trailing;       /* text since the last used line, or since the start */
    bool has_data;          /* a line was used */
    Span unclaimed;         /* the current line, until the format says what it is */
} LineCount;

static inline void line_set_add(LineSet *set, LineSet more)
{
    if (more.count > 0 && (set->count == 0 || more.first < set->first))
        set->first = more.first;
    set->count += more.count;
}

static inline void line_count_ignore(LineCount *lines)
{
    lines->unclaimed.length = 0;
}

static inline void line_count_use(LineCount *lines)
{
    line_count_ignore(lines);
    line_set_add(lines->has_data ? &lines->unreadable : &lines->leading, lines->trailing);
    lines->trailing.count = 0;
    lines->has_data = true;
}

/* Ends the current line, which has that number. */
void line_count_end_line(LineCount *lines, size_t number);

/* Adds the count of the text that follows, whose line numbers are short by `offset`. */
void line_count_append(LineCount *lines, const LineCount *next, size_t offset);
