/* The lines above the rows: which event they are of, what it adds up to, and their columns. */
#pragma once

#include "parsers/common/reader.h"
#include "parsers/perf/report/columns.h"
#include "parsers/perf/report/report.h"

typedef struct {
    Reader *reader; /* is offered the events, and given the unit and the header's facts */
    Report *report; /* is given the total and the number of samples */

    GString *command_line; /* is given that line of the header */

    bool is_skipping; /* the current section is not one to read */
    char *event;      /* of the last section to read, once one is seen */
    EventGroup group;
    Columns columns;   /* none until a heading is seen */
    char *only_symbol; /* of --symbols with one name, which then has no column */

    /* The events whose rows were read. There are several for the kinds of core of a hybrid CPU. */
    GPtrArray *read_events;
    bool can_add_up; /* each of those has its event count */
} Sections;

void sections_init(Sections *sections, Reader *reader, Report *report);
void sections_clear(Sections *sections);

/* Whether `text` is the line that starts a section. */
bool starts_section(Span text);

/* Ends a section that had rows. What follows goes to `next`. */
void sections_end(Sections *sections, Report *next);

/* Takes the line that starts a section or names its columns, which the browser shows with no `#`.
 * False for any other text. */
bool sections_read_heading(Sections *sections, Span text);

/* Takes what follows any `#`. */
void sections_read_comment(Sections *sections, Span text);

/* Notes that the rows from `line` on are another report of the same event, and are not read. */
void note_second_report(Profile *profile, size_t line);
