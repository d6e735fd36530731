#include "analysis/names/identity.h"

#include "analysis/names/frame_names.h"

enum { MAX_FOLDERS = 32 };

/* Whether no input has these frames in more than one program. Then the program's name is not needed
 * to tell them apart, and `f` in `app-old` pairs with `f` in `app-new`. */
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
    const char *suffix = library_suffix(module);
    if (suffix)
        return span_between(module.data, suffix);
    /* A standard template is a library's code in the program's file. */
    const bool is_program = frame->kind == KIND_PROGRAM || frame->kind == KIND_LIBRARY;
    return is_program && has_one_program ? SPAN("/") : module;
}

/* `/v1/app.py` must pair with `/v2/app.py`, so a file goes by its base name. But an input with
 * `db/__init__.py` and `web/__init__.py` needs one folder more for those. The result has, by the
 * ids of `base_names`, the most trailing components that two files of one input share: 0 for
 * `app.py`, and 1 for `__init__.py`. */
static GArray *components_needed(UsedFrame *const *frames, size_t count, Symbols *base_names)
{
    GArray *needed = g_array_new(false, true, sizeof(unsigned));
    /* A set of paths and of their tails. `line` holds the input, and the module marks a whole path,
     * so that a file that comes twice is not taken for two. */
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

/* Where all frames that have a module agree on it, the key is cleared, so that `init` with no
 * module is the same function as `init` in libz. Likewise for files. */
static void clear_agreed_keys(UsedFrame *const *frames, size_t count)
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
    clear_agreed_keys(frames, count);
}
