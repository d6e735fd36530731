/* What the sentences of a report's opening are made with. */
#pragma once

#include "layout/chart.h"

/* In percent. */
#define WORTH_A_WORD 1.0

typedef struct {
    const Profile *profile;
    const Comparison *comparison;
    GString *lead;
    GString *rest;
    GStringChunk *names;
    NodeId path;
} Telling;

/* A name that is short enough for a sentence. It lives in `names`. */
const char *telling_name(const Telling *telling, const Symbol *symbol);

/* The weight itself where there is no total. */
NumberText telling_share(const Profile *profile, double weight);

/* Appends a sentence, or the start of one. */
void telling_say(GString *text, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* The path on which `function` has most weight of its own, or in a comparison moved most in
 * `direction`, which is 1 or -1. NO_NODE if there is none. */
NodeId telling_path_to(const Telling *telling, SymbolId function, double direction);
