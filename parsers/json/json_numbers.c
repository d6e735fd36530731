#include "parsers/json/json_numbers.h"

enum { MAX_HELD_NUMBERS = 100000000 };

NumberList *number_list_new(void)
{
    return g_array_new(false, false, sizeof(double));
}

void json_collect_number(Json *json, NumberList *list, size_t *held)
{
    const double number = json_number(json);
    g_array_append_val(list, number);
    if (++*held > MAX_HELD_NUMBERS)
        reader_fail(json->reader, "its lists have more numbers than the limit of 100 million; "
                                  "record for a shorter time");
}

void json_collect_numbers(Json *json, NumberList *list, size_t *held)
{
    for (JsonLevel elements = json_elements(json); json_next(json, elements);)
        json_collect_number(json, list, held);
}
