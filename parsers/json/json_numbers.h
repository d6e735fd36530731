/* Lists of numbers, for the formats that must hold them until the rest of the file is read. */
#pragma once

#include "parsers/common/json_reader.h"

#include <math.h>

/* GArray of double. */
typedef GArray NumberList;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(NumberList, g_array_unref)

NumberList *number_list_new(void);

/* NAN past the end, and for no list. */
static inline double number_at(const NumberList *list, size_t index)
{
    return list && index < list->len ? g_array_index(list, double, index) : (double)NAN;
}

#define NO_INDEX SIZE_MAX

/* The number at `index` as an index into something of `count` items, or else NO_INDEX. */
static inline size_t index_at(const NumberList *list, size_t index, size_t count)
{
    const double number = number_at(list, index);
    return number >= 0 && number < (double)count ? (size_t)number : NO_INDEX;
}

static inline size_t number_count(const NumberList *list)
{
    return list ? list->len : 0;
}

/* Appends the current value, which is NAN if it is no number. `held` counts the numbers in all
 * lists of an input; past a limit the reader fails. */
void json_collect_number(Json *json, NumberList *list, size_t *held);

/* The same for each element of the current value. */
void json_collect_numbers(Json *json, NumberList *list, size_t *held);
