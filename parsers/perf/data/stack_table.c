#include "parsers/perf/data/stack_table.h"

enum { FIRST_SLOTS = 1 << 12 };

typedef struct StackSlot {
    uint32_t hash; /* never 0, except in an empty slot */
    StackId id;
} Slot;

StackTable stack_table_new(void)
{
    return (StackTable){.slots = g_new0(Slot, FIRST_SLOTS), .slot_mask = FIRST_SLOTS - 1};
}

void stack_table_clear(StackTable *table)
{
    g_clear_pointer(&table->words, g_free);
    g_clear_pointer(&table->slots, g_free);
}

static uint32_t hash_of(const StackQuery *query)
{
    const uint64_t odd = 0x9E3779B97F4A7C15;
    uint64_t hash = query->key.command;
    for (size_t i = 0; i < query->key.count; i++)
        hash = (hash << 23 | hash >> 41) + (query->locations[i] + 1U) * odd;
    return (uint32_t)((hash ^ hash >> 32) * odd >> 32) | 1U << 31;
}

static void grow_slots(StackTable *table)
{
    g_autofree Slot *old = table->slots;
    const uint32_t old_count = table->slot_mask + 1;
    table->slots = g_new0(Slot, 2 * old_count);
    table->slot_mask = 2 * old_count - 1;
    for (const Slot *slot = old; slot < old + old_count; slot++) {
        if (slot->hash == 0)
            continue;
        uint32_t at = slot->hash;
        while (table->slots[at & table->slot_mask].hash != 0)
            at++;
        table->slots[at & table->slot_mask] = *slot;
    }
}

static StackId add_stack(StackTable *table, const StackQuery *query)
{
    const size_t enough = table->length + sizeof(Stack) + query->key.count;
    if (enough > table->capacity) {
        table->capacity = 2 * enough;
        table->words = g_renew(uint64_t, table->words, table->capacity);
    }
    const StackId id = (StackId)table->length;
    Stack *stack = stack_at(table, id);
    *stack = (Stack){0, NO_NODE, query->key};
    memcpy(stack->locations, query->locations, query->key.count * sizeof *query->locations);
    table->length = stack_after(table, id);
    table->count++;
    return id;
}

static bool is_same(const Stack *stack, const StackQuery *query)
{
    return memcmp(&stack->key, &query->key, sizeof query->key) == 0 &&
           memcmp(stack->locations, query->locations,
                  query->key.count * sizeof *query->locations) == 0;
}

static StackId enter(StackTable *table, const StackQuery *query, uint32_t hash)
{
    for (uint32_t at = hash;; at++) {
        Slot *slot = &table->slots[at & table->slot_mask];
        if (slot->hash == 0)
            *slot = (Slot){hash, add_stack(table, query)};
        if (slot->hash == hash && is_same(stack_at(table, slot->id), query))
            return slot->id;
    }
}

void stack_table_enter(StackTable *table, const StackQuery *queries, size_t count, StackId *ids)
{
    if (table->count > table->slot_mask / 2)
        grow_slots(table);
    uint32_t hashes[QUERIES_AT_ONCE];
    for (size_t i = 0; i < count; i++) {
        hashes[i] = hash_of(&queries[i]);
        __builtin_prefetch(&table->slots[hashes[i] & table->slot_mask]);
    }
    for (size_t i = 0; i < count; i++) {
        const Slot *slot = &table->slots[hashes[i] & table->slot_mask];
        if (slot->hash == hashes[i]) {
            __builtin_prefetch(stack_at(table, slot->id));
            __builtin_prefetch(&stack_at(table, slot->id)->locations[queries[i].key.count - 1]);
        }
    }
    for (size_t i = 0; i < count; i++)
        ids[i] = enter(table, &queries[i], hashes[i]);
}
