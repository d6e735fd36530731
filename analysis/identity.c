#include "analysis/identity.h"

#include "analysis/frame_names.h"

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

static uint32_t count_files(UsedFrame *const *frames, size_t count, unsigned components)
{
    g_autoptr(Symbols) files = symbols_new();
    for (size_t i = 0; i < count; i++)
        symbols_intern_frame(files, &(Frame){.name = path_tail(frames[i]->frame.file, components),
                                             .line = frames[i]->input});
    return files->count;
}

/* Builds lie in different folders, so a path counts only as far as one input needs it. */
static unsigned components_needed(UsedFrame *const *frames, size_t count)
{
    bool differ = false;
    for (size_t i = 1; i < count; i++)
        differ |= frames[i]->input == frames[i - 1]->input &&
                  !span_equals(frames[i]->frame.file, frames[i - 1]->frame.file);
    const uint32_t whole = differ ? count_files(frames, count, MAX_FOLDERS) : 0;
    unsigned components = 1;
    while (differ && count_files(frames, count, components) < whole)
        components++;
    return components;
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
    const unsigned components = components_needed(frames, count);
    for (size_t i = 0; i < count; i++) {
        frames[i]->module_key = module_key(&frames[i]->frame, has_one_program);
        frames[i]->file_key = path_tail(frames[i]->frame.file, components);
    }
    fill_missing_keys(frames, count);
}
