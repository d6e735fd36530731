#include "parsers/tracers/bpftrace_maps.h"

#include "model/compare.h"
#include "model/limits.h"
#include "model/text.h"

#include <math.h>

typedef struct {
    MapKind kind;
    bool has_repeats;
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
    return (Maps){reader, symbols_new(), g_array_new(false, true, sizeof(MapInfo)), tree_new()};
}

void maps_clear(Maps *maps)
{
    g_clear_pointer(&maps->names, symbols_free);
    g_clear_pointer(&maps->infos, g_array_unref);
    g_clear_pointer(&maps->rows, tree_free);
}

SymbolId maps_find(Maps *maps, Span name, MapKind kind)
{
    const SymbolId map = symbols_intern(maps->names, name, KIND_UNSTATED);
    if (map >= LIMIT_METRICS)
        reader_fail(maps->reader, "there are more maps and histograms than the limit of 10,000");
    reader_fail_at_limit(maps->reader, maps->names->exceeded);
    g_array_set_size(maps->infos, MAX(maps->infos->len, map + 1));
    info_of(maps, map)->kind = MAX(info_of(maps, map)->kind, kind);
    return map;
}

void maps_add_row(Maps *maps, Span name, MapKind kind, Span key, double value)
{
    CallTree *rows = maps->rows;
    const SymbolId map = maps_find(maps, name, kind);
    const NodeId parent = tree_child(rows, ROOT, map);
    const SymbolId row = reader_row_name(maps->reader, key.length ? key : SPAN(NAME_UNKNOWN));
    info_of(maps, map)->has_repeats |= tree_find_child(rows, parent, row) != NO_NODE;
    tree_add(rows, tree_child(rows, parent, row), value);
    reader_fail_at_limit(maps->reader, rows->exceeded);
}

bool maps_may_choose(const Maps *maps, SymbolId map)
{
    const char *wanted = maps->reader->options->metric;
    return !wanted || span_is_caseless(name_of(maps, map), wanted) ||
           span_is_caseless(span_after(name_of(maps, map), 1), wanted);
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
    Profile *profile = maps->reader->profile;
    g_free(profile->metric);
    profile->metric = chosen == NO_SYMBOL ? NULL : text_clean(name_of(maps, chosen));
    return chosen;
}

static double bucket_start(Span label)
{
    static const char powers[] = "KMGTPE";
    Span text = span_after(label, 1);
    const double sign = take_prefix(&text, "-") ? -1 : 1;
    const size_t digits = span_leading_digits(text).length;
    double start = 0;
    if (!parse_number(span_head(text, digits), &start))
        return -INFINITY;
    const char *power =
        digits < text.length ? memchr(powers, text.data[digits], sizeof powers - 1) : NULL;
    return sign * ldexp(start, power ? 10 * (int)(power - powers + 1) : 0);
}

static int compare_rows(gconstpointer left, gconstpointer right)
{
    const MapRow *a = left;
    const MapRow *b = right;
    if (a->start != b->start)
        return a->start < b->start ? -1 : 1;
    return COMPARE(a->id, b->id);
}

GArray *maps_rows(const Maps *maps, SymbolId map)
{
    GArray *rows = g_array_new(false, false, sizeof(MapRow));
    const bool is_histogram = info_of(maps, map)->kind == MAP_HISTOGRAM;
    const NodeId parent = tree_child(maps->rows, ROOT, map);
    const Node *nodes = maps->rows->nodes;
    for (NodeId id = nodes[parent].first_child; id != NO_NODE; id = nodes[id].next_sibling) {
        const Span label = symbol_name(profile_symbol(maps->reader->profile, nodes[id].symbol));
        const MapRow row = {nodes[id].symbol, nodes[id].self,
                            is_histogram ? bucket_start(label) : 0, id};
        g_array_append_val(rows, row);
    }
    g_array_sort(rows, compare_rows);
    return rows;
}

void maps_tabulate(const Maps *maps, SymbolId map)
{
    Profile *profile = maps->reader->profile;
    Table *table = profile->table = table_new();
    table->chosen = table_column(table, profile->metric);
    table->ordered = info_of(maps, map)->kind == MAP_HISTOGRAM;
    g_autoptr(GArray) rows = maps_rows(maps, map);
    for (guint i = 0; i < rows->len; i++) {
        const MapRow *row = &g_array_index(rows, MapRow, i);
        table_add(table, table_row(table, row->key), table->chosen, row->value);
    }
    if (table->ordered)
        profile->unit = unit_canonical(UNIT_EVENTS);
    if (info_of(maps, map)->has_repeats)
        profile_note(profile, NOTE_LIMIT, 0, "Repeated prints of the map are added up.");
}
