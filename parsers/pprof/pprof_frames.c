#include "parsers/pprof/pprof_frames.h"

#include <inttypes.h>

enum { LONGEST_PATH = 1024 };

typedef struct {
    Reader *reader;
    const Pprof__Profile *message;
    IdIndex *mappings;
    IdIndex *functions;
    SymbolId *symbol_of_text; /* so that a long name costs once, however many lines share it */
} Namer;

/* pprof itself takes a mapping that is not there for none. */
static Span module_of(const Namer *namer, const Pprof__Location *location)
{
    const size_t mapping = id_index_find(namer->mappings, location->mapping_id);
    if (mapping == NO_RECORD)
        return SPAN("");
    const Span path =
        pprof_text(namer->reader, namer->message, namer->message->mappings[mapping]->file_text);
    return span_after(path, path.length - MIN(path.length, (size_t)LONGEST_PATH));
}

static SymbolId nameless_frame(const Namer *namer, const Pprof__Location *location)
{
    const Span module = module_of(namer, location);
    if (module.length > 0 || location->address == 0)
        return reader_frame(namer->reader, SPAN(NAME_UNKNOWN), KIND_NO_SYMBOL, module);
    char address[24];
    g_snprintf(address, sizeof address, "0x%" PRIx64, location->address);
    return reader_frame(namer->reader, span_of(address), KIND_NO_SYMBOL, module);
}

/* `depth` is 0 for the function that holds the address, and counts up through those inlined. */
static SymbolId frame_of(const Namer *namer, const Pprof__Location *location, size_t depth)
{
    const uint64_t id =
        location->n_lines > 0 ? location->lines[location->n_lines - 1 - depth]->function_id : 0;
    const size_t record = id_index_find(namer->functions, id);
    if (record == NO_RECORD) {
        if (id != 0)
            reader_fail(namer->reader, PPROF_DAMAGED("refers to a function that it lacks"));
        return nameless_frame(namer, location);
    }
    const Pprof__Function *function = namer->message->functions[record];
    const uint64_t text = function->name_text ? function->name_text : function->linker_name_text;
    const Span name = pprof_text(namer->reader, namer->message, text);
    if (name.length == 0)
        return nameless_frame(namer, location);
    if (namer->symbol_of_text[text] == NO_SYMBOL) {
        namer->symbol_of_text[text] = reader_source_frame(
            namer->reader,
            &(Frame){.name = name, .module = module_of(namer, location), .is_inlined = depth > 0});
    }
    return namer->symbol_of_text[text];
}

static bool index_records(PprofFrames *frames, const Namer *namer)
{
    const Pprof__Profile *message = namer->message;
    for (size_t i = 0; i < message->n_mappings; i++)
        id_index_add(namer->mappings, message->mappings[i]->id);
    for (size_t i = 0; i < message->n_functions; i++)
        id_index_add(namer->functions, message->functions[i]->id);
    for (size_t i = 0; i < message->n_locations; i++)
        id_index_add(frames->locations, message->locations[i]->id);
    return id_index_seal(namer->mappings) && id_index_seal(namer->functions) &&
           id_index_seal(frames->locations);
}

static void name_locations(PprofFrames *frames, const Namer *namer)
{
    const size_t count = namer->message->n_locations;
    Pprof__Location *const *locations = namer->message->locations;
    size_t *starts = frames->starts = g_new0(size_t, count + 1);
    for (size_t i = 0; i < count; i++)
        starts[i + 1] = starts[i] + MAX(locations[i]->n_lines, 1);
    frames->symbols = g_new(SymbolId, starts[count]);

    /* A function keeps the kind that it is first given, and is "inlined" only if it always is. */
    for (size_t i = 0; i < count && !reader_failed(namer->reader); i++)
        frames->symbols[starts[i]] = frame_of(namer, locations[i], 0);
    for (size_t i = 0; i < count && !reader_failed(namer->reader); i++) {
        for (size_t depth = 1; depth < locations[i]->n_lines; depth++)
            frames->symbols[starts[i] + depth] = frame_of(namer, locations[i], depth);
    }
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
    const Span name = span_head(symbol_name(symbol), LONGEST_PATH);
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
    if (!drop || !keep || symbols->count > MAX_NAMES_TRIED) {
        profile_note(reader->profile, NOTE_LIMIT, 0,
                     "The profile's rule for dropping frames is not applied.");
        return;
    }
    for (SymbolId id = 0; id < symbols->count; id++) {
        const Symbol *symbol = &symbols->items[id];
        frames->is_dropped[id] =
            kind_is_function(symbol->kind) && matches(drop, symbol) && !matches(keep, symbol);
    }
}

bool pprof_frames_read(PprofFrames *frames, Reader *reader, const Pprof__Profile *message)
{
    g_autoptr(IdIndex) mappings = id_index_new();
    g_autoptr(IdIndex) functions = id_index_new();
    g_autofree SymbolId *symbol_of_text = g_new(SymbolId, message->n_strings);
    for (size_t i = 0; i < message->n_strings; i++)
        symbol_of_text[i] = NO_SYMBOL;
    const Namer namer = {reader, message, mappings, functions, symbol_of_text};

    frames->locations = id_index_new();
    if (index_records(frames, &namer))
        name_locations(frames, &namer);
    else
        reader_fail(reader, PPROF_DAMAGED("gives two records one id"));
    if (!reader_failed(reader))
        mark_dropped(frames, reader, message);
    return !reader_failed(reader);
}

void pprof_frames_clear(PprofFrames *frames)
{
    g_clear_pointer(&frames->locations, g_array_unref);
    g_free(frames->starts);
    g_free(frames->symbols);
    g_free(frames->is_dropped);
}

size_t pprof_frames_at(const PprofFrames *frames, uint64_t location_id, const SymbolId **symbols)
{
    const size_t location = id_index_find(frames->locations, location_id);
    if (location == NO_RECORD)
        return 0;
    *symbols = frames->symbols + frames->starts[location];
    return frames->starts[location + 1] - frames->starts[location];
}
