#include "parsers/common/json_values.h"

#include <math.h>

#define DAMAGED "the JSON is damaged (%s); get the file again"

enum {
    PIECE_BYTES = 1 << 14,
    MAX_NESTING = 4000, /* json-c frees by recursion */
    MAX_RECORD_MEMORY = 1 << 29,
};

bool json_read_document(Reader *reader, Span *document)
{
    Span all = {0};
    if (!reader_whole(reader, &all))
        return false;
    Span rest = json_text_start(all);
    if (rest.length == 0)
        reader_fail(reader, "holds no JSON object; name another format with --from");
    else if (!json_text_take_value(&rest, document))
        reader_fail(reader, "the JSON is cut off; get the file again");
    else if (json_text_start(rest).length > 0)
        reader_fail(reader, "holds more than one JSON text; give each in a file of its own");
    else if (span_starts_with(span_trim_start(rest), ","))
        reader_fail(reader, DAMAGED, "a bracket closes too early");
    return !reader_failed(reader);
}

/* Roughly what json-c will allocate: it has a hash table for each object. */
static size_t memory_for(Span text)
{
    size_t bytes = text.length;
    for (size_t at = 0; at < text.length; at++) {
        const char c = text.data[at];
        bytes += c == '{' ? 900 : c == '[' ? 400 : c == ',' ? 150 : 0;
    }
    return bytes;
}

/* Decodes the three texts as one. */
static json_object *decode_between(Reader *reader, const char *before, Span text, const char *after)
{
    if (memory_for(text) > MAX_RECORD_MEMORY)
        reader_fail(reader, "one JSON record passes the memory limit of 512 MiB");
    if (reader_failed(reader))
        return NULL;
    const Span parts[] = {span_of(before), text, {after, strlen(after) + 1}};
    json_tokener *tokener = json_tokener_new_ex((int)MIN(text.length + 2, (size_t)MAX_NESTING));
    json_object *value = NULL;
    enum json_tokener_error error = json_tokener_continue;
    for (size_t i = 0; i < G_N_ELEMENTS(parts) && error == json_tokener_continue; i++) {
        value = json_tokener_parse_ex(tokener, parts[i].data, (int)parts[i].length);
        error = json_tokener_get_error(tokener);
    }
    json_tokener_free(tokener);
    if (error == json_tokener_error_depth)
        reader_fail(reader, "the JSON nests deeper than the limit of 4,000 levels");
    else if (error != json_tokener_success)
        reader_fail(reader, DAMAGED, json_tokener_error_desc(error));
    return value;
}

json_object *json_decode(Reader *reader, Span text)
{
    return text.length > 0 ? decode_between(reader, "", text, "") : NULL;
}

void json_check_members(Reader *reader, Span object)
{
    if (!json_text_has_sound_members(object))
        reader_fail(reader, DAMAGED, "a key, a colon or a comma is amiss");
}

JsonWalk json_walk(Reader *reader, Span list)
{
    const Span elements = json_text_elements(list);
    if (list.length > 0 && elements.length == 0)
        reader_fail(reader, DAMAGED, "a list is expected");
    return (JsonWalk){.reader = reader, .unread = elements};
}

void json_walk_clear(JsonWalk *walk)
{
    g_clear_pointer(&walk->piece, json_object_put);
}

static void decode_piece(JsonWalk *walk)
{
    const char *start = walk->unread.data;
    Span element = {0};
    while (walk->unread.data - start < PIECE_BYTES) {
        if (json_text_take_element(&walk->unread, &element))
            continue;
        if (!span_is(walk->unread, "]") || element.data != walk->unread.data)
            reader_fail(walk->reader, DAMAGED, "a value is expected");
        break;
    }
    json_walk_clear(walk);
    walk->next = 0;
    /* json-c allows the comma that may now stand before the closing bracket. */
    walk->piece = decode_between(walk->reader, "[", span_between(start, walk->unread.data), "]");
}

bool json_walk_next(JsonWalk *walk, json_object **element)
{
    if (walk->next == json_length(walk->piece) && walk->unread.length > 0)
        decode_piece(walk);
    if (walk->next == json_length(walk->piece) || reader_failed(walk->reader))
        return false;
    *element = json_object_array_get_idx(walk->piece, walk->next++);
    return true;
}

json_object *json_member(const json_object *object, const char *key)
{
    return json_object_object_get(object, key);
}

size_t json_length(const json_object *list)
{
    return json_object_is_type(list, json_type_array) ? json_object_array_length(list) : 0;
}

Span json_string(json_object *value)
{
    if (!json_object_is_type(value, json_type_string))
        return SPAN("");
    return (Span){json_object_get_string(value), (size_t)json_object_get_string_len(value)};
}

double json_number(const json_object *value)
{
    const bool is_whole = json_object_is_type(value, json_type_int);
    if (!is_whole && !json_object_is_type(value, json_type_double))
        return NAN;
    const double number = json_object_get_double(value);
    /* json-c clamps whole numbers to 64 bits, and does not say so. */
    return fabs(number) < (is_whole ? 0x1p63 : 1e100) ? number : (double)NAN;
}

bool json_index(const json_object *value, uint64_t *index)
{
    const double number = json_number(value);
    if (!(number >= 0 && number < 0x1p63 && number == trunc(number)))
        return false;
    *index = json_object_get_uint64(value);
    return true;
}
