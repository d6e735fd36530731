#include "symbolize/binary_names.h"

#include "symbolize/debug_info.h"
#include "symbolize/elf_symbols.h"
#include "symbolize/search.h"
#include "symbolize/text_symbols.h"

struct BinaryNames {
    const BinaryIdentity *binary;
    bool drops_suffixes;
    BinaryFiles files;
    FunctionTable functions;
    DebugInfo *debug_info; /* or NULL */
    uint64_t shift;        /* from a recorded address of the kernel to one of `functions` */
};

static void read_elf(BinaryNames *names, const SymbolSearch *search)
{
    names->files = search_binary(search, names->binary);
    ElfFile *const files[] = {names->files.debug, names->files.code};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        if (!files[i])
            continue;
        elf_symbols_read(files[i], &names->functions);
        if (!names->debug_info && elf_file_has_dwarf(files[i], "info"))
            names->debug_info = debug_info_new(search, files[i]);
    }
}

static void read_kernel(BinaryNames *names, const SymbolSearch *search)
{
    const BinaryIdentity *kernel = names->binary;
    names->files.result = kallsyms_read(search, kernel, &names->functions, &names->shift);
    if (names->files.result == SEARCH_FOUND || kernel->kind != BINARY_KERNEL ||
        kernel->anchor_address == 0)
        return;
    g_auto(BinaryFiles) files = search_binary(search, kernel);
    ElfFile **image = files.debug ? &files.debug : &files.code;
    const uint64_t anchor = *image ? elf_symbols_address_of(*image, kernel->anchor) : 0;
    if (anchor == 0)
        return;
    elf_symbols_read(*image, &names->functions);
    names->shift = anchor - kernel->anchor_address;
    names->files = (BinaryFiles){SEARCH_FOUND, g_steal_pointer(image), NULL};
}

BinaryNames *binary_names_read(const SymbolSearch *search, const BinaryIdentity *binary)
{
    BinaryNames *names = g_new(BinaryNames, 1);
    *names = (BinaryNames){.binary = binary,
                           .drops_suffixes = search->drops_suffixes,
                           .functions = function_table_new()};
    switch (binary->kind) {
    case BINARY_ELF:
    case BINARY_VDSO:
        read_elf(names, search);
        break;
    case BINARY_JIT:
        names->files.result = jit_map_read(search, binary, &names->functions);
        break;
    case BINARY_KERNEL:
    case BINARY_KERNEL_MODULES:
        read_kernel(names, search);
        break;
    case BINARY_FUNCTION:
        names->files.result = SEARCH_FOUND;
        function_table_add(&names->functions, (Range){.end = UINT64_MAX},
                           (FunctionName){.name = span_of(binary->path)});
        break;
    }
    ranges_seal(names->functions.ranges);
    return names;
}

void binary_names_free(BinaryNames *names)
{
    g_clear_pointer(&names->debug_info, debug_info_free);
    function_table_clear(&names->functions);
    binary_files_clear(&names->files);
    g_free(names);
}

SearchResult binary_names_result(const BinaryNames *names)
{
    return names->files.result;
}

static bool find_address(const BinaryNames *names, uint64_t offset, uint64_t *address)
{
    const BinaryKind kind = names->binary->kind;
    const ElfFile *file = names->files.code ? names->files.code : names->files.debug;
    *address = offset + names->shift;
    return (kind != BINARY_ELF && kind != BINARY_VDSO) ||
           (file && elf_file_address(file, names->binary, offset, address));
}

/* A module may have been unloaded since, and another have come to lie at its addresses. */
static bool is_of_other_module(const FunctionName *function, CodePlace place)
{
    return !g_str_equal(place.module, KERNEL_MODULE_NAME) &&
           !span_is(function->module, place.module);
}

static const FunctionName *find_function(BinaryNames *names, CodePlace place, GArray *frames)
{
    uint64_t address = 0;
    if (!find_address(names, place.offset - place.is_return, &address))
        return NULL;
    if (names->debug_info)
        debug_info_frames(names->debug_info, address, frames);
    const FunctionName *function = function_table_find(&names->functions, address);
    /* A signal handler returns to the first byte of a function that never called it. */
    if (!function && place.is_return && names->debug_info)
        function = function_table_find(&names->functions, address + 1);
    if (function && names->binary->kind == BINARY_KERNEL_MODULES &&
        is_of_other_module(function, place))
        return NULL;
    return function;
}

static bool is_clone_of(Span symbol, Span function)
{
    return function.length > 0 && span_starts_with_span(symbol, function) &&
           span_starts_with(span_after(symbol, function.length), ".");
}

void binary_names_frames(BinaryNames *names, CodePlace place, GArray *frames)
{
    g_array_set_size(frames, 0);
    const FunctionName *function = find_function(names, place, frames);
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
