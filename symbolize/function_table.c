#include "symbolize/function_table.h"

FunctionTable function_table_new(void)
{
    return (FunctionTable){
        .ranges = ranges_new(),
        .names = g_array_new(false, false, sizeof(FunctionName)),
        .texts = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref),
    };
}

void function_table_clear(FunctionTable *table)
{
    g_clear_pointer(&table->ranges, ranges_free);
    g_clear_pointer(&table->names, g_array_unref);
    g_clear_pointer(&table->texts, g_ptr_array_unref);
}

void function_table_add(FunctionTable *table, Range range, FunctionName name)
{
    range.item = table->names->len;
    ranges_add(table->ranges, range);
    g_array_append_val(table->names, name);
}

const FunctionName *function_table_find(const FunctionTable *table, uint64_t address)
{
    const uint32_t item = ranges_find(table->ranges, address);
    return item == NO_RANGE ? NULL : &g_array_index(table->names, FunctionName, item);
}

bool function_table_is_ambiguous(const FunctionTable *table, uint64_t address)
{
    const FunctionName *names = (const FunctionName *)table->names->data;
    RangeWalk walk = ranges_walk(table->ranges, address);
    const Range *first = range_walk_next(&walk);
    for (const Range *other; first && (other = range_walk_next(&walk));) {
        if (!span_equals(names[other->item].name, names[first->item].name))
            return true;
    }
    return false;
}
