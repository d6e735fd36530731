/* speedscope's JSON: a table of frames, and profiles that share it, usually one for each thread. */
#pragma once

#include "parsers/common/reader.h"

/* Reads a whole file from the text of its outermost object. */
void speedscope_read_document(Reader *reader, Span document);

/* One profile of a file, and how it enters the tree. */
typedef struct {
    Span text;
    const GArray *frames; /* SymbolId */
    NodeId root;
    double scale; /* from its own unit to the one that is drawn */
    double start; /* in its own unit, as are the next two */
    double from;  /* the part that --time keeps */
    double to;
} SpeedscopeProfile;

/* Each adds one type of profile. */
void speedscope_add_events(Reader *reader, const SpeedscopeProfile *profile);
void speedscope_add_samples(Reader *reader, const SpeedscopeProfile *profile);
