/* What a bar chart is about, before any of it is placed: the rows, functions or wait sites of all
 * its inputs, matched by name. */
#pragma once

#include "layout/chart.h"

typedef enum {
    LISTS_ROWS,
    LISTS_FUNCTIONS,
    LISTS_WAITS,
} RosterKind;

/* The series of a comparison. */
enum { BEFORE, AFTER };

/* What one input says of an entry; all zeros if it does not have it. */
typedef struct {
    double value; /* of a function, its self weight; NAN if it was not counted */
    double total; /* of a function, with its callees; NAN for a sum of several */
    bool is_listed;
} Reading;

typedef struct {
    SymbolId name;     /* in Roster.names; NO_SYMBOL for the sum of those not shown */
    uint32_t members;  /* how many it sums */
    uint32_t position; /* from the top, if all were shown */
    bool is_match;
    const char *unit;  /* its own, where entries differ in unit; else NULL */
    Reading *readings; /* one for each series; valid after roster_rank() */
    WaitSite waits;
    double claim; /* to be shown */
} Entry;

typedef struct {
    RosterKind kind;
    const Profile *series[SERIES_COUNT];
    size_t series_count;
    const Comparison *comparison; /* or NULL */

    bool has_shares;    /* every series has a total */
    bool is_normalized; /* shares are drawn, not weights */
    bool has_totals;    /* some function weighs more with its callees */
    bool has_own_units;
    bool can_be_summed;
    bool keeps_order;
    bool is_grouped;
    bool has_matches;

    Symbols *names;
    GArray *entries;  /* Entry */
    GArray *readings; /* Reading: `series_count` for each name */
} Roster;

/* With no entries yet. It borrows the input's profiles, and takes at most SERIES_COUNT. */
Roster *roster_new(const ChartInput *input, const ChartOptions *options);
void roster_free(Roster *roster);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Roster, roster_free)

/* The entry of that name, which is added if it is new. Valid until the next call. */
Entry *roster_add(Roster *roster, Span name, Symbol like);

/* The readings of an entry while entries are still being added. */
Reading *roster_readings(const Roster *roster, const Entry *entry);

/* Ends the adding, and puts the strongest claim first: the largest value, or the largest change. */
void roster_rank(Roster *roster);

/* Adds an entry and its readings to a sum of entries and its readings. */
void roster_sum(const Roster *roster, Entry *sum, Reading *sums, const Entry *entry,
                const Reading *readings);

static inline Entry *roster_entry(const Roster *roster, size_t index)
{
    return &g_array_index(roster->entries, Entry, index);
}

static inline const Symbol *roster_symbol(const Roster *roster, const Entry *entry)
{
    return &roster->names->items[entry->name];
}

static inline const char *roster_unit(const Roster *roster, const Entry *entry, size_t series)
{
    return entry->unit ? entry->unit : roster->series[series]->unit;
}

/* Such names have two parts: see wait_label_caller(). */
static inline bool roster_names_sites(const Roster *roster)
{
    return roster->kind == LISTS_WAITS && !roster->is_grouped;
}

/* What `count` entries are called: "row", "functions". */
const char *roster_noun(const Roster *roster, size_t count);

/* In a comparison, the change in percent: of the baseline's total, or where there is none of the
 * entry's own value. NAN if that cannot be told. */
double roster_change(const Roster *roster, const Entry *entry);

/* The same with callees. */
double roster_total_change(const Roster *roster, const Entry *entry);
