#include "parsers/tracers/map_prints.h"

/* If a map is cleared at each print, five steps with no fall have a chance of 1 in 32. */
enum { CONVINCING_REPEATS = 5 };

/* Values of intervals fall about as often as they rise. Far more rises point to running totals that
 * were started anew, as where two runs share a file. */
enum { MAX_RISES_PER_FALL = 20 };

/* A timer may give one or two keys the same count in every interval, but hardly more. */
enum { MAX_STEADY_KEYS = 2 };

typedef struct {
    double sum;
    double latest;
    double earlier; /* in the print before the latest that had it; or 0 */
    size_t print;   /* of `latest`; prints count from 1 */
    size_t place;   /* of `latest`, among the entries of all prints */
    bool starts_print;
} KeyHistory;

struct MapPrints {
    bool repeats_at_exit;
    PairIndex *keys;
    GArray *histories; /* KeyHistory, for each key */
    size_t print;
    size_t last_print; /* that of the last entry, which has `last_value` */
    size_t entry_count;
    double last_value;
    /* How the values of keys went from one print to the next. */
    size_t rises;
    size_t ties;
    size_t falls;
};

MapPrints *map_prints_new(bool repeats_at_exit)
{
    MapPrints *prints = g_new(MapPrints, 1);
    *prints = (MapPrints){.repeats_at_exit = repeats_at_exit,
                          .keys = pair_index_new(),
                          .histories = g_array_new(false, true, sizeof(KeyHistory)),
                          .print = 1};
    return prints;
}

void map_prints_free(MapPrints *prints)
{
    pair_index_free(prints->keys);
    g_array_unref(prints->histories);
    g_free(prints);
}

void map_prints_break(MapPrints *prints)
{
    prints->print++;
}

static void count_step(MapPrints *prints, const KeyHistory *history)
{
    if (history->earlier == 0)
        return;
    prints->rises += history->latest > history->earlier;
    prints->ties += history->latest == history->earlier;
    prints->falls += history->latest < history->earlier;
}

void map_prints_add(MapPrints *prints, IdPair key, double value)
{
    const uint32_t number = pair_index_add(prints->keys, key.first, key.second, prints->histories);
    KeyHistory *history = &g_array_index(prints->histories, KeyHistory, number);
    if (history->print != prints->print) {
        count_step(prints, history);
        *history = (KeyHistory){history->sum,          0,
                                history->latest,       prints->print,
                                prints->entry_count++, prints->print != prints->last_print};
    }
    history->latest += value;
    history->sum += value;
    prints->last_print = prints->print;
    prints->last_value = value;
}

void map_prints_add_sorted(MapPrints *prints, IdPair key, double value)
{
    if (value < prints->last_value)
        map_prints_break(prints);
    map_prints_add(prints, key, value);
}

typedef struct {
    bool is_cumulative;
    bool is_certain;
} PrintsMeaning;

static PrintsMeaning interpret_prints(const MapPrints *prints, bool last_has_all_keys)
{
    const size_t key_count = prints->keys->count;
    if (prints->falls > 0)
        return (PrintsMeaning){false, prints->rises <= MAX_RISES_PER_FALL * prints->falls};
    /* Keys also go where only the top ones are printed, or where the output is cut. */
    if (!last_has_all_keys) {
        const bool is_cumulative = prints->rises >= CONVINCING_REPEATS;
        return (PrintsMeaning){is_cumulative, is_cumulative || prints->rises == 0};
    }
    if (prints->rises > 0)
        return (PrintsMeaning){true, prints->rises + prints->ties >= CONVINCING_REPEATS};
    /* All prints are the same. */
    const bool is_last_repeated = prints->entry_count <= 2 * key_count;
    const bool may_be_steady = MIN(key_count, prints->ties) <= MAX_STEADY_KEYS;
    return (PrintsMeaning){prints->repeats_at_exit && (is_last_repeated || !may_be_steady),
                           prints->repeats_at_exit && !may_be_steady};
}

static GArray *list_entries(const MapPrints *prints, bool takes_latest)
{
    const KeyHistory *histories = (const KeyHistory *)prints->histories->data;
    GArray *entries = g_array_sized_new(false, false, sizeof(MapEntry), prints->keys->count);
    for (size_t i = 0; i < prints->keys->count; i++) {
        const MapEntry entry = {prints->keys->pairs[i],
                                takes_latest ? histories[i].latest : histories[i].sum};
        g_array_append_val(entries, entry);
    }
    return entries;
}

GArray *map_prints_latest(const MapPrints *prints, Input *input)
{
    if (prints->entry_count > prints->keys->count)
        input_note(input, NOTE_LIMIT, 0, "Of repeated prints, the last of each key counts.");
    return list_entries(prints, true);
}

GArray *map_prints_finish(MapPrints *prints, Input *input)
{
    const size_t key_count = prints->keys->count;
    const KeyHistory *histories = (const KeyHistory *)prints->histories->data;
    const size_t last_start = prints->entry_count - key_count; /* of a print that has them all */
    bool last_has_all_keys = true;
    for (size_t i = 0; i < key_count; i++) {
        count_step(prints, &histories[i]);
        last_has_all_keys &= histories[i].place > last_start ||
                             (histories[i].place == last_start && histories[i].starts_print);
    }
    const PrintsMeaning meaning = interpret_prints(prints, last_has_all_keys);
    if (prints->rises + prints->ties + prints->falls > 0) {
        input_note(input, meaning.is_certain ? NOTE_LIMIT : NOTE_DAMAGE, 0, "%s%s.",
                   meaning.is_cumulative
                       ? "Repeated prints are taken for running totals, so the last one counts"
                       : "Repeated prints are taken for intervals, and are added up",
                   meaning.is_certain ? "" : "; they could be either, so print only once");
    }
    return list_entries(prints, meaning.is_cumulative);
}
