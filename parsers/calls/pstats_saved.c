#include "parsers/calls/pstats_saved.h"

#include "parsers/calls/marshal.h"
#include "parsers/calls/pstats_functions.h"

#include <math.h>

/* The file: {(file, line, name): (primitive calls, calls, self, total, {caller: figures})}.
 *
 * The sampler of Python 3.15 adds the key ("__sampled__",). Its lines are those that were running,
 * and in place of calls it counts samples: first those in the function itself, then all. */

static Sniff sniff_marshalled(Span head)
{
    if (head.length == 0 || (head.data[0] & 0x7F) != '{')
        return SNIFF_NO;
    g_auto(Marshal) marshal = marshal_new(head);
    marshal_next(&marshal);
    marshal_item(&marshal, marshal_next(&marshal), 2, MARSHAL_TEXT);
    marshal_item(&marshal, marshal_next(&marshal), 4, MARSHAL_DICT);
    return marshal.cursor.has_failed ? SNIFF_NO : SNIFF_CERTAIN;
}

/* A timer that is corrected for its own cost can give a little less than nothing. */
static double amount(Marshal *marshal, MarshalValue value)
{
    marshal->cursor.has_failed |= !(fabs(value.number) < 1e100);
    return marshal->cursor.has_failed ? 0 : fmax(value.number, 0);
}

static double item_amount(Marshal *marshal, MarshalValue tuple, size_t index)
{
    return amount(marshal, marshal_item(marshal, tuple, index, MARSHAL_NUMBER));
}

static SymbolId key_frame(Reader *reader, Marshal *marshal, MarshalValue key)
{
    const Span file = marshal_item(marshal, key, 0, MARSHAL_TEXT).text;
    const Span name = marshal_item(marshal, key, 2, MARSHAL_TEXT).text;
    return pstats_frame(reader, file, item_amount(marshal, key, 1), name);
}

static bool next_key(Marshal *marshal, MarshalValue *key)
{
    *key = marshal_next(marshal);
    return !marshal->cursor.has_failed && key->type != MARSHAL_END;
}

/* cProfile gives (calls, primitive calls, self, total) for each caller, and the others a count.
 * Returns whether there was such a count. */
static bool read_callers(Reader *reader, Marshal *marshal, SymbolId callee)
{
    bool has_bare_count = false;
    for (MarshalValue key; next_key(marshal, &key);) {
        CallWeight call = {key_frame(reader, marshal, key), callee, NAN, 0};
        const MarshalValue figures = marshal_next(marshal);
        if (figures.type == MARSHAL_NUMBER) {
            call.count = amount(marshal, figures);
            has_bare_count = true;
        } else {
            call.count = item_amount(marshal, figures, 0);
            call.weight = item_amount(marshal, figures, 3);
        }
        g_array_append_val(reader->profile->calls, call);
    }
    return has_bare_count;
}

/* Counts of samples share a function among its callers, but are not to be shown as calls. */
static void forget_counts(const Profile *profile)
{
    for (guint i = 0; i < profile->stated->len; i++)
        g_array_index(profile->stated, FunctionWeight, i).calls = 0;
    for (guint i = 0; i < profile->lines->len; i++)
        g_array_index(profile->lines, FunctionWeight, i).calls = 0;
    for (guint i = 0; i < profile->calls->len; i++)
        g_array_index(profile->calls, CallWeight, i).count = 0;
}

static bool is_mark_of_sampler(Marshal *marshal, MarshalValue key)
{
    return key.type == MARSHAL_TUPLE && key.items.count == 1 &&
           span_is(marshal_item(marshal, key, 0, MARSHAL_TEXT).text, "__sampled__");
}

static void read_marshalled(Reader *reader)
{
    Span bytes;
    if (!reader_whole(reader, &bytes))
        return;
    g_auto(Marshal) marshal = marshal_new(bytes);
    marshal.cursor.has_failed |= marshal_next(&marshal).type != MARSHAL_DICT;
    bool is_sampled = false;
    bool has_bare_counts = false;
    double samples = 0;
    for (MarshalValue key; next_key(&marshal, &key) && !reader_failed(reader);) {
        const MarshalValue figures = marshal_next(&marshal);
        if (is_mark_of_sampler(&marshal, key)) {
            is_sampled = true;
            continue;
        }
        samples += item_amount(&marshal, figures, 0);
        const FunctionWeight weight = {
            .symbol = key_frame(reader, &marshal, key),
            .calls = item_amount(&marshal, figures, 1),
            .self = item_amount(&marshal, figures, 2),
            .total = item_amount(&marshal, figures, 3),
        };
        g_array_append_val(reader->profile->stated, weight);
        marshal_item(&marshal, figures, 4, MARSHAL_DICT);
        has_bare_counts |= read_callers(reader, &marshal, weight.symbol);
    }
    if (marshal.cursor.has_failed || marshal.cursor.rest.length > 0)
        reader_fail(reader, "is a Python profile that is cut or damaged; write it again");
    pstats_finish(reader, 0);
    if (is_sampled) {
        reader->profile->samples = samples;
        forget_counts(reader->profile);
    } else if (has_bare_counts) {
        input_note(reader->input, NOTE_LIMIT, 0,
                   "Calls are counted but not timed, so each is taken to cost the same.");
    }
}

const Format pstats_saved_format = {
    .name = "pstats",
    .is_binary = true,
    .sniff = sniff_marshalled,
    .read = read_marshalled,
};
