#include "model/calls_order.h"

#include "model/compare.h"

#define NO_COMPONENT UINT32_MAX

/* Tarjan's algorithm, with its recursion in `path`. */
typedef struct {
    const CallIndex *index;
    uint32_t *components;
    uint32_t component_count;
    uint32_t *visit_numbers; /* from 1; 0 before the visit */
    uint32_t *low_links;
    uint32_t *next_calls;
    uint32_t visit_count;
    SymbolId *path;
    uint32_t depth;
    SymbolId *unassigned;
    uint32_t unassigned_count;
} ComponentSearch;

static void enter(ComponentSearch *search, SymbolId function)
{
    search->visit_numbers[function] = search->low_links[function] = ++search->visit_count;
    search->next_calls[function] = search->index->first_call[function];
    search->components[function] = NO_COMPONENT;
    search->path[search->depth++] = search->unassigned[search->unassigned_count++] = function;
}

static void leave(ComponentSearch *search, SymbolId function)
{
    search->depth--;
    if (search->low_links[function] < search->visit_numbers[function])
        return;
    while (search->components[function] == NO_COMPONENT)
        search->components[search->unassigned[--search->unassigned_count]] =
            search->component_count;
    search->component_count++;
}

static void search_from(ComponentSearch *search, SymbolId start)
{
    for (enter(search, start); search->depth > 0;) {
        const SymbolId caller = search->path[search->depth - 1];
        if (search->next_calls[caller] == search->index->first_call[caller + 1]) {
            leave(search, caller);
            continue;
        }
        const SymbolId callee = search->index->calls[search->next_calls[caller]].callee;
        if (search->visit_numbers[callee] == 0) {
            enter(search, callee);
            continue;
        }
        if (search->components[callee] == NO_COMPONENT)
            search->low_links[caller] = MIN(search->low_links[caller], search->low_links[callee]);
        search->next_calls[caller]++;
    }
}

uint32_t *calls_find_components(const CallIndex *index)
{
    const size_t count = index->function_count;
    g_autofree uint32_t *visit_numbers = g_new0(uint32_t, count);
    g_autofree uint32_t *low_links = g_new(uint32_t, count);
    g_autofree uint32_t *next_calls = g_new(uint32_t, count);
    g_autofree SymbolId *path = g_new(SymbolId, count);
    g_autofree SymbolId *unassigned = g_new(SymbolId, count);
    ComponentSearch search = {
        .index = index,
        .components = g_new0(uint32_t, count),
        .visit_numbers = visit_numbers,
        .low_links = low_links,
        .next_calls = next_calls,
        .path = path,
        .unassigned = unassigned,
    };
    for (SymbolId function = 0; function < count; function++) {
        if (visit_numbers[function] == 0)
            search_from(&search, function);
    }
    return search.components;
}

typedef struct {
    SymbolId function;
    uint32_t component;
    double reached;       /* the part of it that the functions placed so far call */
    GSequenceIter *place; /* in the queue; NULL once it has left that */
} Waiting;

static int compare_waiting(gconstpointer left, gconstpointer right, G_GNUC_UNUSED gpointer unused)
{
    const Waiting *a = left;
    const Waiting *b = right;
    if (a->component != b->component)
        return a->component > b->component ? -1 : 1;
    if (a->reached != b->reached)
        return a->reached > b->reached ? -1 : 1;
    return COMPARE(a->function, b->function);
}

SymbolId *calls_order(const CallIndex *index, const uint32_t *components)
{
    g_autofree Waiting *waiting = g_new(Waiting, index->function_count);
    g_autoptr(GSequence) queue = g_sequence_new(NULL);
    for (SymbolId id = 0; id < index->function_count; id++) {
        waiting[id] = (Waiting){id, components[id], index->root_shares[id], NULL};
        waiting[id].place = g_sequence_insert_sorted(queue, &waiting[id], compare_waiting, NULL);
    }
    SymbolId *order = g_new(SymbolId, index->function_count);
    for (uint32_t rank = 0; rank < index->function_count; rank++) {
        Waiting *next = g_sequence_get(g_sequence_get_begin_iter(queue));
        g_clear_pointer(&next->place, g_sequence_remove);
        order[rank] = next->function;
        const uint32_t end = index->first_call[next->function + 1];
        for (uint32_t call = index->first_call[next->function]; call < end; call++) {
            Waiting *callee = &waiting[index->calls[call].callee];
            callee->reached += index->call_shares[call];
            if (callee->place)
                g_sequence_sort_changed(callee->place, compare_waiting, NULL);
        }
    }
    return order;
}
