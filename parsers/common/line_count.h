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
    LineSet leading;   /* text before the first used line */
    LineSet trailing;  /* text since the last used line, or since the start */
    size_t first_used; /* these four are line numbers, or 0 for none */
    size_t last_used;
    size_t last_run_heading; /* see looks_like_run_heading() */
    size_t used_run_heading; /* the last of those that a used line follows */
    bool has_bad_bytes;      /* a line that was left out is not UTF-8 */
    Span unclaimed;          /* the current line, until the format says what it is */
} LineCount;

static inline void line_set_add(LineSet *set, LineSet more)
{
    if (more.count > 0 && (set->count == 0 || more.first < set->first))
        set->first = more.first;
    set->count += more.count;
}

/* Each of the next four says what the current line is. `number` is that line's. */

static inline void line_count_ignore(LineCount *lines)
{
    lines->unclaimed.length = 0;
}

static inline void line_count_use(LineCount *lines, size_t number)
{
    line_count_ignore(lines);
    line_set_add(lines->first_used ? &lines->unreadable : &lines->leading, lines->trailing);
    lines->trailing.count = 0;
    lines->first_used = lines->first_used ? lines->first_used : number;
    lines->last_used = number;
    lines->used_run_heading = lines->last_run_heading;
}

void line_count_skip(LineCount *lines, size_t number);

/* Judges the line by its looks and its place, if none of the above has been called for it. */
void line_count_end_line(LineCount *lines, size_t number);

/* Adds the count of the text that follows, whose line numbers are short by `offset`. */
void line_count_append(LineCount *lines, const LineCount *next, size_t offset);

/* Whether a heading such as "After:" stands between lines that were used. */
static inline bool line_count_has_two_runs(const LineCount *lines)
{
    return lines->first_used < lines->used_run_heading;
}
