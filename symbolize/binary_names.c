#include "symbolize/binary_names.h"

#include "symbolize/debug_info.h"
#include "symbolize/elf_symbols.h"
#include "symbolize/search.h"
#include "symbolize/text_symbols.h"

/* What depends on the files alone, and so is shared between recordings. */
typedef struct {
    FunctionTable functions; /* all NULL until the files have been read */
    BinaryFiles files;
    DebugInfo *debug_info; /* or NULL */
    bool has_unreadable_dwarf;
    bool has_bounds; /* for a kernel: its anchor is among the symbols */
    KernelBounds bounds;
} NameTables;

struct BinaryNames {
    const BinaryIdentity *binary;
    bool drops_suffixes;
    SearchResult result;
    CacheEntry *tables; /* NameTables; NULL if nothing was found */
    bool has_unreadable_dwarf;
    uint64_t shift; /* from a recorded address of the kernel to one of its symbols */
    CallEvidence evidence;
};

/* Reading. */

static void clear_tables(gpointer data)
{
    NameTables *tables = data;
    g_clear_pointer(&tables->debug_info, debug_info_free);
    function_table_clear(&tables->functions);
    binary_files_clear(&tables->files);
}

/* Returns the tables locked, and sets `is_new` if they are for the caller to fill. */
static NameTables *take_tables(BinaryNames *names, SymbolCache *cache, const char *key,
                               bool *is_new)
{
    g_clear_pointer(&names->tables, cache_entry_release);
    names->tables = symbol_cache_hold(cache, key, sizeof(NameTables), clear_tables);
    NameTables *tables = cache_entry_lock(names->tables);
    *is_new = !tables->functions.ranges;
    if (*is_new)
        tables->functions = function_table_new();
    return tables;
}

/* Takes over `files`. A kernel's DWARF, of hundreds of megabytes, is not read. */
static void load_elf(NameTables *tables, BinaryFiles *files, const SymbolSearch *search,
                     const char *anchor)
{
    tables->files.code = g_steal_pointer(&files->code);
    tables->files.debug = g_steal_pointer(&files->debug);
    ElfFile *const both[] = {tables->files.debug, tables->files.code};
    for (size_t i = 0; i < G_N_ELEMENTS(both); i++) {
        if (!both[i] || tables->has_bounds)
            continue;
        elf_symbols_read(both[i], &tables->functions);
        if (anchor) {
            tables->bounds = (KernelBounds){elf_symbols_address_of(both[i], anchor),
                                            elf_symbols_address_of(both[i], "_etext"),
                                            elf_symbols_address_of(both[i], "_edata")};
            tables->has_bounds = tables->bounds.anchor != 0;
        } else if (!tables->debug_info && elf_file_has_dwarf(both[i], "info")) {
            tables->debug_info = debug_info_new(search, both[i]);
            tables->has_unreadable_dwarf = elf_file_has_compressed_dwarf(both[i]);
        }
    }
    ranges_seal(tables->functions.ranges);
}

static SearchResult check_kernel(BinaryNames *names, const NameTables *tables,
                                 SearchResult otherwise)
{
    names->shift = tables->bounds.anchor - names->binary->anchor_address;
    return tables->has_bounds ? search_check_kernel(names->binary, tables->bounds, otherwise)
                              : SEARCH_MISSING;
}

static SearchResult read_elf(BinaryNames *names, const SymbolSearch *search)
{
    const char *anchor = names->binary->anchor;
    g_auto(BinaryFiles) files = search_binary(search, names->binary);
    if (!files.code && !files.debug)
        return files.result;
    const char *purpose = search->wants_lines ? "lines" : "names";
    g_autofree char *key = binary_files_key(&files, anchor ? anchor : purpose);
    bool is_new = false;
    NameTables *tables = take_tables(names, search->cache, key, &is_new);
    if (is_new)
        load_elf(tables, &files, search, anchor);
    names->has_unreadable_dwarf = tables->has_unreadable_dwarf;
    const SearchResult result = anchor ? check_kernel(names, tables, files.result) : files.result;
    cache_entry_unlock(names->tables);
    return result;
}

static SearchResult read_kallsyms(BinaryNames *names, const SymbolSearch *search, const char *path,
                                  SearchResult otherwise)
{
    const BinaryIdentity *kernel = names->binary;
    g_autofree char *key = g_strdup_printf("kallsyms %d %s %s", kernel->kind, kernel->anchor, path);
    bool is_new = false;
    NameTables *tables = take_tables(names, search->cache, key, &is_new);
    if (is_new) {
        tables->has_bounds = kallsyms_read(path, kernel, &tables->functions, &tables->bounds);
        ranges_seal(tables->functions.ranges);
    }
    const SearchResult result = check_kernel(names, tables, otherwise);
    cache_entry_unlock(names->tables);
    return result;
}

static SearchResult read_kernel(BinaryNames *names, const SymbolSearch *search)
{
    const BinaryIdentity *kernel = names->binary;
    if (search->is_disabled || !kernel->anchor)
        return SEARCH_MISSING;
    if (kernel->anchor_address == 0)
        return SEARCH_HIDDEN;
    /* perf's copy is far quicker to read than the running kernel's list, but is made once for a
     * build, and so may not have the modules of today. */
    g_autoptr(GPtrArray) paths = search_cache_paths(search, &kernel->build_id, "/kallsyms");
    if (search_is_on_same_kernel(search, &kernel->build_id))
        g_ptr_array_insert(paths, kernel->kind == BINARY_KERNEL ? -1 : 0,
                           g_strdup(RUNNING_KALLSYMS));
    const guint trusted_count = paths->len;
    g_ptr_array_extend_and_steal(paths, search_folder_paths(search, "kallsyms"));
    SearchResult result = SEARCH_MISSING;
    for (guint i = 0; i < paths->len && result < SEARCH_UNVERIFIED; i++) {
        const SearchResult tried = read_kallsyms(
            names, search, paths->pdata[i], i < trusted_count ? SEARCH_FOUND : SEARCH_UNVERIFIED);
        result = MAX(result, tried);
    }
    if (result >= SEARCH_UNVERIFIED || kernel->kind != BINARY_KERNEL)
        return result;
    const SearchResult of_image = read_elf(names, search);
    return MAX(result, of_image);
}

/* Code of one recording alone, which is not worth sharing. */
static SearchResult read_generated(BinaryNames *names, const SymbolSearch *search)
{
    SearchResult result = SEARCH_FOUND;
    bool is_new = false;
    FunctionTable *functions = &take_tables(names, NULL, NULL, &is_new)->functions;
    if (names->binary->kind == BINARY_JIT)
        result = jit_map_read(search, names->binary, functions);
    else
        function_table_add(functions, (Range){.end = UINT64_MAX},
                           (FunctionName){.name = span_of(names->binary->path)});
    ranges_seal(functions->ranges);
    cache_entry_unlock(names->tables);
    return result;
}

BinaryNames *binary_names_read(const SymbolSearch *search, const BinaryIdentity *binary)
{
    BinaryNames *names = g_new(BinaryNames, 1);
    *names = (BinaryNames){.binary = binary, .drops_suffixes = search->drops_suffixes};
    switch (binary->kind) {
    case BINARY_ELF:
    case BINARY_VDSO:
        names->result = read_elf(names, search);
        break;
    case BINARY_KERNEL:
    case BINARY_KERNEL_MODULES:
        names->result = read_kernel(names, search);
        break;
    case BINARY_JIT:
    case BINARY_FUNCTION:
        names->result = read_generated(names, search);
        break;
    }
    if (names->result < SEARCH_UNVERIFIED)
        g_clear_pointer(&names->tables, cache_entry_release);
    return names;
}

void binary_names_free(BinaryNames *names)
{
    g_clear_pointer(&names->tables, cache_entry_release);
    g_free(names);
}

static bool needs_evidence(const BinaryNames *names)
{
    return names->result == SEARCH_UNVERIFIED && names->binary->kind == BINARY_ELF;
}

SearchResult binary_names_result(const BinaryNames *names)
{
    return needs_evidence(names) ? weigh_call_evidence(names->evidence) : names->result;
}

bool binary_names_have_unreadable_dwarf(const BinaryNames *names)
{
    return names->has_unreadable_dwarf;
}

/* Naming. */

static bool find_address(const BinaryNames *names, const BinaryFiles *files, uint64_t offset,
                         uint64_t *address)
{
    const BinaryKind kind = names->binary->kind;
    *address = offset + names->shift;
    return (kind != BINARY_ELF && kind != BINARY_VDSO) ||
           elf_file_address(files->code ? files->code : files->debug, names->binary, offset,
                            address);
}

/* A module may have been unloaded since, and another have come to lie at its addresses. */
static bool is_of_other_module(const FunctionName *function, CodePlace place)
{
    return !g_str_equal(place.module, KERNEL_MODULE_NAME) &&
           !span_is(function->module, place.module);
}

static const FunctionName *find_function(const BinaryNames *names, const NameTables *tables,
                                         CodePlace place, GArray *frames)
{
    uint64_t address = 0;
    if (!find_address(names, &tables->files, place.offset - place.is_return, &address))
        return NULL;
    if (tables->debug_info)
        debug_info_frames(tables->debug_info, address, frames);
    const FunctionName *function = function_table_find(&tables->functions, address);
    /* A signal handler returns to the first byte of `__restore_rt`, with no call before it, so the
     * byte before is in no function. Only the full symbols that come with DWARF can show such a
     * gap. */
    if (!function && place.is_return && tables->debug_info)
        function = function_table_find(&tables->functions, address + 1);
    if (function && names->binary->kind == BINARY_KERNEL_MODULES &&
        is_of_other_module(function, place))
        return NULL;
    return function;
}

static void gather_evidence(BinaryNames *names, const NameTables *tables, CodePlace place)
{
    if (!needs_evidence(names) || !place.is_return || !tables->files.code)
        return;
    if (follows_call(tables->files.code, place.offset))
        names->evidence.after_call++;
    else
        names->evidence.elsewhere++;
}

static bool is_clone_of(Span symbol, Span function)
{
    return function.length > 0 && span_starts_with_span(symbol, function) &&
           span_starts_with(span_after(symbol, function.length), ".");
}

/* Fills in what DWARF did not give. */
static void complete_frames(const BinaryNames *names, const FunctionName *function, CodePlace place,
                            GArray *frames)
{
    if (frames->len == 0)
        g_array_append_vals(frames, &(Frame){0}, 1);
    /* The symbol is the name that users know: `malloc`, where DWARF has `__GI___libc_malloc`. */
    Span *name = &g_array_index(frames, Frame, 0).name;
    if (function && !(names->drops_suffixes && is_clone_of(function->name, *name)))
        *name = function->name;
    for (guint i = 0; i < frames->len; i++) {
        Frame *frame = &g_array_index(frames, Frame, i);
        frame->name = frame->name.length > 0 ? frame->name : SPAN(NAME_UNKNOWN);
        frame->module =
            function && function->module.length > 0 ? function->module : span_of(place.module);
    }
}

bool binary_names_frames(BinaryNames *names, CodePlace place, GArray *frames)
{
    const FunctionName *function = NULL;
    bool is_ambiguous = false;
    g_array_set_size(frames, 0);
    if (names->tables) {
        const NameTables *tables = cache_entry_lock(names->tables);
        function = find_function(names, tables, place, frames);
        gather_evidence(names, tables, place);
        is_ambiguous =
            names->binary->kind == BINARY_JIT &&
            function_table_is_ambiguous(&tables->functions, place.offset - place.is_return);
        cache_entry_unlock(names->tables);
    }
    /* A JIT's map may list `old` and later `new` at one address, with no times. If perf attached to
     * a running process, `old` was most likely gone by then, so the sample is `new`'s. If perf saw
     * the process start, it may be either's, and gets no name. */
    complete_frames(names, is_ambiguous && !names->binary->was_running ? NULL : function, place,
                    frames);
    return !is_ambiguous;
}
