/* A Firefox Profiler file as columns of numbers, whatever its form and version.
 *
 * The raw form, which Firefox itself writes, has tables of rows under a schema, a text for each
 * frame, and child processes nested in their parent. The processed form has tables of columns, and
 * over its versions has moved one table after another from each thread to `shared`. */
#pragma once

#include "parsers/json/json_numbers.h"

typedef enum {
    SAMPLE_STACK,
    SAMPLE_TIME, /* in ms, as is the next */
    SAMPLE_TIME_DELTA,
    SAMPLE_WEIGHT,
    SAMPLE_CPU_DELTA,
    STACK_FRAME,
    STACK_PREFIX,
    STACK_PREFIX_OFFSET,
    FRAME_LOCATION, /* only in the raw form */
    FRAME_FUNCTION,
    FRAME_ADDRESS, /* from the start of its library */
    FRAME_LIBRARY,
    FRAME_LINE,
    FRAME_INLINE_DEPTH,
    FUNCTION_NAME,
    FUNCTION_RESOURCE,
    FUNCTION_FILE,
    FUNCTION_SOURCE,
    RESOURCE_LIBRARY,
    RESOURCE_NAME,
    SOURCE_FILE,
    FIREFOX_COLUMN_COUNT,
} FirefoxColumn;

/* The texts of these three types are never NULL, and live as long as the document. */

typedef struct {
    const char *name;
    const char *path;
    const char *code_id; /* on Linux, the build id in hexadecimal */
    double start;        /* these three say where it was mapped, in the raw form */
    double end;
    double offset;
} FirefoxLibrary;

/* Each member is NULL if the file lacks it. */
typedef struct {
    NumberList *columns[FIREFOX_COLUMN_COUNT];
    GPtrArray *strings; /* const char * */
    GArray *libraries;  /* FirefoxLibrary */
} FirefoxTables;

/* The file as a whole, or a child process of the raw form. */
typedef struct {
    FirefoxTables shared;
    double interval; /* in ms, as is the next */
    double start_time;
    const char *time_unit; /* of the samples; empty for ms */
    const char *cpu_unit;
    const char *system;
} FirefoxProcess;

typedef struct {
    FirefoxTables own;
    const FirefoxProcess *process;
    const char *name;
    const char *process_name;
    const char *weight_type; /* `samples`, `tracing-ms`, `bytes` or empty */
    int64_t id;
} FirefoxThread;

typedef struct {
    GPtrArray *processes; /* FirefoxProcess */
    GPtrArray *threads;   /* FirefoxThread */
    GStringChunk *texts;
    size_t held; /* see json_collect_number() */
} FirefoxDocument;

FirefoxDocument *firefox_document_read(Json *json);
void firefox_document_free(FirefoxDocument *document);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FirefoxDocument, firefox_document_free)

/* The thread's own tables, completed by those that it shares. The result borrows them. */
FirefoxTables firefox_thread_tables(const FirefoxThread *thread);
