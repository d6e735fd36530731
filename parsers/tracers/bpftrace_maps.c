#include "parsers/tracers/bpftrace_maps.h"

#include "model/limits.h"
#include "parsers/tables/headings.h"
#include "parsers/tracers/printed_histogram.h"

#include <math.h>

/* The key of an entry is a bucket's series, or NO_SYMBOL, and its label or the row's name. That of
 * a stack is its node, counted from here so that it is no symbol, and its spelling. */
enum { FIRST_NODE_KEY = 1 << 30 };

typedef struct {
    MapKind kind;
    MapPrints *prints;
    size_t breaks; /* that had come before its last entry */
} MapInfo;

static MapInfo *info_of(const Maps *maps, SymbolId map)
{
    return &g_array_index(maps->infos, MapInfo, map);
}

static Span name_of(const Maps *maps, SymbolId map)
{
    return symbol_name(&maps->names->items[map]);
}

Maps maps_new(Reader *reader)
{
    return (Maps){reader, symbols_new(), g_array_new(false, true, sizeof(MapInfo)), 0};
}

void maps_clear(Maps *maps)
{
    for (SymbolId map = 0; map < maps->infos->len; map++)
        map_prints_free(info_of(maps, map)->prints);
    g_clear_pointer(&maps->names, symbols_free);
    g_clear_pointer(&maps->infos, g_array_unref);
}

SymbolId maps_find(Maps *maps, Span name, MapKind kind)
{
    const SymbolId map = symbols_intern(maps->names, name, KIND_UNSTATED);
    if (map >= LIMIT_METRICS)
        reader_fail(maps->reader, "there are more maps and histograms than the limit of 10,000");
    reader_fail_at_limit(maps->reader, maps->names->exceeded);
    if (map == maps->infos->len)
        g_array_append_vals(maps->infos, &(MapInfo){kind, map_prints_new(true), 0}, 1);
    info_of(maps, map)->kind = MAX(info_of(maps, map)->kind, kind);
    return map;
}

static MapPrints *prints_of(const Maps *maps, SymbolId map)
{
    MapInfo *info = info_of(maps, map);
    if (info->breaks != maps->breaks || info->kind == MAP_SCALAR)
        map_prints_break(info->prints);
    info->breaks = maps->breaks;
    return info->prints;
}

void maps_add_row(Maps *maps, Span name, MapKind kind, Span key, double value)
{
    const SymbolId row = reader_row_name(maps->reader, key.length ? key : SPAN(NAME_UNKNOWN));
    map_prints_add_sorted(prints_of(maps, maps_find(maps, name, kind)), (IdPair){NO_SYMBOL, row},
                          value);
}

void maps_add_bucket(Maps *maps, Span name, Span key, Span label, double count)
{
    const SymbolId series = key.length > 0 ? reader_row_name(maps->reader, key) : NO_SYMBOL;
    const IdPair entry = {series, reader_row_name(maps->reader, label)};
    map_prints_add(prints_of(maps, maps_find(maps, name, MAP_HISTOGRAM)), entry, count);
    if (key.length > 0) {
        g_autofree char *keyed = g_strdup_printf("%.*s[%.*s]", SPAN_ARGS(name), SPAN_ARGS(key));
        map_prints_add(prints_of(maps, maps_find(maps, span_of(keyed), MAP_HISTOGRAM)), entry,
                       count);
    }
}

void maps_add_stack(Maps *maps, SymbolId map, NodeId node, uint32_t spelling, double value)
{
    map_prints_add_sorted(prints_of(maps, map), (IdPair){FIRST_NODE_KEY + node, spelling}, value);
}

/* --metric may leave out the `@`. */
bool maps_may_choose(const Maps *maps, SymbolId map)
{
    const char *wanted = maps->reader->options->metric;
    g_autofree char *name =
        wanted ? span_copy(span_after(name_of(maps, map), *wanted != '@')) : NULL;
    return !wanted || match_metric(wanted, name) != MATCH_NONE;
}

SymbolId maps_choose(const Maps *maps)
{
    SymbolId chosen = NO_SYMBOL;
    for (SymbolId map = 0; map < maps->infos->len; map++) {
        reader_offer_metric(maps->reader, name_of(maps, map));
        if (maps_may_choose(maps, map) &&
            (chosen == NO_SYMBOL || info_of(maps, map)->kind > info_of(maps, chosen)->kind))
            chosen = map;
    }
    maps->reader->profile->metric.name = NULL;
    if (chosen != NO_SYMBOL)
        metric_set_name(&maps->reader->profile->metric, name_of(maps, chosen));
    return chosen;
}

GArray *maps_stacks(const Maps *maps, SymbolId map)
{
    g_autoptr(GArray) entries = map_prints_finish(info_of(maps, map)->prints, maps->reader->input);
    GArray *stacks = g_array_new(false, false, sizeof(MapStack));
    for (guint i = 0; i < entries->len; i++) {
        const MapEntry entry = g_array_index(entries, MapEntry, i);
        const SymbolId first = entry.key.first;
        MapStack stack = {first == NO_SYMBOL ? entry.key.second : first, NO_NODE, entry.value};
        if (first != NO_SYMBOL && first >= FIRST_NODE_KEY)
            stack = (MapStack){NO_SYMBOL, first - FIRST_NODE_KEY, entry.value};
        g_array_append_val(stacks, stack);
    }
    return stacks;
}

/* `512` or `4K`; NAN for `...`. */
static double parse_bound(Span text)
{
    static const char powers[] = "KMGTPE";
    text = span_trim(text);
    const char *power =
        text.length > 0 ? memchr(powers, span_end(text)[-1], sizeof powers - 1) : NULL;
    text.length -= power != NULL;
    return ldexp(parse_signed_number(text), power ? 10 * (int)(power - powers + 1) : 0);
}

static Bucket bucket_of(Span label, double count)
{
    Span rest = span_after(span_head(label, label.length - 1), 1);
    Span first = {0};
    take_field(&rest, ',', &first);
    const double low = parse_bound(first);
    /* `[1]` is closed, and so is `[0, 1]` of old versions. */
    const double high = (rest.data ? parse_bound(rest) : low) + span_ends_with(label, "]");
    return (Bucket){isnan(low) ? -HUGE_VAL : low, isnan(high) ? HUGE_VAL : fmax(high, low), count};
}

/* Scripts name their histograms `@usecs` or `@read_bytes`. NULL if the name tells nothing. */
static const char *guess_unit(Span name)
{
    Span bare = {0};
    take_field(&name, '[', &bare);
    const char *underscore = span_find_last(bare, '_');
    const Span word = underscore ? span_from(bare, underscore + 1) : span_after(bare, 1);
    const char *unit = parse_unit(word);
    return word.length > 1 && unit_is_time_or_size(unit) ? unit : NULL;
}

static void add_histogram(const Maps *maps, SymbolId map, const GArray *entries)
{
    g_autoptr(GArray) buckets = g_array_new(false, false, sizeof(PrintedBucket));
    for (guint i = 0; i < entries->len; i++) {
        const MapEntry entry = g_array_index(entries, MapEntry, i);
        const Span label = symbol_name(profile_symbol(maps->reader->profile, entry.key.second));
        const PrintedBucket bucket = {entry.key.first, entry.key.second,
                                      bucket_of(label, entry.value)};
        g_array_append_val(buckets, bucket);
    }
    add_printed_histogram(maps->reader, buckets, guess_unit(name_of(maps, map)), false);
}

/* avg() and max() are printed just as count() is, so only a name such as `@avg_us` tells them. */
static bool holds_readings(const Maps *maps, SymbolId map)
{
    return info_of(maps, map)->kind != MAP_HISTOGRAM &&
           heading_has(name_of(maps, map), HEADINGS_OF_MEANS " max min");
}

void maps_tabulate(const Maps *maps, SymbolId map)
{
    Profile *profile = maps->reader->profile;
    MapPrints *prints = info_of(maps, map)->prints;
    if (holds_readings(maps, map)) {
        const char *unit = guess_unit(name_of(maps, map));
        profile->metric.kind = METRIC_READING;
        profile->metric.unit = unit ? unit : UNIT_UNKNOWN;
    }
    g_autoptr(GArray) entries = metric_adds_up(profile->metric)
                                    ? map_prints_finish(prints, profile->input)
                                    : map_prints_latest(prints, profile->input);
    if (info_of(maps, map)->kind == MAP_HISTOGRAM) {
        add_histogram(maps, map, entries);
        return;
    }
    Table *table = profile->table = table_new();
    table->chosen = table_column(table, profile->metric.name);
    for (guint i = 0; i < entries->len; i++) {
        const MapEntry entry = g_array_index(entries, MapEntry, i);
        table_add(table, table_row(table, entry.key.second), table->chosen, entry.value);
    }
}
