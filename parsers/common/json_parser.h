/* Turns JSON into flat lists of values through yajl, a chunk of text at a time. It touches nothing
 * but its input, so it may run on a thread of its own. Formats use json_reader.h. */
#pragma once

#include "parsers/common/stream.h"

#define JSON_DAMAGED(what) "the JSON is damaged (" what "); get the file again"
/* Sound JSON, which is not what its producer writes. */
#define PROFILE_DAMAGED(what) "the profile " what "; get the file again"

typedef enum {
    JSON_END, /* of a list or an object, or of all that could be read */
    JSON_LITERAL,
    JSON_NUMBER,
    JSON_STRING,
    JSON_LIST,
    JSON_OBJECT,
} JsonType;

/* How many lists and objects are around a value. */
typedef uint32_t JsonLevel;

typedef struct {
    Span key;  /* empty for an element of a list */
    Span text; /* of a number or a string; else empty */
    JsonType type;
    JsonLevel level;
} JsonValue;

/* Starts zeroed, and may be filled again and again. */
typedef struct {
    JsonValue *values;
    size_t count;       /* 0 from the end of the input on */
    bool is_cut;        /* the input has ended inside a value */
    const char *damage; /* to be told now, or NULL; it lasts as long as the parser */
    size_t line;        /* of the damage or the cut */

    char *text;           /* which the values point into */
    size_t capacity;      /* of `text` and of `values` */
    GStringChunk *copies; /* of texts that yajl lends from its own buffers */
} JsonChunk;

void json_chunk_clear(JsonChunk *chunk);

/* Whether `text` starts with an object that has a key, or with a list of them. */
bool json_opens(Span text);

typedef struct JsonParser JsonParser;

/* Borrows `stream` or, if that is NULL, `text`. Passes over prose to the first line that opens. */
JsonParser *json_parser_new(Stream *stream, Span text);
void json_parser_free(JsonParser *parser);

/* Replaces the contents of `chunk`. The chunk before must not have been cleared. */
void json_parser_fill(JsonParser *parser, JsonChunk *chunk);
