/* Reads JSON of any size through yajl, one value at a time:
 *
 *     for (JsonLevel members = json_members(json); json_next(json, members);) {
 *         if (json_key_is(json, "id"))
 *             id = json_number(json);
 *     }
 *
 * What a loop does not look into is passed over. Damage fails the reader and soon ends every loop,
 * so a parser checks only what the values mean. A member that is null counts as absent, and so
 * does one that is `inf` or `NaN`, which JSON does not allow but many programs write. */
#pragma once

#include "parsers/common/json_parser.h"
#include "parsers/common/reader.h"

typedef struct JsonQueue JsonQueue;

typedef struct {
    const JsonValue *value; /* the current one; it and its texts last until the next is taken */
    Reader *reader;         /* NULL for json_peek() */
    bool may_be_cut;        /* for a format to set: a text that stops early is no failure */
    bool is_cut;            /* it has stopped early */

    const JsonValue *next;
    const JsonValue *end;
    JsonQueue *queue;
} Json;

/* Each of these passes over prose to the first line that json_opens(), and makes the outermost
 * value the current one. Its type is JSON_END if there is none. */

/* Reads the reader's input as it comes, and ahead of the current value. */
Json *json_open(Reader *reader);

/* Borrows `whole`, from reader_whole(). */
Json *json_open_whole(Reader *reader, Span whole);

/* Borrows the head of an input, and complains of nothing. */
Json *json_peek(Span head);

void json_free(Json *json);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Json, json_free)

/* For json_advance(): parses more of the text. False if there is no more. */
bool json_refill(Json *json);

/* Takes the next value or end, at whatever level. */
static inline bool json_advance(Json *json)
{
    if (json->next == json->end && !json_refill(json))
        return false;
    json->value = json->next++;
    return true;
}

/* Takes the next value of a list or an object. False at its end. */
static inline bool json_next(Json *json, JsonLevel level)
{
    while (level > 0 && json_advance(json)) {
        if (json->value->level == level)
            return json->value->type != JSON_END;
    }
    return false;
}

static inline bool json_is(const Json *json, JsonType type)
{
    return json->value->type == type;
}

/* For json_next(). What is not an object has no members. */
static inline JsonLevel json_members(const Json *json)
{
    return json_is(json, JSON_OBJECT) ? json->value->level + 1 : 0;
}

/* For json_next(). What is not a list fails the reader. */
static inline JsonLevel json_elements(Json *json)
{
    if (json_is(json, JSON_LIST))
        return json->value->level + 1;
    reader_fail(json->reader, JSON_DAMAGED("a list is expected"));
    return 0;
}

/* Always inlined, so that the comparison with a literal takes a few instructions. */
__attribute__((always_inline)) static inline bool json_key_is(const Json *json, const char *key)
{
    const Span own = json->value->key;
    return own.length == strlen(key) && memcmp(own.data, key, strlen(key)) == 0;
}

/* Empty if the value is not a string. */
static inline Span json_string(const Json *json)
{
    return json_is(json, JSON_STRING) ? json->value->text : SPAN("");
}

/* Replaces `copy` with the text of a string or a number. */
static inline void json_copy_text(const Json *json, GString *copy)
{
    span_append(copy->len > 0 ? g_string_truncate(copy, 0) : copy, json->value->text);
}

/* Also takes a number in quotes, as some producers write them. NAN for any other value, and for
 * one that parse_number() refuses. */
double json_number(const Json *json);

/* A number that cannot be negative, such as a weight. Any other value fails the reader. */
static inline double json_amount(Json *json)
{
    const double amount = json_number(json);
    if (!(amount >= 0))
        reader_fail(json->reader, JSON_DAMAGED("%.*s is negative or no number"),
                    SPAN_ARGS(json->value->key.length > 0 ? span_head(json->value->key, 40)
                                                          : SPAN("a value")));
    return amount;
}

/* False, with `index` unchanged, if the value is not a whole number from 0 up. */
bool json_index(const Json *json, uint64_t *index);
