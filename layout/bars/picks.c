#include "layout/bars/picks.h"

#include <math.h>

enum { DEFAULT_TOP = 25 };

/* A histogram is one shape, so all of it is wanted. */
static size_t wanted_count(const Roster *roster, const ChartOptions *options)
{
    if (options->top > 0)
        return options->top;
    return roster->keeps_order ? SIZE_MAX : DEFAULT_TOP;
}

static bool is_large_enough(const Roster *roster, const Entry *entry, double min_share)
{
    bool is_large = min_share <= 0 || !roster->has_shares;
    for (size_t i = 0; i < roster->series_count; i++)
        is_large |= profile_share(roster->series[i], entry->readings[i].value) >= min_share - 1e-9;
    return is_large;
}

static int compare_positions(gconstpointer left, gconstpointer right)
{
    const Entry *a = *(const Entry *const *)left;
    const Entry *b = *(const Entry *const *)right;
    return (a->position > b->position) - (a->position < b->position);
}

Picks *picks_new(const Roster *roster, const ChartOptions *options, size_t room)
{
    Picks *picks = g_new0(Picks, 1);
    picks->shown = g_ptr_array_new();
    picks->rest = (Entry){.name = NO_SYMBOL, .readings = picks->rest_readings};
    size_t matches = 0;
    for (guint i = 0; i < roster->entries->len; i++)
        matches += roster_entry(roster, i)->is_match;
    picks->lost_matches = matches - MIN(matches, room);
    size_t room_for_others = room - MIN(matches, room);
    size_t wanted = wanted_count(roster, options);

    for (guint i = 0; i < roster->entries->len; i++) {
        Entry *entry = roster_entry(roster, i);
        const bool is_wanted = wanted > 0 && is_large_enough(roster, entry, options->min_share);
        wanted -= is_wanted;
        if (entry->is_match ? picks->shown->len < room : is_wanted && room_for_others > 0) {
            g_ptr_array_add(picks->shown, entry);
            room_for_others -= !entry->is_match;
        } else {
            roster_sum(roster, &picks->rest, picks->rest_readings, entry, entry->readings);
            picks->is_cut_short |= is_wanted && options->top > 0;
        }
    }
    g_ptr_array_sort(picks->shown, compare_positions);
    return picks;
}

void picks_free(Picks *picks)
{
    g_ptr_array_unref(picks->shown);
    g_free(picks);
}

bool picks_skip_before(const Picks *picks, size_t index)
{
    const uint32_t next = index > 0 ? picks_entry(picks, index - 1)->position + 1 : 0;
    return picks_entry(picks, index)->position != next;
}
