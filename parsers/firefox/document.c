#include "parsers/firefox/document.h"

#include "parsers/json/json_kind.h"

static const struct {
    const char *table;
    const char *key;
} COLUMN_KEYS[FIREFOX_COLUMN_COUNT] = {
    [SAMPLE_STACK] = {"samples", "stack"},
    [SAMPLE_TIME] = {"samples", "time"},
    [SAMPLE_TIME_DELTA] = {"samples", "timeDeltas"},
    [SAMPLE_WEIGHT] = {"samples", "weight"},
    [SAMPLE_CPU_DELTA] = {"samples", "threadCPUDelta"},
    [STACK_FRAME] = {"stackTable", "frame"},
    [STACK_PREFIX] = {"stackTable", "prefix"},
    [STACK_PREFIX_OFFSET] = {"stackTable", "prefixOffset"},
    [FRAME_LOCATION] = {"frameTable", "location"},
    [FRAME_FUNCTION] = {"frameTable", "func"},
    [FRAME_ADDRESS] = {"frameTable", "address"},
    [FRAME_LIBRARY] = {"frameTable", "lib"},
    [FRAME_LINE] = {"frameTable", "line"},
    [FRAME_INLINE_DEPTH] = {"frameTable", "inlineDepth"},
    [FUNCTION_NAME] = {"funcTable", "name"},
    [FUNCTION_RESOURCE] = {"funcTable", "resource"},
    [FUNCTION_FILE] = {"funcTable", "fileName"},
    [FUNCTION_SOURCE] = {"funcTable", "source"},
    [RESOURCE_LIBRARY] = {"resourceTable", "lib"},
    [RESOURCE_NAME] = {"resourceTable", "name"},
    [SOURCE_FILE] = {"sources", "filename"},
};

/* No table of the raw form has had more than 9 cells in a row. */
enum { MAX_ROW_CELLS = 12, MAX_THREADS = 1000000 };

static const char *keep_text(FirefoxDocument *document, const Json *json)
{
    const Span text = json->value->text;
    return text.length > 0
               ? g_string_chunk_insert_len(document->texts, text.data, (gssize)text.length)
               : "";
}

/* FIREFOX_COLUMN_COUNT unless the current member is a column of `table` that we use. */
static FirefoxColumn column_named(const Json *json, const char *table)
{
    FirefoxColumn column = 0;
    while (column < FIREFOX_COLUMN_COUNT && !(g_str_equal(COLUMN_KEYS[column].table, table) &&
                                              json_key_is(json, COLUMN_KEYS[column].key)))
        column++;
    return column;
}

static NumberList *new_column(FirefoxTables *tables, FirefoxColumn column)
{
    g_clear_pointer(&tables->columns[column], g_array_unref);
    return tables->columns[column] = number_list_new();
}

/* A row leaves out the nulls at its end. */
static void read_rows(FirefoxDocument *document, Json *json, NumberList **cells)
{
    const double missing = NAN;
    guint row = 0;
    for (JsonLevel rows = json_elements(json); json_next(json, rows); row++) {
        size_t place = 0;
        for (JsonLevel values = json_elements(json); json_next(json, values); place++) {
            if (place >= MAX_ROW_CELLS)
                continue;
            cells[place] = cells[place] ? cells[place] : number_list_new();
            for (; cells[place]->len < row; document->held++)
                g_array_append_val(cells[place], missing);
            json_collect_number(json, cells[place], &document->held);
        }
    }
}

static void read_table(FirefoxDocument *document, Json *json, const char *table,
                       FirefoxTables *tables, const char **weight_type)
{
    NumberList *cells[MAX_ROW_CELLS] = {0};
    uint64_t places[FIREFOX_COLUMN_COUNT + 1];
    memset(places, 0xFF, sizeof places);
    for (JsonLevel members = json_members(json); json_next(json, members);) {
        const FirefoxColumn column = column_named(json, table);
        if (column < FIREFOX_COLUMN_COUNT) {
            json_collect_numbers(json, new_column(tables, column), &document->held);
        } else if (json_key_is(json, "weightType") && weight_type) {
            *weight_type = keep_text(document, json);
        } else if (json_key_is(json, "data")) {
            read_rows(document, json, cells);
        } else if (json_key_is(json, "schema")) {
            for (JsonLevel schema = json_members(json); json_next(json, schema);)
                json_index(json, &places[column_named(json, table)]);
        }
    }
    for (FirefoxColumn column = 0; column < FIREFOX_COLUMN_COUNT; column++) {
        if (places[column] < MAX_ROW_CELLS && !tables->columns[column])
            tables->columns[column] = g_steal_pointer(&cells[places[column]]);
    }
    for (size_t place = 0; place < MAX_ROW_CELLS; place++)
        g_clear_pointer(&cells[place], g_array_unref);
}

static FirefoxLibrary read_library(FirefoxDocument *document, Json *json)
{
    FirefoxLibrary library = {"", "", .code_id = ""};
    for (JsonLevel members = json_members(json); json_next(json, members);) {
        if (json_key_is(json, "name"))
            library.name = keep_text(document, json);
        else if (json_key_is(json, "path"))
            library.path = keep_text(document, json);
        else if (json_key_is(json, "codeId"))
            library.code_id = keep_text(document, json);
        else if (json_key_is(json, "start"))
            library.start = json_number(json);
        else if (json_key_is(json, "end"))
            library.end = json_number(json);
        else if (json_key_is(json, "offset"))
            library.offset = json_number(json);
    }
    return library;
}

/* A member of a thread or of `shared`. */
static void read_tables_member(FirefoxDocument *document, Json *json, FirefoxTables *tables,
                               const char **weight_type)
{
    const bool is_list = json_is(json, JSON_LIST);
    if (is_list && !tables->strings &&
        (json_key_is(json, "stringArray") || json_key_is(json, "stringTable"))) {
        tables->strings = g_ptr_array_new();
        for (JsonLevel strings = json_elements(json); json_next(json, strings);)
            g_ptr_array_add(tables->strings, (char *)keep_text(document, json));
    } else if (is_list && !tables->libraries && json_key_is(json, "libs")) {
        tables->libraries = g_array_new(false, false, sizeof(FirefoxLibrary));
        for (JsonLevel libraries = json_elements(json); json_next(json, libraries);) {
            const FirefoxLibrary library = read_library(document, json);
            g_array_append_val(tables->libraries, library);
        }
    } else {
        FirefoxColumn column = 0;
        while (column < FIREFOX_COLUMN_COUNT && !json_key_is(json, COLUMN_KEYS[column].table))
            column++;
        if (column < FIREFOX_COLUMN_COUNT)
            read_table(document, json, COLUMN_KEYS[column].table, tables, weight_type);
    }
}

static void read_thread(FirefoxDocument *document, Json *json, const FirefoxProcess *process)
{
    FirefoxThread *thread = g_new(FirefoxThread, 1);
    *thread = (FirefoxThread){.process = process, "", "", "", document->threads->len};
    g_ptr_array_add(document->threads, thread);
    for (JsonLevel members = json_members(json); json_next(json, members);) {
        if (json_key_is(json, "name"))
            thread->name = keep_text(document, json);
        else if (json_key_is(json, "processName"))
            thread->process_name = keep_text(document, json);
        else if (json_key_is(json, "tid") && fabs(json_number(json)) < 0x1p53)
            thread->id = (int64_t)json_number(json);
        else
            read_tables_member(document, json, &thread->own, &thread->weight_type);
    }
}

static void read_meta_member(FirefoxDocument *document, Json *json, FirefoxProcess *process)
{
    if (json_key_is(json, "interval")) {
        process->interval = fmax(json_number(json), 0);
    } else if (json_key_is(json, "startTime")) {
        process->start_time = fmax(json_number(json), 0);
    } else if (json_key_is(json, "oscpu")) {
        process->system = keep_text(document, json);
    } else if (json_key_is(json, "sampleUnits")) {
        for (JsonLevel units = json_members(json); json_next(json, units);) {
            if (json_key_is(json, "threadCPUDelta"))
                process->cpu_unit = keep_text(document, json);
            else if (json_key_is(json, "time"))
                process->time_unit = keep_text(document, json);
        }
    }
}

static void read_process_member(FirefoxDocument *document, Json *json, FirefoxProcess *process)
{
    if (json_key_is(json, "meta")) {
        for (JsonLevel members = json_members(json); json_next(json, members);)
            read_meta_member(document, json, process);
    } else if (json_key_is(json, "shared")) {
        for (JsonLevel members = json_members(json); json_next(json, members);)
            read_tables_member(document, json, &process->shared, NULL);
    } else if (json_key_is(json, "libs")) {
        read_tables_member(document, json, &process->shared, NULL);
    } else if (json_key_is(json, "threads")) {
        for (JsonLevel threads = json_elements(json); json_next(json, threads);) {
            read_thread(document, json, process);
            if (document->threads->len > MAX_THREADS)
                reader_fail(json->reader, "there are more threads than the limit of a million");
        }
    }
}

static void clear_tables(FirefoxTables *tables)
{
    for (FirefoxColumn column = 0; column < FIREFOX_COLUMN_COUNT; column++)
        g_clear_pointer(&tables->columns[column], g_array_unref);
    g_clear_pointer(&tables->strings, g_ptr_array_unref);
    g_clear_pointer(&tables->libraries, g_array_unref);
}

static void free_process(gpointer process)
{
    clear_tables(&((FirefoxProcess *)process)->shared);
    g_free(process);
}

static void free_thread(gpointer thread)
{
    clear_tables(&((FirefoxThread *)thread)->own);
    g_free(thread);
}

/* An object or a list that is being read. */
typedef struct {
    JsonLevel level;
    FirefoxProcess *process; /* NULL for a list of them */
} OpenProcess;

static OpenProcess open_process(FirefoxDocument *document, Json *json)
{
    FirefoxProcess *process = g_new(FirefoxProcess, 1);
    *process = (FirefoxProcess){.time_unit = "", .cpu_unit = "", .system = ""};
    g_ptr_array_add(document->processes, process);
    if (document->processes->len > MAX_THREADS)
        reader_fail(json->reader, "there are more processes than the limit of a million");
    return (OpenProcess){json_members(json), process};
}

/* Firefox's older developer tools wrap all in a member `profile`. */
FirefoxDocument *firefox_document_read(Json *json)
{
    FirefoxDocument *document = g_new(FirefoxDocument, 1);
    *document = (FirefoxDocument){g_ptr_array_new_with_free_func(free_process),
                                  g_ptr_array_new_with_free_func(free_thread),
                                  .texts = g_string_chunk_new(1 << 16)};
    g_autoptr(GArray) open = g_array_new(false, false, sizeof(OpenProcess));
    OpenProcess inner = open_process(document, json);
    for (g_array_append_val(open, inner); open->len > 0;) {
        const OpenProcess last = g_array_index(open, OpenProcess, open->len - 1);
        if (!json_next(json, last.level)) {
            g_array_set_size(open, open->len - 1);
        } else if (!last.process || json_is_envelope(json)) {
            inner = open_process(document, json);
            g_array_append_val(open, inner);
        } else if (json_key_is(json, "processes")) {
            inner = (OpenProcess){json_elements(json), NULL};
            g_array_append_val(open, inner);
        } else {
            read_process_member(document, json, last.process);
        }
    }
    return document;
}

void firefox_document_free(FirefoxDocument *document)
{
    g_ptr_array_unref(document->threads);
    g_ptr_array_unref(document->processes);
    g_string_chunk_free(document->texts);
    g_free(document);
}

FirefoxTables firefox_thread_tables(const FirefoxThread *thread)
{
    const FirefoxTables *shared = &thread->process->shared;
    FirefoxTables tables = thread->own;
    for (FirefoxColumn column = 0; column < FIREFOX_COLUMN_COUNT; column++)
        tables.columns[column] =
            tables.columns[column] ? tables.columns[column] : shared->columns[column];
    tables.strings = tables.strings ? tables.strings : shared->strings;
    tables.libraries = tables.libraries ? tables.libraries : shared->libraries;
    return tables;
}
