/* Builds recordings byte by byte, in this machine's byte order. */
#pragma once

#include "parsers/perf/data/recording.h"
#include "tests/support.h"

#include <sys/mman.h>

#define WORDS(...)                                                                                 \
    (const uint64_t[]){__VA_ARGS__}, sizeof((uint64_t[]){__VA_ARGS__}) / sizeof(uint64_t)
#define USER PERF_CONTEXT_USER
#define KERNEL PERF_CONTEXT_KERNEL

enum {
    USUAL_FIELDS = PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_PERIOD |
                   PERF_SAMPLE_CALLCHAIN,
    FIRST_ID = 70,
};

typedef struct {
    struct perf_event_attr events[3];
    const char *names[3];
    size_t event_count;
    GString *features[32]; /* by number; NULL for those left out */
    GString *records;
    /* What the next record says. Its time then goes on by a millisecond. */
    size_t event;
    uint32_t pid;
    uint32_t tid;
    uint64_t time;
} Builder;

static inline void put(GString *bytes, uint64_t number, size_t size)
{
    const uint32_t half = (uint32_t)number;
    g_string_append_len(bytes, size == 4 ? (const char *)&half : (const char *)&number,
                        (gssize)size);
}

static inline void put_words(GString *bytes, const uint64_t *words, size_t count)
{
    g_string_append_len(bytes, (const char *)words, (gssize)(count * sizeof *words));
}

/* With NULs up to a multiple of 8 bytes. */
static inline void put_text(GString *bytes, const char *text)
{
    g_string_append(bytes, text);
    g_string_append_len(bytes, "\0\0\0\0\0\0\0\0", (gssize)(8 - strlen(text) % 8));
}

static inline void put_string(GString *bytes, const char *text)
{
    put(bytes, strlen(text) / 8 * 8 + 8, 4);
    put_text(bytes, text);
}

static inline void put_record(GString *bytes, uint32_t type, uint16_t misc, Span body)
{
    const struct perf_event_header header = {type, misc, (uint16_t)(sizeof header + body.length)};
    span_append(g_string_append_len(bytes, (const char *)&header, sizeof header), body);
}

static inline GString *feature(Builder *builder, size_t number)
{
    GString **bytes = &builder->features[number];
    return *bytes = *bytes ? *bytes : g_string_new(NULL);
}

static inline void add_event(Builder *builder, const char *name, uint64_t fields)
{
    builder->names[builder->event_count] = name;
    builder->events[builder->event_count++] = (struct perf_event_attr){
        .type = PERF_TYPE_SOFTWARE,
        .size = sizeof(struct perf_event_attr),
        .sample_type = fields,
        .sample_id_all = 1,
    };
}

/* With one event, `cpu-clock`, of these fields. */
static inline Builder builder_new(uint64_t fields)
{
    Builder builder = {.records = g_string_new(NULL), .pid = 7, .tid = 7, .time = 5000000000};
    add_event(&builder, "cpu-clock", fields);
    put_string(feature(&builder, 4), "0.0.1");
    put_string(feature(&builder, 6), "x86_64");
    return builder;
}

static inline void builder_clear(Builder *builder)
{
    g_string_free(builder->records, true);
    for (size_t i = 0; i < G_N_ELEMENTS(builder->features); i++) {
        if (builder->features[i])
            g_string_free(builder->features[i], true);
    }
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Builder, builder_clear)

/* Those of `wanted` that the event has, in the order given. */
static inline void put_fields(Builder *builder, GString *body, uint64_t address, uint64_t period,
                              const uint64_t *wanted, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const uint64_t field = wanted[i] & builder->events[builder->event].sample_type;
        if (field == PERF_SAMPLE_TID) {
            put(body, builder->pid, 4);
            put(body, builder->tid, 4);
        } else if (field & (PERF_SAMPLE_ID | PERF_SAMPLE_IDENTIFIER)) {
            put(body, FIRST_ID + builder->event, 8);
        } else if (field) {
            put(body,
                field == PERF_SAMPLE_IP     ? address
                : field == PERF_SAMPLE_TIME ? builder->time
                                            : period,
                8);
        }
    }
    builder->time += 1000000;
}

/* Frees `body`. */
static inline void add_record(Builder *builder, uint32_t type, uint16_t misc, GString *body)
{
    put_fields(builder, body, 0, 0,
               WORDS(PERF_SAMPLE_TID, PERF_SAMPLE_TIME, PERF_SAMPLE_ID, PERF_SAMPLE_CPU,
                     PERF_SAMPLE_IDENTIFIER));
    put_record(builder->records, type, misc, span_of_string(body));
    g_string_free(body, true);
}

static inline GString *body_of(const uint64_t *words, size_t count)
{
    GString *body = g_string_new(NULL);
    put_words(body, words, count);
    return body;
}

static inline GString *body_with_thread(const Builder *builder)
{
    GString *body = g_string_new(NULL);
    put(body, builder->pid, 4);
    put(body, builder->tid, 4);
    return body;
}

/* `chain` starts with a marker. */
static inline void add_sample(Builder *builder, uint64_t period, const uint64_t *chain,
                              size_t count)
{
    g_autoptr(GString) body = g_string_new(NULL);
    put_fields(builder, body, chain[1], period,
               WORDS(PERF_SAMPLE_IDENTIFIER, PERF_SAMPLE_IP, PERF_SAMPLE_TID, PERF_SAMPLE_TIME,
                     PERF_SAMPLE_ADDR, PERF_SAMPLE_ID, PERF_SAMPLE_CPU, PERF_SAMPLE_PERIOD));
    if (builder->events[builder->event].sample_type & PERF_SAMPLE_CALLCHAIN) {
        put(body, count, 8);
        put_words(body, chain, count);
    }
    put_record(builder->records, PERF_RECORD_SAMPLE,
               chain[0] == KERNEL ? PERF_RECORD_MISC_KERNEL : PERF_RECORD_MISC_USER,
               span_of_string(body));
}

static inline void add_name(Builder *builder, const char *name)
{
    GString *body = body_with_thread(builder);
    put_text(body, name);
    add_record(builder, PERF_RECORD_COMM, 0, body);
}

/* `misc` has the mode. */
static inline void add_mapping_as(Builder *builder, uint16_t misc, uint64_t start, uint64_t size,
                                  uint64_t offset, const char *path)
{
    GString *body = body_with_thread(builder);
    put_words(body, WORDS(start, size, offset, 0, 0, 0));
    put(body, PROT_READ | PROT_EXEC, 4);
    put(body, MAP_PRIVATE, 4);
    put_text(body, path);
    add_record(builder, PERF_RECORD_MMAP2, misc, body);
}

/* Of 0x1000 bytes. An address in the upper half is the kernel's. */
static inline void add_mapping(Builder *builder, uint64_t start, const char *path)
{
    const bool is_kernel = start >> 63;
    add_mapping_as(builder, is_kernel ? PERF_RECORD_MISC_KERNEL : PERF_RECORD_MISC_USER, start,
                   0x1000, is_kernel ? start : 0, path);
}

/* A fork or an exit, of which the builder's thread is the parent. */
static inline void add_task(Builder *builder, uint32_t type, uint32_t pid, uint32_t tid)
{
    GString *body = g_string_new(NULL);
    put(body, pid, 4);
    put(body, builder->pid, 4);
    put(body, tid, 4);
    put(body, builder->tid, 4);
    put(body, builder->time, 8);
    add_record(builder, type, 0, body);
}

/* A BPF program of 0x100 bytes. */
static inline void add_kernel_symbol(Builder *builder, uint64_t start, const char *name)
{
    const uint16_t type_and_flags[] = {PERF_RECORD_KSYMBOL_TYPE_BPF, 0};
    GString *body = body_of(WORDS(start));
    put(body, 0x100, 4);
    g_string_append_len(body, (const char *)type_and_flags, sizeof type_and_flags);
    put_text(body, name);
    add_record(builder, PERF_RECORD_KSYMBOL, PERF_RECORD_MISC_KERNEL, body);
}

static inline void end_round(Builder *builder)
{
    put_record(builder->records, RECORD_FINISHED_ROUND, 0, SPAN(""));
}

static inline void describe_events(Builder *builder)
{
    GString *names = g_string_truncate(feature(builder, 12), 0);
    put(names, builder->event_count, 4);
    put(names, sizeof *builder->events, 4);
    for (size_t i = 0; i < builder->event_count; i++) {
        g_string_append_len(names, (const char *)&builder->events[i], sizeof *builder->events);
        put(names, 1, 4);
        put_string(names, builder->names[i]);
        put(names, FIRST_ID + i, 8);
    }
}

static const uint64_t PERF_MAGIC = 0x32454C4946524550;

static inline GString *file_form(Builder *builder)
{
    enum { HEADER_BYTES = 104, ENTRY_BYTES = sizeof(struct perf_event_attr) + 16 };
    describe_events(builder);
    uint64_t bits = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(builder->features); i++)
        bits |= (uint64_t)(builder->features[i] != NULL) << i;
    const size_t count = builder->event_count;
    const size_t events = HEADER_BYTES + 8 * count;
    GString *file =
        body_of(WORDS(PERF_MAGIC, HEADER_BYTES, ENTRY_BYTES, events, count * ENTRY_BYTES,
                      events + count * ENTRY_BYTES, builder->records->len, 0, 0, bits, 0, 0, 0));
    for (size_t i = 0; i < count; i++)
        put(file, FIRST_ID + i, 8);
    for (size_t i = 0; i < count; i++) {
        g_string_append_len(file, (const char *)&builder->events[i], sizeof *builder->events);
        put_words(file, WORDS(HEADER_BYTES + 8 * i, 8));
    }
    span_append(file, span_of_string(builder->records));

    g_autoptr(GString) contents = g_string_new(NULL);
    const size_t start = file->len + 16 * (size_t)__builtin_popcountll(bits);
    for (size_t i = 0; i < G_N_ELEMENTS(builder->features); i++) {
        if (builder->features[i]) {
            put_words(file, WORDS(start + contents->len, builder->features[i]->len));
            span_append(contents, span_of_string(builder->features[i]));
        }
    }
    return span_append(file, span_of_string(contents));
}

static inline GString *pipe_form(Builder *builder)
{
    describe_events(builder);
    GString *file = body_of(WORDS(PERF_MAGIC, 16));
    for (size_t i = 0; i < builder->event_count; i++) {
        g_autoptr(GString) body =
            g_string_new_len((const char *)&builder->events[i], sizeof *builder->events);
        put(body, FIRST_ID + i, 8);
        put_record(file, RECORD_ATTRIBUTES, 0, span_of_string(body));
    }
    for (size_t i = 0; i < G_N_ELEMENTS(builder->features); i++) {
        g_autoptr(GString) body = body_of(WORDS(i));
        if (builder->features[i])
            put_record(file, RECORD_FEATURE, 0,
                       span_of_string(span_append(body, span_of_string(builder->features[i]))));
    }
    /* Its 8 bytes of data follow it, outside its size. */
    const uint32_t tracing_size[] = {8, 0};
    put_record(file, RECORD_TRACING_DATA, 0,
               (Span){(const char *)tracing_size, sizeof tracing_size});
    put_text(file, "tracing");
    return span_append(file, span_of_string(builder->records));
}
