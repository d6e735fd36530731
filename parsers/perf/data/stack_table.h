/* The distinct stacks of a recording, each with its weight so far. */
#pragma once

#include "model/tree.h"

typedef struct {
    SymbolId command;
    uint16_t count;
    uint16_t kernel_count;
    uint8_t end; /* StackEnd */
    bool is_unwound;
    uint16_t event; /* PerfEvent.number. There is no padding to compare. */
} StackKey;

typedef struct {
    double weight;
    NodeId node; /* for the caller; NO_NODE at first */
    StackKey key;
    uint32_t locations[]; /* leaf first */
} Stack;

/* Stacks lie one after the other, so that a lookup touches little memory. */
typedef struct {
    uint64_t *words;
    size_t length;
    size_t capacity;

    struct StackSlot *slots;
    uint32_t slot_mask;
    uint32_t count;
} StackTable;

/* A stack's place in `words`. */
typedef uint32_t StackId;

StackTable stack_table_new(void);
void stack_table_clear(StackTable *table);

typedef struct {
    StackKey key;
    const uint32_t *locations;
} StackQuery;

enum { QUERIES_AT_ONCE = 32 };

/* Sets `ids` for as many as QUERIES_AT_ONCE, adding those that are new. This is several times as
 * fast as one by one, since their waits for memory overlap. */
void stack_table_enter(StackTable *table, const StackQuery *queries, size_t count, StackId *ids);

/* Valid until more are entered. */
static inline Stack *stack_at(const StackTable *table, StackId id)
{
    return (Stack *)&table->words[id];
}

/* The first stack is 0, and the one after the last is `table->length`. */
static inline StackId stack_after(const StackTable *table, StackId id)
{
    const size_t bytes = sizeof(Stack) + stack_at(table, id)->key.count * sizeof(uint32_t);
    return id + (StackId)((bytes + sizeof *table->words - 1) / sizeof *table->words);
}
