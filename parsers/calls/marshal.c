#include "parsers/calls/marshal.h"

#include "parsers/common/scan.h"

#include <math.h>
#include <stdint.h>

enum {
    FLAG_REFERENCE = 0x80,
    MAX_TUPLE_ITEMS = 8,
    MAX_TEXT_BYTES = 4096, /* a reference of five bytes can repeat it */
};

Marshal marshal_new(Span bytes)
{
    return (Marshal){cursor_on(bytes), g_array_new(false, false, sizeof(MarshalValue)),
                     g_array_new(false, true, sizeof(MarshalValue)),
                     g_array_new(false, false, sizeof(MarshalValue))};
}

void marshal_clear(Marshal *marshal)
{
    g_array_unref(marshal->items);
    g_array_unref(marshal->references);
    g_array_unref(marshal->interned);
}

static MarshalValue bad_value(Marshal *marshal)
{
    cursor_fail(&marshal->cursor);
    return (MarshalValue){.type = MARSHAL_BAD, .text = SPAN("")};
}

/* Little-endian. */
static uint64_t take_unsigned(Marshal *marshal, size_t size)
{
    const Span bytes = take_bytes(&marshal->cursor, size);
    uint64_t value = 0;
    for (size_t i = bytes.length; i-- > 0;)
        value = value << 8 | (uint8_t)bytes.data[i];
    return value;
}

/* A count of 15-bit digits, whose sign is the number's, and then those from the lowest. */
static double take_long(Marshal *marshal)
{
    const int32_t count = (int32_t)take_unsigned(marshal, 4);
    double value = 0;
    for (int digit = 0; digit < fabs((double)count) && !marshal->cursor.has_failed; digit++)
        value += ldexp((double)take_unsigned(marshal, 2), 15 * MIN(digit, 100));
    return copysign(value, count);
}

static MarshalValue number_value(double number)
{
    return (MarshalValue){.type = MARSHAL_NUMBER, .number = number};
}

static MarshalValue text_value(Marshal *marshal, size_t length_size)
{
    const Span text = take_bytes(&marshal->cursor, take_unsigned(marshal, length_size));
    return (MarshalValue){.type = MARSHAL_TEXT, .text = span_head(text, MAX_TEXT_BYTES)};
}

static MarshalValue earlier_value(Marshal *marshal, const GArray *values)
{
    const uint64_t index = take_unsigned(marshal, 4);
    return index < values->len ? g_array_index(values, MarshalValue, index) : bad_value(marshal);
}

static MarshalValue take_scalar(Marshal *marshal, int code)
{
    MarshalValue value = number_value(0);
    switch (code) {
    case '0':
        return (MarshalValue){.type = MARSHAL_END};
    case '{':
        return (MarshalValue){.type = MARSHAL_DICT};
    case 'T':
        return number_value(1);
    case 'i':
        return number_value((int32_t)take_unsigned(marshal, 4));
    case 'I':
        return number_value((double)(int64_t)take_unsigned(marshal, 8));
    case 'l':
        return number_value(take_long(marshal));
    case 'g':
        memcpy(&value.number, &(uint64_t){take_unsigned(marshal, 8)}, sizeof value.number);
        return value;
    case 'f':
        return parse_number(text_value(marshal, 1).text, &value.number) ? value
                                                                        : bad_value(marshal);
    case 'z':
    case 'Z':
        return text_value(marshal, 1);
    case 's':
    case 'u':
    case 'a':
    case 'A':
        return text_value(marshal, 4);
    case 't':
        value = text_value(marshal, 4);
        g_array_append_val(marshal->interned, value);
        return value;
    case 'R':
        return earlier_value(marshal, marshal->interned);
    case 'r':
        return earlier_value(marshal, marshal->references);
    default:
        return bad_value(marshal);
    }
}

static MarshalValue take_item(Marshal *marshal)
{
    const int code = (int)take_unsigned(marshal, 1);
    const MarshalValue value = take_scalar(marshal, code & ~FLAG_REFERENCE);
    if (code & FLAG_REFERENCE) {
        /* The entries of a dict are not kept, so nothing can refer to one. */
        const MarshalValue kept = value.type == MARSHAL_DICT ? (MarshalValue){0} : value;
        g_array_append_val(marshal->references, kept);
    }
    return value;
}

MarshalValue marshal_next(Marshal *marshal)
{
    const int code = marshal->cursor.rest.length > 0 ? (uint8_t)marshal->cursor.rest.data[0] : 0;
    const int type = code & ~FLAG_REFERENCE;
    if (type != '(' && type != ')')
        return take_item(marshal);
    take_bytes(&marshal->cursor, 1);
    const MarshalValue tuple = {
        .type = MARSHAL_TUPLE,
        .items = {marshal->items->len, take_unsigned(marshal, type == '(' ? 4 : 1)}};
    if (tuple.items.count > MAX_TUPLE_ITEMS)
        return bad_value(marshal);
    /* A tuple has its number among the references before its items have theirs. */
    if (code & FLAG_REFERENCE)
        g_array_append_val(marshal->references, tuple);
    for (size_t i = 0; i < tuple.items.count; i++) {
        const MarshalValue item = take_item(marshal);
        g_array_append_val(marshal->items, item);
    }
    return tuple;
}

MarshalValue marshal_item(Marshal *marshal, MarshalValue tuple, size_t index, MarshalType type)
{
    if (tuple.type == MARSHAL_TUPLE && index < tuple.items.count) {
        const MarshalValue item =
            g_array_index(marshal->items, MarshalValue, tuple.items.first + index);
        if (item.type == type)
            return item;
    }
    const MarshalValue bad = bad_value(marshal);
    return type == MARSHAL_TEXT ? bad : number_value(0);
}
