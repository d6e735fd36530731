#include "parsers/pprof/pprof_frames.h"

#include "model/limits.h"

#include <inttypes.h>

enum { MAX_PATH_BYTES = 1024 };

typedef struct {
    Reader *reader;
    const Pprof__Profile *message;
    const Pprof__Saved *saved;
    IdIndex *mappings;
    IdIndex *functions;
    uint64_t name_bytes_left; /* a line takes a few bytes, however long its function's name is */
} FrameTables;

static Span path_at(const FrameTables *tables, uint64_t text)
{
    const Span path = pprof_text(tables->reader, tables->message, text);
    return tables->saved ? path : span_tail(path, (size_t)MAX_PATH_BYTES);
}

/* pprof itself takes a mapping that is not there for none. */
static Span module_of(const FrameTables *tables, const Pprof__Location *location)
{
    const size_t mapping = id_index_find(tables->mappings, location->mapping_id);
    if (mapping == NO_RECORD && tables->saved)
        reader_fail(tables->reader, PPROF_DAMAGED("refers to a mapping that it lacks"));
    return mapping == NO_RECORD ? SPAN("")
                                : path_at(tables, tables->message->mappings[mapping]->file_text);
}

static SymbolId nameless_frame(const FrameTables *tables, const Pprof__Location *location)
{
    const Span module = module_of(tables, location);
    if (module.length > 0 || location->address == 0)
        return reader_frame(tables->reader, SPAN(NAME_UNKNOWN), KIND_NO_SYMBOL, module);
    char address[24];
    g_snprintf(address, sizeof address, "0x%" PRIx64, location->address);
    return reader_frame(tables->reader, span_of(address), KIND_NO_SYMBOL, module);
}

/* A saved frame has been through reader_source_frame() before, and a second time could change it:
 * the module `xfs` was `[xfs]`, and would no longer be the kernel's. */
static SymbolId saved_frame(const FrameTables *tables, Frame frame, size_t function)
{
    const Pprof__SavedFunction *saved = tables->saved->functions[function];
    frame.kind =
        (FrameKind)pprof_enum(tables->reader, &pprof__frame_kind__descriptor, (int)saved->kind);
    frame.is_inlined = saved->is_inlined;
    if (saved->has_line_file) {
        frame.line_file = frame.file;
        frame.file = path_at(tables, saved->file_text);
    }
    return symbols_intern_frame(tables->reader->profile->symbols, &frame);
}

/* `depth` is 0 for the function that holds the address, and counts up through those inlined. */
static SymbolId frame_of(FrameTables *tables, const Pprof__Location *location, size_t depth)
{
    if (location->n_lines == 0)
        return nameless_frame(tables, location);
    const Pprof__Line *line = location->lines[location->n_lines - 1 - depth];
    const uint64_t id = line->function_id;
    const size_t record = id_index_find(tables->functions, id);
    if (record == NO_RECORD) {
        if (id != 0)
            reader_fail(tables->reader, PPROF_DAMAGED("refers to a function that it lacks"));
        return nameless_frame(tables, location);
    }
    const Pprof__Function *function = tables->message->functions[record];
    const uint64_t text = function->name_text ? function->name_text : function->linker_name_text;
    const Span name = pprof_text(tables->reader, tables->message, text);
    if (name.length == 0 && !tables->saved)
        return nameless_frame(tables, location);
    const Frame frame = {
        .name = name,
        .module = module_of(tables, location),
        .file = path_at(tables, function->file_text),
        .line = line->number > 0 && line->number <= UINT32_MAX ? (uint32_t)line->number : 0,
        .is_inlined = depth > 0,
    };
    const SymbolId symbol = tables->saved ? saved_frame(tables, frame, record)
                                          : reader_source_frame(tables->reader, &frame);
    const size_t bytes = name.length + profile_symbol(tables->reader->profile, symbol)->length;
    tables->name_bytes_left -= MIN(bytes, tables->name_bytes_left);
    if (tables->name_bytes_left == 0)
        reader_fail(tables->reader, "its names repeat past the limit for a file of its size");
    return symbol;
}

static bool index_tables(const FrameTables *tables)
{
    const Pprof__Profile *message = tables->message;
    for (size_t i = 0; i < message->n_mappings; i++)
        id_index_add(tables->mappings, message->mappings[i]->id);
    for (size_t i = 0; i < message->n_functions; i++)
        id_index_add(tables->functions, message->functions[i]->id);
    return id_index_seal(tables->mappings) && id_index_seal(tables->functions);
}

static void read_locations(PprofFrames *frames, FrameTables *tables, Span file)
{
    Reader *reader = tables->reader;
    for (Pprof__Location *location; (location = pprof_take_location(reader, &file));) {
        id_index_add(frames->locations, location->id);
        g_array_append_val(frames->starts, frames->symbols->len);
        for (size_t depth = 0; depth < MAX(location->n_lines, 1) && !reader_failed(reader);
             depth++) {
            const SymbolId symbol = frame_of(tables, location, depth);
            g_array_append_val(frames->symbols, symbol);
        }
        pprof_free(location);
        if (frames->locations->len > LIMIT_CALL_PATHS)
            reader_fail(reader, "there are more locations than the limit of 50 million");
    }
    g_array_append_val(frames->starts, frames->symbols->len);
}

/* NULL if it does not compile. The pattern is the file's, so the work of a match is capped. */
static GRegex *whole_name_pattern(Span source)
{
    g_autofree char *anchored = g_strdup_printf("(*LIMIT_MATCH=2000)^(?:%.*s)$", SPAN_ARGS(source));
    return g_regex_new(anchored, G_REGEX_RAW, 0, NULL);
}

/* Patterns are written for names with no argument list. */
static bool matches(const GRegex *pattern, const Symbol *symbol)
{
    const Span name = span_head(symbol_name(symbol), MAX_PATH_BYTES);
    Span rest = name;
    while (rest.length > 0) {
        if (take_prefix(&rest, "(anonymous namespace)") || take_prefix(&rest, "operator()"))
            continue;
        if (rest.data[0] == '(')
            break;
        rest = span_after(rest, 1);
    }
    return g_regex_match_full(pattern, name.data, rest.data - name.data, 0, 0, NULL, NULL);
}

/* Heap profilers ask in this way that their allocator's own frames be left out. */
static void mark_dropped(PprofFrames *frames, Reader *reader, const Pprof__Profile *message)
{
    enum { MAX_NAMES_TRIED = 200000 };
    const Symbols *symbols = reader->profile->symbols;
    frames->is_dropped = g_new0(bool, symbols->count);
    const Span drop_source = pprof_text(reader, message, message->drop_frames_text);
    if (drop_source.length == 0)
        return;
    g_autoptr(GRegex) drop = whole_name_pattern(drop_source);
    g_autoptr(GRegex) keep =
        whole_name_pattern(pprof_text(reader, message, message->keep_frames_text));
    if (!drop || !keep || message->n_functions > MAX_NAMES_TRIED) {
        input_note(reader->input, NOTE_LIMIT, 0,
                   "The profile's rule for dropping frames is not applied.");
        return;
    }
    for (SymbolId id = 0; id < symbols->count; id++) {
        const Symbol *symbol = &symbols->items[id];
        frames->is_dropped[id] =
            symbol->namesake != id
                ? frames->is_dropped[symbol->namesake]
                : kind_is_function(symbol->kind) && matches(drop, symbol) && !matches(keep, symbol);
    }
}

/* One byte can name a location of many inlined frames, so the work is held to the file's size. */
static uint64_t max_frames(Span file)
{
    return MIN(10000000 + 32 * (uint64_t)file.length, 300000000 + 4 * (uint64_t)file.length);
}

bool pprof_frames_read(PprofFrames *frames, Reader *reader, const Pprof__Profile *message,
                       const Pprof__Saved *saved, Span file)
{
    enum { FREE_NAME_BYTES = 1 << 28, NAME_BYTES_PER_BYTE = 256 };
    g_autoptr(IdIndex) mappings = id_index_new();
    g_autoptr(IdIndex) functions = id_index_new();
    FrameTables tables = {reader,    message,
                          saved,     mappings,
                          functions, FREE_NAME_BYTES + NAME_BYTES_PER_BYTE * (uint64_t)file.length};
    *frames = (PprofFrames){
        .reader = reader,
        .message = message,
        .locations = id_index_new(),
        .starts = g_array_new(false, false, sizeof(guint)),
        .symbols = g_array_sized_new(false, false, sizeof(SymbolId), 1),
        .unread = file,
        .frames_left = max_frames(file),
    };
    if (saved && saved->n_functions != message->n_functions)
        reader_fail(reader, PPROF_DAMAGED("describes other functions than it has"));
    const bool is_indexed = index_tables(&tables);
    if (is_indexed)
        read_locations(frames, &tables, file);
    if (!is_indexed || !id_index_seal(frames->locations))
        reader_fail(reader, PPROF_DAMAGED("gives two records one id"));
    if (!reader_failed(reader))
        mark_dropped(frames, reader, message);
    return !reader_failed(reader);
}

void pprof_frames_clear(PprofFrames *frames)
{
    g_clear_pointer(&frames->locations, g_array_unref);
    g_clear_pointer(&frames->starts, g_array_unref);
    g_clear_pointer(&frames->symbols, g_array_unref);
    g_free(frames->is_dropped);
}

size_t pprof_frames_at(const PprofFrames *frames, uint64_t location_id, const SymbolId **symbols)
{
    const size_t location = id_index_find(frames->locations, location_id);
    if (location == NO_RECORD)
        return 0;
    const guint *start = &g_array_index(frames->starts, guint, location);
    *symbols = &g_array_index(frames->symbols, SymbolId, *start);
    return start[1] - start[0];
}

static void check_sample(PprofFrames *frames, const Pprof__Sample *sample)
{
    Reader *reader = frames->reader;
    uint64_t depth = 0;
    for (size_t at = 0; at < sample->n_location_ids; at++) {
        const SymbolId *symbols = NULL;
        const size_t count = pprof_frames_at(frames, sample->location_ids[at], &symbols);
        if (count == 0)
            reader_fail(reader, PPROF_DAMAGED("refers to a location that it lacks"));
        depth += count;
    }
    if (depth > LIMIT_STACK_FRAMES)
        reader_fail(reader, LIMIT_STACK_MESSAGE);
    if (depth > frames->frames_left)
        reader_fail(reader, "its inlined calls expand past the limit for a file of its size");
    frames->frames_left -= depth;
    if (sample->n_values != frames->message->n_columns)
        reader_fail(reader, PPROF_DAMAGED("has a sample with the wrong number of values"));
}

Pprof__Sample *pprof_next_sample(PprofFrames *frames)
{
    Pprof__Sample *sample = pprof_take_sample(frames->reader, &frames->unread);
    if (sample)
        check_sample(frames, sample);
    if (reader_failed(frames->reader))
        g_clear_pointer(&sample, pprof_free);
    return sample;
}

/* As in pprof, a dropped frame takes its callees along, unless nothing would then be left. */
NodeId pprof_enter_stack(const PprofFrames *frames, const Pprof__Sample *sample, CallTree *tree)
{
    NodeId node = ROOT;
    bool has_kept = false;
    for (size_t at = sample->n_location_ids; at-- > 0;) {
        const SymbolId *symbols = NULL;
        const size_t count = pprof_frames_at(frames, sample->location_ids[at], &symbols);
        for (size_t i = 0; i < count; i++) {
            if (frames->is_dropped[symbols[i]] && has_kept)
                return node;
            has_kept |= !frames->is_dropped[symbols[i]];
            node = tree_child(tree, node, symbols[i]);
        }
    }
    return node;
}
