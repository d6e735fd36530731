#include "parsers/firefox/addresses.h"

#include "parsers/common/demangle.h"
#include "symbolize/notes.h"
#include "symbolize/search.h"
#include "symbolize/symbolizer.h"

typedef struct {
    Binary binary;
    AddressSpace *code; /* by the file's addresses; empty if it is not at hand */
    bool is_other_build;
} LibraryFile;

struct AddressNames {
    Reader *reader;
    SymbolSearch search;
    Symbolizer *symbolizer;
    GHashTable *file_of_id; /* LibraryFile, by code id */
    GPtrArray *files;       /* the same, in the order of their numbers */
    GArray *symbols;        /* SymbolId: the frames of one location after another */
    GArray *ends;           /* guint: where each location's end */
};

static void free_file(gpointer file)
{
    g_array_unref(((LibraryFile *)file)->code);
    g_free(file);
}

AddressNames *address_names_new(Reader *reader)
{
    const ReadOptions *options = reader->options;
    AddressNames *names = g_new(AddressNames, 1);
    *names = (AddressNames){
        .reader = reader,
        .search = {.is_disabled = options->reads_input_only,
                   .folders = options->symbol_folders,
                   .cache = options->symbol_cache,
                   .home = g_get_home_dir(),
                   .wants_lines = options->keeps_lines},
        .file_of_id = g_hash_table_new(g_str_hash, g_str_equal),
        .files = g_ptr_array_new_with_free_func(free_file),
        .symbols = g_array_new(false, false, sizeof(SymbolId)),
        .ends = g_array_new(false, false, sizeof(guint)),
    };
    names->symbolizer = symbolizer_new(&names->search, read_options_jobs(options));
    return names;
}

void address_names_finish(AddressNames *names)
{
    enum { MAX_NOTES = 3 };
    symbolizer_wait(names->symbolizer);
    for (guint i = 0, noted = 0; i < names->files->len && noted < MAX_NOTES; i++) {
        const LibraryFile *file = names->files->pdata[i];
        const Span name = span_head(module_short_name(span_of(file->binary.identity.path)), 200);
        const BinaryNames *found = symbolizer_names(names->symbolizer, &file->binary);
        const bool has_unreadable_dwarf = found && binary_names_have_unreadable_dwarf(found);
        noted += file->is_other_build || has_unreadable_dwarf;
        if (file->is_other_build)
            note_other_build(names->reader->input, name);
        else if (has_unreadable_dwarf)
            note_compressed_dwarf(names->reader->input, name);
    }
    symbolizer_free(names->symbolizer);
    g_hash_table_unref(names->file_of_id);
    g_ptr_array_unref(names->files);
    g_array_unref(names->symbols);
    g_array_unref(names->ends);
    g_free(names);
}

static BuildId parse_build_id(Span hex)
{
    BuildId id = {0};
    for (; span_is_hex(hex) && hex.length >= 2 && id.length < BUILD_ID_BYTES;
         hex = span_after(hex, 2))
        id.bytes[id.length++] =
            (uint8_t)(g_ascii_xdigit_value(hex.data[0]) * 16 + g_ascii_xdigit_value(hex.data[1]));
    return id;
}

/* Addresses count from the first segment in memory, but the symbolizer takes offsets in the file.
 * Those differ where lld has linked it, as it does for Rust. */
static void map_code(LibraryFile *file, const ElfFile *elf)
{
    enum { PAGE_BYTES = 4096 };
    BinaryIdentity *identity = &file->binary.identity;
    uint64_t base = UINT64_MAX;
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(elf->elf, i, &segment); i++) {
        base = segment.p_type == PT_LOAD ? MIN(base, segment.p_vaddr) : base;
        if (segment.p_type != PT_LOAD || !(segment.p_flags & PF_X))
            continue;
        const uint64_t start = segment.p_vaddr - base;
        address_space_map(file->code,
                          (Mapping){start, start + segment.p_memsz, segment.p_offset - start,
                                    &file->binary, identity->path});
        /* These place the segment where there is only a debug file. */
        identity->map_offset = segment.p_offset - segment.p_vaddr % PAGE_BYTES;
        identity->map_size = segment.p_memsz + segment.p_vaddr % PAGE_BYTES;
    }
}

static const LibraryFile *file_of(AddressNames *names, const FirefoxLibrary *library)
{
    LibraryFile *file = g_hash_table_lookup(names->file_of_id, library->code_id);
    if (file)
        return file;
    file = g_new0(LibraryFile, 1);
    const BinaryIdentity identity = {BINARY_ELF, *library->path ? library->path : library->name,
                                     .build_id = parse_build_id(span_of(library->code_id))};
    file->binary = (Binary){identity, names->files->len};
    file->code = address_space_new();
    g_ptr_array_add(names->files, file);
    g_hash_table_insert(names->file_of_id, (char *)library->code_id, file);
    if (!build_id_is_known(&identity.build_id))
        return file;
    g_auto(BinaryFiles) found = search_binary(&names->search, &identity);
    file->is_other_build = found.result == SEARCH_CHANGED;
    if (found.code || found.debug)
        map_code(file, found.code ? found.code : found.debug);
    return file;
}

uint32_t address_names_locate(AddressNames *names, const FirefoxLibrary *library, uint64_t address,
                              bool is_return)
{
    const Mapping *mapping = address_space_find(file_of(names, library)->code, address);
    return mapping ? symbolizer_locate(names->symbolizer, mapping, address, is_return)
                   : NO_LOCATION;
}

static void collect_frames(AddressNames *names)
{
    const uint32_t count = symbolizer_wait(names->symbolizer);
    while (names->ends->len < count) {
        g_autoptr(GArray) frames = symbolizer_take_frames(names->symbolizer, names->ends->len);
        for (guint i = 0; i < frames->len; i++) {
            Frame frame = g_array_index(frames, Frame, i);
            g_autofree char *readable = demangle_without_parameters(frame.name);
            frame.name = readable ? span_of(readable) : frame.name;
            const SymbolId id = reader_source_frame(names->reader, &frame);
            g_array_append_val(names->symbols, id);
        }
        g_array_append_val(names->ends, names->symbols->len);
    }
}

void address_names_append(AddressNames *names, uint32_t location, GArray *symbols)
{
    if (location >= names->ends->len)
        collect_frames(names);
    const guint start = location > 0 ? g_array_index(names->ends, guint, location - 1) : 0;
    g_array_append_vals(symbols, &g_array_index(names->symbols, SymbolId, start),
                        g_array_index(names->ends, guint, location) - start);
}
