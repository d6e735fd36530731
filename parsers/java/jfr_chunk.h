/* One chunk of a Java Flight Recorder file, which stands alone: its own description of every type,
 * pools of constants, and events. The layout is that of OpenJDK's jdk.jfr.internal.consumer.
 *
 * Nothing is decoded ahead. A value is a type and a place, and a field is found by skipping those
 * before it. Failure is sticky: what cannot be read sets `is_damaged` and gives an empty result. */
#pragma once

#include "model/span.h"

#include <stdint.h>

enum { JFR_HEADER_BYTES = 68 };

typedef enum {
    JFR_RECORD,
    JFR_BYTE,
    JFR_INTEGER,
    JFR_FLOAT,
    JFR_DOUBLE,
    JFR_STRING,
} JfrEncoding;

typedef struct JfrType JfrType;

typedef struct {
    const char *name;
    JfrType *type;
    bool is_constant; /* it holds the key of a value in the type's pool */
    bool is_array;
} JfrField;

struct JfrType {
    uint64_t id;
    const char *name;
    JfrEncoding encoding;
    GArray *fields;        /* JfrField */
    GHashTable *constants; /* from a key to where its value starts */
};

typedef struct {
    const JfrType *type; /* NULL for a null, or a field that is not there */
    const char *start;
} JfrValue;

typedef struct {
    Span bytes;
    int64_t start_nanoseconds;
    int64_t duration_nanoseconds;
    int64_t start_ticks;
    int64_t ticks_per_second;
    bool is_damaged;

    GHashTable *types; /* JfrType by id */
    GPtrArray *texts;  /* char *: the names that the types use */
    int64_t steps_left;
} JfrChunk;

/* Takes the chunk at the front of `*file` and reads its types. NULL if no whole chunk is there. */
JfrChunk *jfr_chunk_take(Span *file);
void jfr_chunk_free(JfrChunk *chunk);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(JfrChunk, jfr_chunk_free)

/* Constants may follow the events that use them, so this comes before any field is read. */
void jfr_index_constants(JfrChunk *chunk);

/* The events in the order of the file. `*offset` starts as JFR_HEADER_BYTES. */
bool jfr_next_event(JfrChunk *chunk, size_t *offset, JfrValue *event);

/* A field that is no array, with a constant looked up. */
JfrValue jfr_field(JfrChunk *chunk, JfrValue record, const char *name);

typedef struct {
    const JfrField *field;
    const char *next;
    uint64_t count_left;
} JfrArray;

JfrArray jfr_array(JfrChunk *chunk, JfrValue record, const char *name);
bool jfr_next_element(JfrChunk *chunk, JfrArray *array, JfrValue *element);

/* 0 unless the value is an integer or a boolean. Cast it to the width of the Java type. */
int64_t jfr_integer(JfrChunk *chunk, JfrValue value);

/* Of a string, or of a record that is just a string, such as a symbol; else empty. */
char *jfr_text(JfrChunk *chunk, JfrValue value);

/* Counts work against a limit that is in proportion to the chunk, past which that is damaged. */
void jfr_count_steps(JfrChunk *chunk, uint64_t steps);
