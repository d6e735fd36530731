#include "analysis/names/identity.h"

#include "analysis/names/frame_names.h"

enum { MAX_FOLDERS = 32 };

/* Two builds may call their program `app-old` and `app-new`. */
static bool has_one_program_an_input(UsedFrame *const *frames, size_t count)
{
    const UsedFrame *last = NULL;
    for (size_t i = 0; i < count; i++) {
        const UsedFrame *used = frames[i];
        if (used->frame.kind != KIND_PROGRAM || used->frame.module.length == 0)
            continue;
        if (last && last->input == used->input &&
            !span_equals(last->frame.module, used->frame.module))
            return false;
        last = used;
    }
    return true;
}

static Span module_key(const Frame *frame, bool has_one_program)
{
    const Span module = frame->module;
    /* A JIT's map is named after the process, and the kernel after where its symbols were found. */
    if (module.length == 0 || span_starts_with(module, "perf-") ||
        span_starts_with(module, "jitted-"))
        return SPAN("");
    if (span_starts_with(module, "vmlinu") || span_starts_with(module, "kernel.kallsyms"))
        return SPAN("kernel");
    const char *version = span_find(module, ".so");
    if (version)
        return span_between(module.data, version);
    /* A standard template is a library's code in the program's file. */
    const bool is_program = frame->kind == KIND_PROGRAM || frame->kind == KIND_LIBRARY;
    return is_program && has_one_program ? SPAN("/") : module;
}

/* Builds lie in different folders, so a path counts only as far as one input needs it to tell files
 * of one base name apart. `app.py` pairs across checkouts, whatever `db/__init__.py` needs. The
 * result has, by the ids of `base_names`, the most components that two such files share. */
static GArray *components_needed(UsedFrame *const *frames, size_t count, Symbols *base_names)
{
    GArray *needed = g_array_new(false, true, sizeof(unsigned));
    g_autoptr(Symbols) seen = symbols_new();
    for (size_t i = 0; i < count; i++) {
        const Span file = frames[i]->frame.file;
        const SymbolId base = symbols_intern(base_names, path_tail(file, 1), KIND_UNSTATED);
        g_array_set_size(needed, base_names->count);
        unsigned *components = &g_array_index(needed, unsigned, base);
        const uint32_t files = seen->count;
        if (symbols_intern_frame(
                seen, &(Frame){.name = file, .module = SPAN("whole"), .line = frames[i]->input}) <
            files)
            continue;
        for (unsigned tail = 1; tail <= MAX_FOLDERS; tail++) {
            const uint32_t known = seen->count;
            const Frame key = {.name = path_tail(file, tail), .line = frames[i]->input};
            if (symbols_intern_frame(seen, &key) < known)
                *components = MAX(*components, tail);
            if (key.name.length == file.length)
                break;
        }
    }
    return needed;
}

typedef struct {
    Span key;
    bool varies;
} Agreement;

static void agree(Agreement *agreement, Span key)
{
    if (agreement->key.length == 0)
        agreement->key = key;
    agreement->varies |= key.length > 0 && !span_equals(key, agreement->key);
}

/* A frame that names no module or file is the one function that the others name, if there is one.
 */
static void fill_missing_keys(UsedFrame *const *frames, size_t count)
{
    Agreement module = {SPAN(""), false};
    Agreement file = {SPAN(""), false};
    for (size_t i = 0; i < count; i++) {
        agree(&module, frames[i]->module_key);
        agree(&file, frames[i]->file_key);
    }
    for (size_t i = 0; i < count; i++) {
        frames[i]->module_key = module.varies ? frames[i]->module_key : SPAN("");
        frames[i]->file_key = file.varies ? frames[i]->file_key : SPAN("");
    }
}

void identify_namesakes(UsedFrame *const *frames, size_t count)
{
    const bool has_one_program = has_one_program_an_input(frames, count);
    g_autoptr(Symbols) base_names = NULL;
    g_autoptr(GArray) needed = NULL;
    /* Folded text names no modules, so beside it functions pair by their names. */
    bool has_modules = true;
    for (size_t i = 0; i < count; i++) {
        has_modules &= frames[i]->input_has_modules;
        if (!needed && i > 0 && frames[i]->input == frames[i - 1]->input &&
            !span_equals(frames[i]->frame.file, frames[i - 1]->frame.file))
            needed = components_needed(frames, count, base_names = symbols_new());
    }
    for (size_t i = 0; i < count; i++) {
        const Span file = frames[i]->frame.file;
        const unsigned shared =
            needed ? g_array_index(needed, unsigned,
                                   symbols_find(base_names, path_tail(file, 1), false))
                   : 0;
        frames[i]->module_key =
            has_modules ? module_key(&frames[i]->frame, has_one_program) : SPAN("");
        frames[i]->file_key = path_tail(file, shared + 1);
    }
    fill_missing_keys(frames, count);
}
