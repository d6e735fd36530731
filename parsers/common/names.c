#include "parsers/common/names.h"

#include "model/text.h"
#include "parsers/common/demangle.h"
#include "parsers/common/scan.h"

static bool is_bracketed(Span name)
{
    return name.length > 2 && name.data[0] == '[' && span_end(name)[-1] == ']';
}

Span module_short_name(Span module)
{
    take_suffix(&module, " (deleted)");
    if (span_is(module, NAME_UNKNOWN) || span_is(module, "unknown") || span_is(module, "inlined"))
        return SPAN("");
    if (is_bracketed(module))
        return (Span){module.data + 1, module.length - 2};
    const char *slash = span_find_last(module, '/');
    return slash ? span_from(module, slash + 1) : module;
}

FrameKind kind_of_module(Span module)
{
    const Span name = module_short_name(module);
    if (name.length == 0)
        return KIND_UNSTATED;
    if ((span_starts_with(name, "perf-") && span_ends_with(name, ".map")) ||
        span_starts_with(name, "jitted-") || span_starts_with(module, "[JIT]") ||
        span_is(name, "anon") || span_starts_with(name, "anon_") || span_starts_with(name, "anon:"))
        return KIND_JIT;
    if (span_ends_with(name, ".so") || span_contains(name, ".so.") || span_is(name, "vsyscall") ||
        span_starts_with(name, "vdso") || span_ends_with(name, ".dylib") ||
        span_ends_with(name, ".dll"))
        return KIND_LIBRARY;
    if (span_is(module, "[heap]") || span_is(module, "[stack]"))
        return KIND_PROGRAM;
    if (is_bracketed(module) || span_starts_with(name, "vmlinu") || span_ends_with(name, ".ko") ||
        span_contains(name, ".ko.") || span_starts_with(name, "kernel.kallsyms") ||
        span_is(name, "kcore") || span_starts_with(name, "bpf_prog_"))
        return KIND_KERNEL;
    return KIND_PROGRAM;
}

bool has_bad_bytes(Span text)
{
    return text.length > 0 && !g_utf8_validate_len(text.data, text.length, NULL);
}

/* The kernel cuts the name of a command at a number of bytes, which may be inside a character. */
static bool has_bad_name(const Symbol *spelled)
{
    const char *end = NULL;
    const Span name = symbol_name(spelled);
    return !text_is_plain(name) && !g_utf8_validate_len(name.data, name.length, &end) &&
           (spelled->kind != KIND_COMMAND ||
            g_utf8_get_char_validated(end, span_end(name) - end) != (gunichar)-2);
}

void spellings_init(Spellings *spellings)
{
    *spellings = (Spellings){symbols_new(), g_array_new(false, false, sizeof(SymbolId)), false};
}

void spellings_clear(Spellings *spellings)
{
    g_clear_pointer(&spellings->spelled, symbols_free);
    g_clear_pointer(&spellings->resolved, g_array_unref);
}

static void take_kind_suffix(Frame *frame)
{
    if (frame->name.length <= strlen("_[k]"))
        return;
    if (take_suffix(&frame->name, "_[k]"))
        frame->kind = KIND_KERNEL;
    else if (take_suffix(&frame->name, "_[j]"))
        frame->kind = KIND_JIT;
    else if (take_suffix(&frame->name, "_[i]"))
        frame->is_inlined = true;
}

static FrameKind kind_by_shape(Span name, FrameKind otherwise)
{
    if (span_is(name, NAME_ASLEEP))
        return KIND_ASLEEP;
    if (span_is(name, NAME_ON_DISK))
        return KIND_ON_DISK;
    if (span_is(name, NAME_RUNNABLE))
        return KIND_RUNNABLE;
    if (span_is(name, NAME_TRUNCATED) || span_is(name, NAME_NOT_LISTED) || span_is(name, "[...]"))
        return KIND_PLACEHOLDER;
    const bool is_module = is_bracketed(name) && !span_contains(name, " ");
    return is_module || span_is_address(name) ? KIND_NO_SYMBOL : otherwise;
}

/* Points `text` at a clean copy, which is returned, if it needs one. */
static char *clean(Span *text)
{
    char *copy = text_is_plain(*text) ? NULL : text_clean(*text);
    *text = copy ? span_of(copy) : *text;
    return copy;
}

/* py-spy and .NET name a process by its command line, which may hold secrets:
 * `process 12:"python app.py --token=..."` and `Process64 app (12) Args: --token=...`. */
static Span without_arguments(Span name)
{
    Span rest = name;
    if (take_prefix(&rest, "process ") && take_digits(&rest).length > 0 &&
        span_starts_with(rest, ":\""))
        return span_between(name.data, rest.data);
    const char *arguments = span_starts_with(name, "Process") ? span_find(name, ") Args:") : NULL;
    return arguments ? span_between(name.data, arguments + 1) : name;
}

/* Returns the new name, which `frame` then borrows, if it is no part of the old one. */
static char *name_function(Frame *frame)
{
    frame->is_inlined |= span_is(frame->module, "inlined");
    if (frame->kind == KIND_UNSTATED)
        frame->kind = kind_of_module(frame->module);
    frame->module = module_short_name(frame->module);
    take_kind_suffix(frame);
    frame->name = frame->name.length > 0 ? name_without_offset(frame->name) : SPAN(NAME_UNKNOWN);
    frame->kind = kind_by_shape(frame->name, frame->kind);
    char *name = span_is(frame->name, NAME_UNKNOWN) && frame->module.length > 0
                     ? g_strdup_printf("[%.*s]", SPAN_ARGS(span_head(frame->module, 254)))
                     : demangle(frame->name);
    frame->name = name ? span_of(name) : frame->name;
    return name;
}

static SymbolId resolve(const Symbol *spelled, Symbols *symbols)
{
    Frame frame = symbol_frame(spelled);
    frame.name = without_arguments(frame.name);

    G_GNUC_UNUSED g_autofree char *named =
        frame.kind == KIND_COMMAND ? NULL : name_function(&frame);
    char *copies[] = {clean(&frame.name), clean(&frame.module), clean(&frame.file),
                      clean(&frame.line_file)};
    const SymbolId id = symbols_intern_frame(symbols, &frame);
    symbols_describe(symbols, id, frame.kind, SPAN(""));
    for (size_t i = 0; i < G_N_ELEMENTS(copies); i++)
        g_free(copies[i]);
    return id;
}

const SymbolId *spellings_resolve(Spellings *spellings, Symbols *symbols)
{
    for (SymbolId id = spellings->resolved->len; id < spellings->spelled->count; id++) {
        const SymbolId symbol = resolve(&spellings->spelled->items[id], symbols);
        spellings->has_bad_bytes |= has_bad_name(&spellings->spelled->items[id]);
        g_array_append_val(spellings->resolved, symbol);
    }
    if (spellings->spelled->exceeded)
        symbols->exceeded = spellings->spelled->exceeded;
    return (const SymbolId *)spellings->resolved->data;
}
