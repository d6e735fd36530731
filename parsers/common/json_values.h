/* Decodes the parts of a JSON input with json-c. What is wrong with one fails the reader. */
#pragma once

#include "parsers/common/json_text.h"
#include "parsers/common/reader.h"

#include <json.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_object, json_object_put)

/* The text of the input's outermost value. False after a failure. */
bool json_read_document(Reader *reader, Span *document);

/* NULL for empty text, for null, and after a failure. */
json_object *json_decode(Reader *reader, Span text);

/* For an object whose members may be absent, so that damage does not pass for that. */
void json_check_members(Reader *reader, Span object);

/* A walk along a list of any length, in little memory:
 *
 *     g_auto(JsonWalk) walk = json_walk(reader, list);
 *     for (json_object *element; json_walk_next(&walk, &element);)
 */
typedef struct {
    Reader *reader;
    Span unread;
    json_object *piece;
    size_t next;
} JsonWalk;

/* Empty text is an empty list. */
JsonWalk json_walk(Reader *reader, Span list);
void json_walk_clear(JsonWalk *walk);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(JsonWalk, json_walk_clear)

/* Lends the next element until the next call. False at the end, and once the reader has failed. */
bool json_walk_next(JsonWalk *walk, json_object **element);

/* These take NULL, and values of the wrong type. */

json_object *json_member(const json_object *object, const char *key);
size_t json_length(const json_object *list);

/* Empty if `value` is not a string. */
Span json_string(json_object *value);

/* NAN if `value` is not a number, or is so large that sums of it might not be finite. */
double json_number(const json_object *value);

/* False if `value` is not a whole number from 0 up. */
bool json_index(const json_object *value, uint64_t *index);
