#include "parsers/perf/data/recording.h"

/* "PERFILE2", as a number in the byte order of the recorded machine. */
static const uint64_t MAGIC = 0x32454C4946524550;

enum { PIPE_HEADER_BYTES = 16, FEATURE_WORDS = 4, MAX_EVENTS = 10000 };

enum {
    FEATURE_TRACING_DATA = 1,
    FEATURE_BUILD_IDS = 2,
    FEATURE_KERNEL_RELEASE = 4,
    FEATURE_PERF_VERSION = 5,
    FEATURE_MACHINE = 6,
    FEATURE_CPU_COUNTS = 7,
    FEATURE_CPU_NAME = 8,
    FEATURE_COMMAND_LINE = 11,
    FEATURE_EVENT_NAMES = 12,
    FEATURE_AUXTRACE = 18,
    FEATURE_FOLDER = 24,
    FEATURE_COMPRESSION = 27,
};

bool perf_data_has_magic(Span file)
{
    return word_at(file, 0) == MAGIC || word_at(file, 0) == GUINT64_SWAP_LE_BE(MAGIC);
}

/* Events. */

/* For a file that lost its names, or never had them. */
static char *default_name(const struct perf_event_attr *attributes)
{
    static const char *const hardware[] = {
        "cycles", "instructions", "cache-references", "cache-misses", "branches", "branch-misses",
    };
    static const char *const software[] = {
        "cpu-clock",      "task-clock",   "page-faults",  "context-switches",
        "cpu-migrations", "minor-faults", "major-faults",
    };
    /* On a hybrid CPU the upper half says which kind of core counts. */
    const uint32_t config = (uint32_t)attributes->config;
    if (attributes->type == PERF_TYPE_HARDWARE && config < G_N_ELEMENTS(hardware))
        return g_strdup(hardware[config]);
    if (attributes->type == PERF_TYPE_SOFTWARE && config < G_N_ELEMENTS(software))
        return g_strdup(software[config]);
    return g_strdup_printf("event-%u-%#llx", attributes->type, attributes->config);
}

static const char *unsupported_attribute(const struct perf_event_attr *attributes, Span bytes)
{
    /* Older kernel headers lack these. */
    enum { KNOWN_SAMPLE_BITS = 25, FLAGS_WORD = 5, DEFERS_CALLCHAIN_BIT = 38 };
    const uint64_t fields = attributes->sample_type;
    if (fields >> KNOWN_SAMPLE_BITS)
        return "samples with unknown fields";
    if (fields & PERF_SAMPLE_READ)
        return "counters read in groups";
    if ((fields & PERF_SAMPLE_BRANCH_STACK) &&
        ((attributes->branch_sample_type & PERF_SAMPLE_BRANCH_CALL_STACK) ||
         (fields & PERF_SAMPLE_REGS_USER)))
        return "stacks in branch records";
    return word_at(bytes, FLAGS_WORD) >> DEFERS_CALLCHAIN_BIT & 1 ? "deferred call chains" : NULL;
}

static void leave_to_perf(Recording *recording, const char *reason)
{
    recording->needs_perf = recording->needs_perf ? recording->needs_perf : reason;
}

static void add_event(Recording *recording, Span attributes, Span ids)
{
    if (recording->events->len == MAX_EVENTS) {
        leave_to_perf(recording, "more than 10,000 events");
        return;
    }
    Event *event = g_new0(Event, 1);
    memcpy(&event->attributes, attributes.data, MIN(attributes.length, sizeof event->attributes));
    event->name = default_name(&event->attributes);
    const uint64_t before_period = PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID |
                                   PERF_SAMPLE_TIME | PERF_SAMPLE_ADDR | PERF_SAMPLE_ID |
                                   PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU;
    event->words_before_period =
        (size_t)__builtin_popcountll(event->attributes.sample_type & before_period);
    event->number = recording->events->len;
    g_ptr_array_add(recording->events, event);
    leave_to_perf(recording, unsupported_attribute(&event->attributes, attributes));
    for (size_t at = 0; at + sizeof(uint64_t) <= ids.length; at += sizeof(uint64_t))
        g_hash_table_insert(recording->event_of_id, g_memdup2(ids.data + at, sizeof(uint64_t)),
                            event);
}

static void name_event(Recording *recording, Event *event, Span name)
{
    if (!event || name.length == 0)
        return;
    g_free(event->name);
    event->name = span_copy(name);
    if (span_starts_with(name, "offcpu-time"))
        leave_to_perf(recording, "off-CPU samples");
}

/* Features. */

static Span take_string(Cursor *cursor)
{
    return span_before_nul(take_bytes(cursor, take_u32(cursor)));
}

static void read_event_names(Recording *recording, Cursor cursor)
{
    const uint32_t count = take_u32(&cursor);
    const uint32_t attribute_bytes = take_u32(&cursor);
    for (guint i = 0; i < MIN(count, recording->events->len); i++) {
        take_bytes(&cursor, attribute_bytes);
        const uint32_t id_count = take_u32(&cursor);
        name_event(recording, recording->events->pdata[i], take_string(&cursor));
        take_words(&cursor, id_count);
    }
}

static void read_build_id(Recording *recording, const Record *record)
{
    enum { STATES_LENGTH = 1 << 15, FIELD_BYTES = 24 };
    Cursor cursor = cursor_on(record->body);
    /* `perf inject -b` gives some of the host's files the mode of a guest's. */
    const bool is_host = take_u32(&cursor) == UINT32_MAX;
    const Span field = take_bytes(&cursor, FIELD_BYTES);
    if (cursor.has_failed)
        return;
    const unsigned mode = record->misc & PERF_RECORD_MISC_CPUMODE_MASK;
    if (!is_host && (mode == PERF_RECORD_MISC_GUEST_KERNEL || mode == PERF_RECORD_MISC_GUEST_USER))
        leave_to_perf(recording, "samples of a virtual machine");
    const size_t length =
        record->misc & STATES_LENGTH ? (uint8_t)field.data[BUILD_ID_BYTES] : BUILD_ID_BYTES;
    BuildId id = build_id_of(span_head(field, length));
    char *path = span_copy(span_before_nul(cursor.rest));
    const BuildId *earlier = g_hash_table_lookup(recording->build_ids, path);
    if (earlier && !build_ids_equal(earlier, &id))
        id = (BuildId){0};
    g_hash_table_insert(recording->build_ids, path, g_memdup2(&id, sizeof id));
}

static void keep_string(Recording *recording, const char *key, Cursor cursor, char **kept)
{
    const Span value = take_string(&cursor);
    g_string_append_printf(recording->header_lines, "# %s : ", key);
    const size_t start = recording->header_lines->len;
    g_strdelimit(span_append(recording->header_lines, value)->str + start, "\n", ' ');
    g_string_append_c(recording->header_lines, '\n');
    if (kept && !*kept)
        *kept = span_copy(value);
}

static void read_command_line(Recording *recording, Cursor cursor)
{
    g_autoptr(GStrvBuilder) arguments = g_strv_builder_new();
    for (uint32_t count = take_u32(&cursor); count > 0 && !cursor.has_failed; count--) {
        g_autofree char *argument = span_copy(take_string(&cursor));
        if (!cursor.has_failed)
            g_strv_builder_add(arguments, argument);
    }
    g_strfreev(recording->arguments);
    recording->arguments = g_strv_builder_end(arguments);
}

static void read_feature(Recording *recording, uint64_t feature, Span bytes)
{
    enum { COMPRESSION_ZSTD = 1 };
    Cursor cursor = cursor_on(bytes);
    switch (feature) {
    case FEATURE_TRACING_DATA:
        recording->tracing_data = bytes;
        break;
    case FEATURE_BUILD_IDS:
        for (Record record; take_record(&bytes, &record);)
            read_build_id(recording, &record);
        break;
    case FEATURE_KERNEL_RELEASE:
        keep_string(recording, "os release", cursor, &recording->kernel_release);
        break;
    case FEATURE_PERF_VERSION:
        keep_string(recording, "perf version", cursor, NULL);
        break;
    case FEATURE_MACHINE:
        keep_string(recording, "arch", cursor, &recording->machine);
        break;
    case FEATURE_CPU_COUNTS:
        take_u32(&cursor); /* those that are present */
        g_string_append_printf(recording->header_lines, "# nrcpus online : %u\n",
                               take_u32(&cursor));
        break;
    case FEATURE_CPU_NAME:
        keep_string(recording, "cpudesc", cursor, NULL);
        break;
    case FEATURE_COMMAND_LINE:
        read_command_line(recording, cursor);
        break;
    case FEATURE_EVENT_NAMES:
        read_event_names(recording, cursor);
        break;
    case FEATURE_AUXTRACE:
        leave_to_perf(recording, "a hardware trace");
        break;
    case FEATURE_FOLDER:
        recording->is_folder = true;
        leave_to_perf(recording, "a file for each recording thread");
        break;
    case FEATURE_COMPRESSION:
        take_u32(&cursor); /* a version */
        if (take_u32(&cursor) > COMPRESSION_ZSTD)
            leave_to_perf(recording, "an unknown compression");
        break;
    default:
        break;
    }
}

/* The file form: a header points to the events and the records, which the features follow. */

/* An offset and a size. A section that is not all in the file fails the cursor. */
static Span take_section(Cursor *cursor, Span file)
{
    Cursor section = cursor_on(file);
    take_bytes(&section, take_u64(cursor));
    const Span bytes = take_bytes(&section, take_u64(cursor));
    cursor->has_failed |= section.has_failed;
    return bytes;
}

static bool read_events(Recording *recording, Span file, Span table, uint64_t entry_bytes)
{
    enum { SECTION_BYTES = 16 };
    if (entry_bytes < PERF_ATTR_SIZE_VER0 + SECTION_BYTES)
        return false;
    /* Entries that shared their ids would make the work grow as the square of the file. */
    size_t id_bytes = 0;
    Cursor cursor = cursor_on(table);
    while (cursor.rest.length > 0) {
        const Span attributes = take_bytes(&cursor, entry_bytes - SECTION_BYTES);
        const Span ids = take_section(&cursor, file);
        id_bytes += ids.length;
        if (cursor.has_failed || id_bytes > file.length)
            return false;
        add_event(recording, attributes, ids);
    }
    return true;
}

static bool read_features(Recording *recording, Span file, Span bits, Span table)
{
    Cursor cursor = cursor_on(table);
    for (size_t feature = 0; feature < bits.length * CHAR_BIT; feature++) {
        if (!(word_at(bits, feature / 64) >> feature % 64 & 1))
            continue;
        const Span bytes = take_section(&cursor, file);
        if (cursor.has_failed)
            return false;
        read_feature(recording, feature, bytes);
    }
    return true;
}

static Extent read_file_form(Recording *recording, Span file)
{
    Cursor header = cursor_on(file);
    take_words(&header, 2);
    const uint64_t entry_bytes = take_u64(&header);
    const Span events = take_section(&header, file);
    const Span from_records = span_after(file, take_u64(&header));
    const uint64_t record_bytes = take_u64(&header);
    take_words(&header, 2);
    const Span feature_bits = take_words(&header, FEATURE_WORDS);
    if (header.has_failed || !read_events(recording, file, events, entry_bytes))
        return EXTENT_CUT_HEADER;

    recording->records = record_bytes > 0 ? span_head(from_records, record_bytes) : from_records;
    if (record_bytes == 0)
        return EXTENT_UNFINISHED;
    if (record_bytes > from_records.length)
        return EXTENT_CUT_SAMPLES;
    return read_features(recording, file, feature_bits, span_after(from_records, record_bytes))
               ? EXTENT_WHOLE
               : EXTENT_CUT_FEATURES;
}

/* The pipe form: the same facts come as records, build ids at any point. */

static void read_header_record(Recording *recording, const Record *record)
{
    enum { UPDATE_NAME = 2 };
    Cursor cursor = cursor_on(record->body);
    if (record->type == RECORD_ATTRIBUTES) {
        take_u32(&cursor); /* the event's type */
        const uint32_t size = MAX(take_u32(&(Cursor){.rest = cursor.rest}), PERF_ATTR_SIZE_VER0);
        if (size <= record->body.length)
            add_event(recording, span_head(record->body, size), span_after(record->body, size));
    } else if (record->type == RECORD_FEATURE) {
        const uint64_t feature = take_u64(&cursor);
        read_feature(recording, feature, cursor.rest);
    } else if (record->type == RECORD_BUILD_ID) {
        read_build_id(recording, record);
    } else if (record->type == RECORD_AUXTRACE_INFO) {
        read_feature(recording, FEATURE_AUXTRACE, record->body);
    } else if (record->type == RECORD_EVENT_UPDATE && take_u64(&cursor) == UPDATE_NAME) {
        const uint64_t id = take_u64(&cursor);
        name_event(recording, g_hash_table_lookup(recording->event_of_id, &id),
                   span_before_nul(cursor.rest));
    }
}

static Extent read_pipe_form(Recording *recording, Span file)
{
    const Span records = span_after(file, PIPE_HEADER_BYTES);
    Span rest = records;
    for (Record record; take_record(&rest, &record);) {
        read_header_record(recording, &record);
        if (record.type == RECORD_TRACING_DATA)
            recording->tracing_data = span_between(span_end(record.body), rest.data);
    }
    recording->records = span_between(records.data, rest.data);
    return rest.length > 0 ? EXTENT_CUT_PIPE : EXTENT_WHOLE;
}

static void free_event(gpointer event)
{
    g_free(((Event *)event)->name);
    g_free(event);
}

Recording *recording_open(Span file)
{
    const bool is_swapped = word_at(file, 0) != MAGIC;
    const uint64_t header_bytes = word_at(file, 1);
    Recording *recording = g_new(Recording, 1);
    *recording = (Recording){
        .is_piped =
            (is_swapped ? GUINT64_SWAP_LE_BE(header_bytes) : header_bytes) == PIPE_HEADER_BYTES,
        .events = g_ptr_array_new_with_free_func(free_event),
        .event_of_id = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL),
        .build_ids = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
        .header_lines = g_string_new(NULL),
        .arguments = g_new0(char *, 1),
    };
    if (is_swapped)
        leave_to_perf(recording, "another byte order");
    else if (recording->is_piped)
        recording->extent = read_pipe_form(recording, file);
    else
        recording->extent = read_file_form(recording, file);
    return recording;
}

void recording_free(Recording *recording)
{
    g_ptr_array_unref(recording->events);
    g_hash_table_unref(recording->event_of_id);
    g_hash_table_unref(recording->build_ids);
    g_string_free(recording->header_lines, true);
    g_strfreev(recording->arguments);
    g_free(recording->machine);
    g_free(recording->kernel_release);
    g_free(recording);
}
