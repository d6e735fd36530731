#include "analysis/names/projection.h"

#include "analysis/functions.h"
#include "analysis/names/frame_names.h"
#include "analysis/names/identity.h"

#include <math.h>

typedef struct {
    Profile *const *profiles;
    size_t count;
    Projection projection;
    Symbols *names;          /* of the functions, in which each `frame.name` lies */
    GArray *frames;          /* UsedFrame, input after input */
    GArray *name_of;         /* SymbolId of `names`, for each of those */
    Symbols *projected;      /* the result */
    bool has_several_inputs; /* and so perhaps several builds */
} Aligner;

static bool keeps_names(const Profile *profile, Projection projection)
{
    return projection >= PROJECT_SPELLINGS || profile_has_rows(profile);
}

static void gather_frames(Aligner *aligner, uint32_t input)
{
    const Profile *profile = aligner->profiles[input];
    const bool is_literal = keeps_names(profile, aligner->projection);
    g_autofree bool *is_used = profile_used_symbols(profile);
    g_autoptr(GString) scratch = g_string_new(NULL);
    bool has_modules = !aligner->has_several_inputs;
    for (SymbolId id = 0; id < profile->symbols->count && !has_modules; id++)
        has_modules = profile_symbol(profile, id)->module != NULL;
    for (SymbolId id = 0; id < profile->symbols->count; id++) {
        if (!is_used[id])
            continue;
        const Symbol *symbol = profile_symbol(profile, id);
        Frame frame = is_literal ? symbol_frame(symbol) : frame_of_function(symbol, scratch);
        if (!is_literal && aligner->has_several_inputs && kind_is_function(frame.kind))
            frame.name = name_without_build_suffix(frame.name);
        const SymbolId name = symbols_intern(aligner->names, frame.name, frame.kind);
        frame.name = symbol_name(&aligner->names->items[name]);
        const UsedFrame used = {frame, input, id, SPAN(""), SPAN(""), has_modules};
        g_array_append_val(aligner->frames, used);
        g_array_append_val(aligner->name_of, name);
    }
}

/* A counting sort by name, which keeps the order of the inputs. */
static void identify_functions(const Aligner *aligner)
{
    const SymbolId *name_of = (const SymbolId *)aligner->name_of->data;
    g_autofree size_t *ends = g_new0(size_t, aligner->names->count + 1);
    g_autofree UsedFrame **sorted = g_new(UsedFrame *, aligner->frames->len + 1);
    for (guint i = 0; i < aligner->frames->len; i++)
        ends[name_of[i] + 1]++;
    for (SymbolId name = 1; name < aligner->names->count; name++)
        ends[name] += ends[name - 1];
    for (guint i = 0; i < aligner->frames->len; i++)
        sorted[ends[name_of[i]]++] = &g_array_index(aligner->frames, UsedFrame, i);
    size_t start = 0;
    for (SymbolId name = 0; name < aligner->names->count; start = ends[name++]) {
        if (ends[name] - start > 1)
            identify_namesakes(sorted + start, ends[name] - start);
    }
}

/* What the frames of one function say of it together. */
static void describe_function(UsedFrame *function, const Frame *frame)
{
    Frame *known = &function->frame;
    known->kind = known->kind == KIND_UNSTATED ? frame->kind : known->kind;
    known->module = known->module.length > 0 ? known->module : frame->module;
    known->file = known->file.length > 0 ? known->file : frame->file;
    known->line_file = known->line_file.length > 0 ? known->line_file : frame->line_file;
    known->is_inlined &= frame->is_inlined;
    known->line = 0;
}

static SymbolId add_function(Symbols *projected, const UsedFrame *function)
{
    const SymbolId id = symbols_intern_frame(projected, &function->frame);
    if (function->file_key.length > 0)
        symbols_qualify(projected, id, function->file_key);
    else if (function->module_key.length > 0)
        symbols_qualify(projected, id, function->frame.module);
    return id;
}

/* For each used frame, its function among the projected symbols. */
static SymbolId *add_functions(const Aligner *aligner)
{
    SymbolId *function_of = g_new0(SymbolId, aligner->frames->len + 1);
    g_autoptr(Symbols) keys = symbols_new();
    g_autoptr(GArray) functions =
        g_array_sized_new(false, false, sizeof(UsedFrame), aligner->frames->len);
    for (guint i = 0; i < aligner->frames->len; i++) {
        const UsedFrame *used = &g_array_index(aligner->frames, UsedFrame, i);
        const Frame key = {used->frame.name, used->module_key, used->file_key,
                           .kind = used->frame.kind};
        function_of[i] = symbols_intern_frame(keys, &key);
        if (function_of[i] == functions->len)
            g_array_append_vals(functions, used, 1);
        describe_function(&g_array_index(functions, UsedFrame, function_of[i]), &used->frame);
    }
    g_autofree SymbolId *ids = g_new(SymbolId, functions->len + 1);
    for (guint i = 0; i < functions->len; i++)
        ids[i] = add_function(aligner->projected, &g_array_index(functions, UsedFrame, i));
    for (guint i = 0; i < aligner->frames->len; i++)
        function_of[i] = ids[function_of[i]];
    return function_of;
}

/* A line has its function's module and file, by which function_lines() finds it. */
static SymbolId add_line(const Aligner *aligner, const UsedFrame *used, SymbolId function)
{
    Frame line = symbol_frame(&aligner->projected->items[function]);
    line.line = used->frame.line;
    line.line_file = used->frame.line_file.length > 0 ? used->frame.line_file : used->frame.file;
    if (aligner->projection != PROJECT_LINES)
        return symbols_intern_frame(aligner->projected, &line);
    const bool is_spelled = profile_symbol(aligner->profiles[used->input], used->symbol)->line == 0;
    const Span file = is_spelled ? line.line_file : path_tail(line.line_file, 1);
    g_autofree char *name =
        g_strdup_printf("%.*s (%.*s%s%u)", SPAN_ARGS(line.name), SPAN_ARGS(file),
                        file.length > 0 ? ":" : "line ", line.line);
    line.name = span_of(name);
    return symbols_intern_frame(aligner->projected, &line);
}

static void weigh_lines(Profile *profile, const SymbolId *line_of)
{
    g_autofree FunctionWeight *weights = NULL;
    for (SymbolId id = 0; id < profile->symbols->count; id++) {
        if (line_of[id] == NO_SYMBOL)
            continue;
        weights = weights ? weights : functions_by_symbol(profile);
        if (weights[id].total > 0)
            g_array_append_val(profile->lines, weights[id]);
    }
}

/* An input that has lines but no stacks has nothing to say of who called a line. */
static void replace_functions_by_lines(Profile *profile)
{
    const double total = tree_total(profile->tree);
    g_autofree bool *none = g_new0(bool, profile->symbols->count + 1);
    profile_adopt(profile, transform_filter(profile->tree, none, true));
    double rest = total;
    for (guint i = 0; i < profile->lines->len; i++) {
        const FunctionWeight *line = &g_array_index(profile->lines, FunctionWeight, i);
        tree_add(profile->tree, tree_child(profile->tree, ROOT, line->symbol), line->self);
        rest -= line->self;
    }
    if (rest > 1e-9 * total) {
        const SymbolId unlisted =
            symbols_intern(profile->symbols, SPAN(NAME_NOT_LISTED), KIND_PLACEHOLDER);
        tree_add(profile->tree, tree_child(profile->tree, ROOT, unlisted), rest);
    }
    g_array_append_vals(g_array_set_size(profile->stated, 0), profile->lines->data,
                        profile->lines->len);
    g_array_set_size(profile->calls, 0);
    g_array_set_size(profile->runs, 0);
    profile_sum(profile);
}

/* Both maps are indexed by the profile's old symbols. */
static void project_profile(const Aligner *aligner, Profile *profile, const SymbolId *mapped,
                            const SymbolId *line_of)
{
    const bool states_lines = profile->lines->len > 0;
    if (!states_lines)
        weigh_lines(profile, line_of);
    g_autoptr(GArray) lines = g_array_copy(profile->lines);
    g_array_set_size(profile->lines, 0);
    profile_map_symbols(profile, aligner->projected, mapped);
    for (guint i = 0; i < lines->len; i++) {
        FunctionWeight line = g_array_index(lines, FunctionWeight, i);
        line.symbol = line_of[line.symbol];
        if (line.symbol != NO_SYMBOL)
            g_array_append_val(profile->lines, line);
    }
    if (states_lines && aligner->projection == PROJECT_LINES)
        replace_functions_by_lines(profile);
}

static void project_all(const Aligner *aligner, const SymbolId *function_of)
{
    guint next = 0;
    for (uint32_t input = 0; input < aligner->count; input++) {
        Profile *profile = aligner->profiles[input];
        const bool has_lines = !keeps_names(profile, aligner->projection);
        g_autofree SymbolId *mapped = g_new0(SymbolId, profile->symbols->count + 1);
        g_autofree SymbolId *line_of = g_new0(SymbolId, profile->symbols->count + 1);
        for (SymbolId id = 0; id < profile->symbols->count; id++)
            mapped[id] = line_of[id] = NO_SYMBOL;
        for (; next < aligner->frames->len; next++) {
            const UsedFrame *used = &g_array_index(aligner->frames, UsedFrame, next);
            if (used->input != input)
                break;
            mapped[used->symbol] = function_of[next];
            if (has_lines && used->frame.line > 0)
                line_of[used->symbol] = add_line(aligner, used, function_of[next]);
            if (line_of[used->symbol] != NO_SYMBOL && aligner->projection == PROJECT_LINES)
                mapped[used->symbol] = line_of[used->symbol];
        }
        project_profile(aligner, profile, mapped, line_of);
    }
}

/* Most inputs name nothing but functions, and may be large. */
static bool is_projected(const Profile *profile, Projection projection)
{
    g_autoptr(GString) scratch = g_string_new(NULL);
    for (SymbolId id = 0; id < profile->symbols->count; id++) {
        const Symbol *symbol = profile_symbol(profile, id);
        if (symbol->namesake != id)
            return false;
        if (!keeps_names(profile, projection) &&
            (symbol->line > 0 || frame_of_function(symbol, scratch).name.length != symbol->length))
            return false;
    }
    return true;
}

void profiles_align(Profile *const *profiles, size_t count, Projection projection)
{
    const bool has_several_inputs = profiles[0]->input != profiles[count - 1]->input;
    if (!has_several_inputs && is_projected(profiles[0], projection))
        return;
    g_autoptr(Symbols) names = symbols_new();
    g_autoptr(Symbols) projected = symbols_new();
    g_autoptr(GArray) frames =
        g_array_sized_new(false, false, sizeof(UsedFrame), profiles[0]->symbols->count);
    g_autoptr(GArray) name_of = g_array_new(false, false, sizeof(SymbolId));
    /* The used frames borrow from the old tables. */
    g_autoptr(GPtrArray) old_tables = g_ptr_array_new_with_free_func((GDestroyNotify)symbols_free);
    Aligner aligner = {profiles, count,   projection, names,
                       frames,   name_of, projected,  has_several_inputs};
    for (uint32_t input = 0; input < count; input++) {
        g_ptr_array_add(old_tables, symbols_share(profiles[input]->symbols));
        gather_frames(&aligner, input);
    }
    if (projection != PROJECT_NAMES)
        identify_functions(&aligner);
    g_autofree SymbolId *function_of = add_functions(&aligner);
    project_all(&aligner, function_of);
    projected->exceeded = names->exceeded ? names->exceeded : projected->exceeded;
}

Span symbol_function_name(const Symbol *symbol)
{
    const char *open = symbol->line > 0 ? place_parenthesis(symbol_name(symbol)) : NULL;
    return open ? span_between(symbol->name, open - 1) : symbol_name(symbol);
}

GArray *function_lines(const Profile *profile, SymbolId function)
{
    const Symbol *owner = profile_symbol(profile, function);
    GArray *lines = g_array_new(false, false, sizeof(FunctionWeight));
    g_autoptr(GHashTable) place_of = g_hash_table_new(NULL, NULL); /* from 1 */
    for (guint i = 0; i < profile->lines->len; i++) {
        const FunctionWeight *weight = &g_array_index(profile->lines, FunctionWeight, i);
        const Symbol *line = profile_symbol(profile, weight->symbol);
        if (line->namesake != owner->namesake || line->module != owner->module ||
            line->file != owner->file)
            continue;
        guint place = GPOINTER_TO_UINT(g_hash_table_lookup(place_of, line));
        if (place == 0) {
            place = g_array_append_vals(lines, &(FunctionWeight){.symbol = weight->symbol}, 1)->len;
            g_hash_table_insert(place_of, (gpointer)line, GUINT_TO_POINTER(place));
        }
        g_array_index(lines, FunctionWeight, place - 1).self += weight->self;
        g_array_index(lines, FunctionWeight, place - 1).total += fmax(weight->total, weight->self);
    }
    g_array_sort(lines, compare_function_totals);
    return lines;
}
