/* The functions of a binary, by address, from whatever lists them. */
#pragma once

#include "model/span.h"
#include "symbolize/ranges.h"

typedef struct {
    Span name;
    Span module; /* such as `[xfs]`, for a function of a kernel module; else empty */
} FunctionName;

typedef struct {
    Ranges *ranges;
    GArray *names;    /* FunctionName */
    GPtrArray *texts; /* GBytes that names point into */
} FunctionTable;

FunctionTable function_table_new(void);
void function_table_clear(FunctionTable *table);

/* `range.item` is set here. The table must be sealed, with ranges_seal(), before it is asked. */
void function_table_add(FunctionTable *table, Range range, FunctionName name);

/* NULL if no function is there. */
const FunctionName *function_table_find(const FunctionTable *table, uint64_t address);

/* Whether functions of different names are there. */
bool function_table_is_ambiguous(const FunctionTable *table, uint64_t address);
