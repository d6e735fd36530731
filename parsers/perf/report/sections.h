/* The lines above the rows: which event they are of, what it adds up to, and their columns. */
#pragma once

#include "parsers/common/reader.h"
#include "parsers/perf/report/columns.h"
#include "parsers/perf/report/report.h"

typedef struct {
    Reader *reader; /* is offered the events, and given the unit and the header's facts */
    Report *report; /* is given the total and the number of samples */

    bool is_skipping; /* the current section is not the one to read */
    Span event;       /* the one to read, once it is seen */
    EventGroup group;
    Columns columns;  /* none until a heading is seen */
    Span only_symbol; /* of --symbols with one name, which then has no column */
} Sections;

/* Takes the line that starts a section or names its columns, which the browser shows with no `#`.
 * False for any other text. */
bool sections_read_heading(Sections *sections, Span text);

/* Takes what follows any `#`. */
void sections_read_comment(Sections *sections, Span text);

/* Notes that the rows from `line` on are another report of the same event, and are not read. */
void note_second_report(Profile *profile, size_t line);
