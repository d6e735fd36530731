/* Chooses the entries that are shown, and sums the others. */
#pragma once

#include "layout/bars/roster.h"

typedef struct {
    GPtrArray *shown; /* const Entry *, from the top down */
    Entry rest;       /* it has no members if all are shown */
    Reading rest_readings[SERIES_COUNT];
    size_t lost_matches; /* highlighted entries that had no room */
    bool is_cut_short;   /* there was less room than --top asked for */
} Picks;

/* At most `room` entries: highlighted ones first, then the strongest claims that the options let
 * through. */
Picks *picks_new(const Roster *roster, const ChartOptions *options, size_t room);
void picks_free(Picks *picks);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Picks, picks_free)

static inline const Entry *picks_entry(const Picks *picks, size_t index)
{
    return picks->shown->pdata[index];
}

/* Whether entries were left out between this one and the one above it. */
bool picks_skip_before(const Picks *picks, size_t index);
