/* libdw's own search for scopes walks a whole unit for each address. Here the ranges inside a scope
 * are indexed when an address first falls into it. */
#include "symbolize/debug_info.h"

#include "symbolize/ranges.h"
#include "symbolize/search.h"

#include <dwarf.h>

/* A unit, a function or an inlined call. */
typedef struct {
    Dwarf_Die die;
    Ranges *inner;    /* of the scopes directly inside; NULL until they are needed */
    const char *name; /* NULL until it is needed */
} Scope;

struct DebugInfo {
    ElfFile *supplement;
    bool wants_lines;
    Ranges *units;
    GArray *scopes;    /* Scope, which the items of all ranges count */
    GHashTable *paths; /* from a file's name, by libdw's pointer, to its whole path */
};

static Scope *scope_at(const DebugInfo *info, uint32_t index)
{
    return &g_array_index(info->scopes, Scope, index);
}

static void add_scope(DebugInfo *info, Dwarf_Die *die, Ranges *ranges)
{
    const guint count = ranges->len;
    Dwarf_Addr base = 0;
    Range range = {.item = info->scopes->len};
    for (ptrdiff_t at = 0; (at = dwarf_ranges(die, at, &base, &range.start, &range.end)) > 0;) {
        /* Linkers put the functions that they drop at 0 or 1, where they may cover real ones. */
        if (range.start > 1)
            ranges_add(ranges, range);
    }
    if (ranges->len > count)
        g_array_append_vals(info->scopes, &(Scope){.die = *die}, 1);
}

/* Whether an entry with `tag` can hold one with `wanted` that is not inside another scope. */
static bool may_hold(int tag, int wanted)
{
    switch (tag) {
    case DW_TAG_lexical_block:
    case DW_TAG_try_block:
    case DW_TAG_catch_block:
        return true;
    case DW_TAG_namespace:
    case DW_TAG_module:
    case DW_TAG_class_type:
    case DW_TAG_structure_type:
    case DW_TAG_union_type:
    case DW_TAG_subprogram:
        return wanted == DW_TAG_subprogram;
    default:
        return false;
    }
}

static Ranges *index_scopes(DebugInfo *info, Dwarf_Die outer, int wanted)
{
    enum { MAX_NESTING = 128 };
    Ranges *ranges = ranges_new();
    Dwarf_Die path[MAX_NESTING];
    for (size_t depth = dwarf_child(&outer, &path[0]) == 0; depth > 0;) {
        Dwarf_Die *die = &path[depth - 1];
        const int tag = dwarf_tag(die);
        if (tag == wanted)
            add_scope(info, die, ranges);
        if (depth < MAX_NESTING && may_hold(tag, wanted) && dwarf_child(die, &path[depth]) == 0) {
            depth++;
            continue;
        }
        while (depth > 0 && dwarf_siblingof(&path[depth - 1], &path[depth - 1]) != 0)
            depth--;
    }
    ranges_seal(ranges);
    return ranges;
}

static const char *text_attribute(Dwarf_Die *die, unsigned name)
{
    Dwarf_Attribute attribute;
    return dwarf_formstring(dwarf_attr_integrate(die, name, &attribute));
}

static uint64_t number_attribute(Dwarf_Die *die, unsigned name)
{
    Dwarf_Attribute attribute;
    Dwarf_Word number = 0;
    return dwarf_formudata(dwarf_attr_integrate(die, name, &attribute), &number) == 0 ? number : 0;
}

static char *path_in_unit(Dwarf_Die *unit, const char *name)
{
    const char *folder = text_attribute(unit, DW_AT_comp_dir);
    return folder && folder[0] == '/' ? g_canonicalize_filename(name, folder) : g_strdup(name);
}

/* With -gsplit-dwarf a unit's entries are in a .dwo file. libdw would open even a FIFO at that path
 * and wait for ever, so it is asked only for a regular file. */
static Dwarf_Die unit_with_entries(Dwarf_Die unit)
{
    const char *name = text_attribute(&unit, DW_AT_dwo_name);
    name = name ? name : text_attribute(&unit, DW_AT_GNU_dwo_name);
    g_autofree char *path = name ? path_in_unit(&unit, name) : NULL;
    Dwarf_Die split = {0};
    if (path && g_file_test(path, G_FILE_TEST_IS_REGULAR))
        dwarf_cu_info(unit.cu, NULL, NULL, NULL, &split, NULL, NULL, NULL);
    return split.addr ? split : unit;
}

/* The function in a unit, or the inlined call in any other scope; else NO_RANGE. */
static uint32_t inner_scope(DebugInfo *info, uint32_t outer, int tag, uint64_t address)
{
    if (!scope_at(info, outer)->inner) {
        const Dwarf_Die die = scope_at(info, outer)->die;
        Ranges *inner =
            index_scopes(info, tag == DW_TAG_subprogram ? unit_with_entries(die) : die, tag);
        scope_at(info, outer)->inner = inner;
    }
    return ranges_find(scope_at(info, outer)->inner, address);
}

static Span scope_name(Scope *scope)
{
    static const unsigned attributes[] = {DW_AT_linkage_name, DW_AT_MIPS_linkage_name, DW_AT_name};
    for (size_t i = 0; i < G_N_ELEMENTS(attributes) && !scope->name; i++)
        scope->name = text_attribute(&scope->die, attributes[i]);
    return span_of(scope->name ? scope->name : "");
}

static void set_line(DebugInfo *info, Dwarf_Die *unit, const char *file, uint64_t line,
                     Frame *frame)
{
    if (!file || line == 0 || line > UINT32_MAX)
        return;
    char *path = g_hash_table_lookup(info->paths, file);
    if (!path) {
        path = path_in_unit(unit, file);
        g_hash_table_insert(info->paths, (char *)file, path);
    }
    frame->line_file = span_of(path);
    frame->line = (uint32_t)line;
}

static void set_calling_line(DebugInfo *info, Dwarf_Die *unit, Dwarf_Die *call, Frame *caller)
{
    Dwarf_Files *files = NULL;
    if (dwarf_getsrcfiles(unit, &files, NULL) != 0)
        return;
    const char *file = dwarf_filesrc(files, number_attribute(call, DW_AT_call_file), NULL, NULL);
    set_line(info, unit, file, number_attribute(call, DW_AT_call_line), caller);
}

static void set_running_line(DebugInfo *info, Dwarf_Die *unit, uint64_t address, Frame *frame)
{
    Dwarf_Line *row = dwarf_getsrc_die(unit, address);
    int line = 0;
    if (row && dwarf_lineno(row, &line) == 0)
        set_line(info, unit, dwarf_linesrc(row, NULL, NULL), (uint64_t)line, frame);
}

/* GCC splits a function in two and may inline the rest again. That looks like recursion, but the
 * call stands at the function's own name. */
static bool is_rest_of(Scope *call, Span caller)
{
    return span_equals(scope_name(call), caller) &&
           number_attribute(&call->die, DW_AT_call_line) ==
               number_attribute(&call->die, DW_AT_decl_line) &&
           number_attribute(&call->die, DW_AT_call_column) ==
               number_attribute(&call->die, DW_AT_decl_column);
}

void debug_info_frames(DebugInfo *info, uint64_t address, GArray *frames)
{
    uint32_t scope = ranges_find(info->units, address);
    if (scope == NO_RANGE)
        return;
    Dwarf_Die unit = scope_at(info, scope)->die;
    scope = inner_scope(info, scope, DW_TAG_subprogram, address);
    Frame frame = {.name = scope == NO_RANGE ? SPAN("") : scope_name(scope_at(info, scope))};
    while (scope != NO_RANGE &&
           (scope = inner_scope(info, scope, DW_TAG_inlined_subroutine, address)) != NO_RANGE) {
        if (is_rest_of(scope_at(info, scope), frame.name))
            continue;
        if (info->wants_lines)
            set_calling_line(info, &unit, &scope_at(info, scope)->die, &frame);
        g_array_append_val(frames, frame);
        frame = (Frame){.name = scope_name(scope_at(info, scope)), .is_inlined = true};
    }
    if (info->wants_lines)
        set_running_line(info, &unit, address, &frame);
    g_array_append_val(frames, frame);
}

DebugInfo *debug_info_new(const SymbolSearch *search, ElfFile *file)
{
    const char *const sections[] = {
        "info",     "abbrev",      "str",
        "line_str", "str_offsets", "addr",
        "ranges",   "rnglists",    search->wants_lines ? "line" : NULL,
        NULL,
    };
    g_autoptr(ElfFile) supplement = search_supplement(search, file);
    Dwarf *dwarf = elf_file_open_dwarf(file, sections);
    if (!dwarf)
        return NULL;
    if (supplement && elf_file_open_dwarf(supplement, sections))
        dwarf_setalt(dwarf, supplement->dwarf);

    DebugInfo *info = g_new(DebugInfo, 1);
    *info = (DebugInfo){
        .supplement = g_steal_pointer(&supplement),
        .wants_lines = search->wants_lines,
        .units = ranges_new(),
        .scopes = g_array_new(false, false, sizeof(Scope)),
        .paths = g_hash_table_new_full(NULL, NULL, NULL, g_free),
    };
    /* clang writes no .debug_aranges, so each unit is asked. */
    Dwarf_Die die;
    for (Dwarf_CU *unit = NULL; dwarf_get_units(dwarf, unit, &unit, NULL, NULL, &die, NULL) == 0;) {
        if (die.addr)
            add_scope(info, &die, info->units);
    }
    ranges_seal(info->units);
    return info;
}

void debug_info_free(DebugInfo *info)
{
    for (uint32_t i = 0; i < info->scopes->len; i++)
        g_clear_pointer(&scope_at(info, i)->inner, ranges_free);
    g_array_unref(info->scopes);
    ranges_free(info->units);
    g_hash_table_unref(info->paths);
    g_clear_pointer(&info->supplement, elf_file_free);
    g_free(info);
}
