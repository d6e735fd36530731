/* What a perf.data says of itself: its events, its machine, and where its records are. The format
 * is in perf.data-file-format.txt and perf_event.h of the kernel's tree. */
#pragma once

#include "parsers/common/cursor.h"
#include "symbolize/identity.h"

#include <linux/perf_event.h>

/* The types that perf adds to the kernel's PERF_RECORD_*. */
enum {
    RECORD_FIRST_OF_PERF = 64,
    RECORD_ATTRIBUTES = 64,
    RECORD_TRACING_DATA = 66,
    RECORD_BUILD_ID = 67,
    RECORD_FINISHED_ROUND = 68,
    RECORD_AUXTRACE_INFO = 70,
    RECORD_AUXTRACE = 71,
    RECORD_EVENT_UPDATE = 78,
    RECORD_FEATURE = 80,
    RECORD_COMPRESSED = 81,
    RECORD_COMPRESSED_ALIGNED = 83,
};

typedef struct {
    char *name;
    size_t number;
    struct perf_event_attr attributes;
    size_t words_before_period; /* in a sample */
} Event;

/* False where a frequency was asked for and the periods were left out. */
static inline bool event_has_periods(const Event *event)
{
    return (event->attributes.sample_type & PERF_SAMPLE_PERIOD) || !event->attributes.freq;
}

typedef struct {
    uint32_t type;
    uint16_t misc;
    Span body; /* after the header */
    /* The rest is set only for the kernel's records. */
    const Event *event; /* NULL if its id is of none */
    uint64_t time;      /* in nanoseconds, or 0 */
} Record;

typedef enum {
    EXTENT_WHOLE,
    EXTENT_CUT_HEADER,
    EXTENT_UNFINISHED,   /* `perf record` never went back to fill in the header */
    EXTENT_CUT_SAMPLES,  /* in a file of known size, which perf refuses or misreads */
    EXTENT_CUT_FEATURES, /* after the samples, among event names and build ids */
    EXTENT_CUT_PIPE,     /* inside a record, and those before it can be read */
} Extent;

typedef struct {
    Extent extent;
    bool is_piped;  /* as `perf record -o -` writes it */
    bool is_folder; /* its samples are in other files beside it */
    /* What it has that only perf reads, to follow "it has"; else NULL. */
    const char *needs_perf;
    Span records;
    Span tracing_data;       /* which describes the fields of tracepoints; may be empty */
    GPtrArray *events;       /* Event */
    GHashTable *event_of_id; /* uint64_t to Event */
    GHashTable *build_ids;   /* path to BuildId, which is not known if the path had several */
    char *machine;           /* as `uname -m` and `uname -r` print them; or NULL */
    char *kernel_release;
    GString *header_lines; /* as `perf script --header` prints them, but for the command line */
    GStrv arguments;       /* of perf itself, from its path on; may be empty */
} Recording;

bool perf_data_has_magic(Span file);

/* Borrows `file`, which has the magic. */
Recording *recording_open(Span file);
void recording_free(Recording *recording);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Recording, recording_free)

/* Takes a record, with any data that follows it. False, with `bytes` unchanged, unless it is whole.
 */
static inline bool take_record(Span *bytes, Record *record)
{
    struct perf_event_header header;
    if (bytes->length < sizeof header)
        return false;
    memcpy(&header, bytes->data, sizeof header);
    Cursor cursor = cursor_on(span_after(*bytes, sizeof header));
    *record = (Record){header.type, header.misc, take_bytes(&cursor, header.size - sizeof header),
                       NULL, 0};
    if (header.type == RECORD_TRACING_DATA)
        take_bytes(&cursor, take_u32(&(Cursor){.rest = record->body}));
    else if (header.type == RECORD_AUXTRACE)
        take_bytes(&cursor, word_at(record->body, 0));
    if (!cursor.has_failed)
        *bytes = cursor.rest;
    return !cursor.has_failed;
}
