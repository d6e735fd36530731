/* The opening of a report on several inputs: for each, what it comes to and where its pages are. */
#pragma once

#include "layout/report/document.h"

/* Adds an entry, with room for the page numbers that are not yet known. Returns its block. */
size_t contents_add_entry(Document *document, const char *title, const char *subtitle,
                          const char *summary);

/* In a settled document, gives the entry in block `entry` the page and the sections of the chapter
 * that starts at block `opening`, as links. */
void contents_link_entry(const Document *document, size_t entry, size_t opening);
