#include "export/pprof_writer.h"

#include "model/limits.h"

#include <zlib.h>

/* A location repeats the lines of its hosts, so a chain of n inlined frames would take n² lines.
 * A longer chain goes on in a new location. */
enum { MAX_LINES_OF_LOCATION = 32 };

typedef struct {
    uint32_t mapping_id;
    uint32_t function_id;
} LoneFrame;

uint64_t pprof_writer_text(PprofWriter *writer, const char *text)
{
    return symbols_intern(writer->texts, span_of(text ? text : ""), KIND_UNSTATED);
}

void *pprof_writer_numbers(PprofWriter *writer, size_t count, size_t size)
{
    void *memory = g_malloc0_n(count, size);
    g_ptr_array_add(writer->memory, memory);
    return memory;
}

void *pprof_writer_messages(PprofWriter *writer, size_t count,
                            const ProtobufCMessageDescriptor *descriptor)
{
    void **pointers = pprof_writer_numbers(writer, count, sizeof *pointers);
    char *messages = pprof_writer_numbers(writer, count, descriptor->sizeof_message);
    for (size_t i = 0; i < count; i++) {
        pointers[i] = messages + i * descriptor->sizeof_message;
        protobuf_c_message_init(descriptor, pointers[i]);
    }
    return pointers;
}

/* Packed messages that follow each other are read as one, with their repeated fields joined. */
static void append_packed(GString *out, const ProtobufCMessage *message)
{
    const size_t start = out->len;
    g_string_set_size(out, start + protobuf_c_message_get_packed_size(message));
    protobuf_c_message_pack(message, (uint8_t *)out->str + start);
}

static uint32_t mapping_id_of(PprofWriter *writer, PairIndex *modules, const Symbol *frame)
{
    return pair_index_add(modules, (uint32_t)pprof_writer_text(writer, frame->module), 0, NULL) + 1;
}

/* Frames with no module get a mapping too, or pprof would complain that it lacks a binary. */
static void add_mappings(PprofWriter *writer)
{
    const Symbols *frames = writer->frames;
    g_autoptr(PairIndex) modules = pair_index_new();
    /* pprof names the profile after its first mapping. */
    for (SymbolId id = 0; id < frames->count && modules->count == 0; id++) {
        if (frames->items[id].kind == KIND_PROGRAM)
            mapping_id_of(writer, modules, &frames->items[id]);
    }
    for (SymbolId id = 0; id < frames->count; id++) {
        g_array_index(writer->lone_frames, LoneFrame, id).mapping_id =
            mapping_id_of(writer, modules, &frames->items[id]);
    }
    writer->head.n_mappings = modules->count;
    writer->head.mappings =
        pprof_writer_messages(writer, modules->count, &pprof__mapping__descriptor);
    for (uint32_t i = 0; i < modules->count; i++) {
        Pprof__Mapping *mapping = writer->head.mappings[i];
        mapping->id = i + 1;
        mapping->file_text = modules->pairs[i].first;
        mapping->has_functions = mapping->has_files = true;
        mapping->has_lines = mapping->has_inlined_frames = true;
    }
}

/* With no linker's name, pprof shows a name as it is, and does not cut its arguments off. */
static void describe_function(PprofWriter *writer, size_t index, const Symbol *frame)
{
    Pprof__Function *function = writer->head.functions[index];
    function->id = index + 1;
    function->name_text = pprof_writer_text(writer, frame->name);
    function->file_text = pprof_writer_text(writer, symbol_source(frame));
    Pprof__SavedFunction *saved = writer->saved.functions[index];
    saved->kind = (Pprof__FrameKind)frame->kind;
    saved->is_inlined = frame->is_inlined;
    saved->has_line_file = frame->line_file != NULL;
    saved->file_text = frame->line_file ? pprof_writer_text(writer, frame->file) : 0;
}

/* Frames that differ only in their line share a function. */
static void add_functions(PprofWriter *writer)
{
    g_autoptr(Symbols) functions = symbols_new();
    for (SymbolId id = 0; id < writer->frames->count; id++) {
        Frame function = symbol_frame(&writer->frames->items[id]);
        function.line = function.kind; /* which would else not tell two symbols apart */
        g_array_index(writer->lone_frames, LoneFrame, id).function_id =
            symbols_intern_frame(functions, &function) + 1;
    }
    writer->head.n_functions = writer->saved.n_functions = functions->count;
    writer->head.functions =
        pprof_writer_messages(writer, functions->count, &pprof__function__descriptor);
    writer->saved.functions =
        pprof_writer_messages(writer, functions->count, &pprof__saved_function__descriptor);
    for (SymbolId id = 0; id < functions->count; id++)
        describe_function(writer, id, &functions->items[id]);
}

/* `frames` are of one module, innermost first. */
static void add_location(PprofWriter *writer, uint64_t id, const SymbolId *frames, size_t count)
{
    const LoneFrame *lone = (const LoneFrame *)writer->lone_frames->data;
    Pprof__Line lines[MAX_LINES_OF_LOCATION];
    Pprof__Line *pointers[MAX_LINES_OF_LOCATION];
    Pprof__Location location = PPROF__LOCATION__INIT;
    for (size_t i = 0; i < count; i++) {
        pprof__line__init(pointers[i] = &lines[i]);
        lines[i].function_id = lone[frames[i]].function_id;
        lines[i].number = writer->frames->items[frames[i]].line;
        location.mapping_id = lone[frames[i]].mapping_id;
    }
    location.id = id;
    location.n_lines = count;
    location.lines = pointers;
    Pprof__Profile part = PPROF__PROFILE__INIT;
    part.n_locations = 1;
    part.locations = &(Pprof__Location *){&location};
    append_packed(writer->records, &part.base);
}

void pprof_writer_init(PprofWriter *writer, const Symbols *frames, size_t profile_count)
{
    *writer = (PprofWriter){
        .head = PPROF__PROFILE__INIT,
        .saved = PPROF__SAVED__INIT,
        .frames = frames,
        .texts = symbols_new(),
        .lone_frames = g_array_set_size(g_array_new(false, true, sizeof(LoneFrame)), frames->count),
        .inlinings = pair_index_new(),
        .records = g_string_new(NULL),
        .memory = g_ptr_array_new_with_free_func(g_free),
    };
    pprof_writer_text(writer, NULL);
    writer->saved.version = SAVED_VERSION;
    writer->head.n_columns = writer->saved.n_profiles = profile_count;
    writer->head.columns = pprof_writer_messages(writer, profile_count, &pprof__column__descriptor);
    writer->saved.profiles =
        pprof_writer_messages(writer, profile_count, &pprof__saved_profile__descriptor);
    add_mappings(writer);
    add_functions(writer);
    for (SymbolId id = 0; id < frames->count; id++)
        add_location(writer, pprof_lone_location(id), &id, 1);
}

void pprof_writer_clear(PprofWriter *writer)
{
    g_ptr_array_unref(writer->memory);
    g_string_free(writer->records, true);
    pair_index_free(writer->inlinings);
    g_array_unref(writer->lone_frames);
    symbols_free(writer->texts);
}

/* The innermost location of a node's stack. */
typedef struct {
    uint32_t id;
    uint32_t line_count;
    NodeId caller; /* of its outermost frame */
} NodeLocation;

static NodeLocation locate_node(PprofWriter *writer, const CallTree *tree, NodeId id,
                                const NodeLocation *located)
{
    const Node *node = &tree->nodes[id];
    const Symbol *frames = writer->frames->items;
    const NodeLocation host = located[node->parent];
    if (!frames[node->symbol].is_inlined || node->parent == ROOT ||
        host.line_count == MAX_LINES_OF_LOCATION ||
        frames[node->symbol].module != frames[tree->nodes[node->parent].symbol].module)
        return (NodeLocation){(uint32_t)pprof_lone_location(node->symbol), 1, node->parent};

    const uint32_t known = writer->inlinings->count;
    const uint32_t number = pair_index_add(writer->inlinings, host.id, node->symbol, NULL);
    const NodeLocation location = {writer->frames->count + 1 + number, host.line_count + 1,
                                   host.caller};
    if (number == known) {
        SymbolId chain[MAX_LINES_OF_LOCATION];
        for (size_t i = 0; i < location.line_count; i++, node = &tree->nodes[node->parent])
            chain[i] = node->symbol;
        add_location(writer, location.id, chain, location.line_count);
    }
    return location;
}

void pprof_writer_add_samples(PprofWriter *writer, const CallTree *tree, const GArray *stacks,
                              size_t column, const int64_t *values)
{
    g_autofree NodeLocation *located = g_new0(NodeLocation, tree->count);
    for (NodeId id = 1; id < tree->count; id++)
        located[id] = locate_node(writer, tree, id, located);

    g_autofree uint64_t *location_ids = g_new(uint64_t, tree_depth(tree));
    g_autofree int64_t *row = g_new0(int64_t, writer->head.n_columns);
    Pprof__Sample sample = PPROF__SAMPLE__INIT;
    sample.location_ids = location_ids;
    sample.n_values = writer->head.n_columns;
    sample.values = row;
    Pprof__Profile part = PPROF__PROFILE__INIT;
    part.n_samples = 1;
    part.samples = &(Pprof__Sample *){&sample};
    for (guint i = 0; i < stacks->len; i++) {
        sample.n_location_ids = 0;
        for (NodeId at = g_array_index(stacks, NodeId, i); at != ROOT; at = located[at].caller)
            location_ids[sample.n_location_ids++] = located[at].id;
        row[column] = values[i];
        append_packed(writer->records, &part.base);
    }
}

/* zlib's header for gzip has no date and no name. With room for the worst case, only a lack of
 * memory can fail. */
static bool append_gzipped(GString *out, const GString *bytes)
{
    enum { GZIP_HEADER = 16, DEFAULT_MEMORY_LEVEL = 8 };
    z_stream stream = {.next_in = (Bytef *)bytes->str, .avail_in = (uInt)bytes->len};
    if (deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, MAX_WBITS + GZIP_HEADER,
                     DEFAULT_MEMORY_LEVEL, Z_DEFAULT_STRATEGY) != Z_OK)
        return false;
    const size_t start = out->len;
    stream.avail_out = (uInt)deflateBound(&stream, bytes->len);
    stream.next_out = (Bytef *)g_string_set_size(out, start + stream.avail_out)->str + start;
    const bool is_done = deflate(&stream, Z_FINISH) == Z_STREAM_END;
    g_string_truncate(out, start + (is_done ? stream.total_out : 0));
    deflateEnd(&stream);
    return is_done;
}

/* Our field stands before the records and counts them, so that a cut file is never taken for a
 * plain profile with fewer samples. */
bool pprof_writer_finish(PprofWriter *writer, GString *out)
{
    const Symbols *texts = writer->texts;
    Pprof__Profile *head = &writer->head;
    head->n_strings = texts->count;
    head->strings = pprof_writer_numbers(writer, texts->count, sizeof *head->strings);
    for (SymbolId id = 0; id < texts->count; id++) {
        head->strings[id] =
            (ProtobufCBinaryData){texts->items[id].length, (uint8_t *)texts->items[id].name};
    }
    g_autoptr(GString) saved = g_string_new(NULL);
    append_packed(saved, &writer->saved.base);
    head->saved = (ProtobufCBinaryData){saved->len, (uint8_t *)saved->str};

    g_autoptr(GString) file = g_string_new(NULL);
    append_packed(file, &head->base);
    span_append(file, span_of_string(writer->records));
    return !texts->exceeded && file->len <= LIMIT_WHOLE_FILE_BYTES && append_gzipped(out, file);
}
