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
    const char *slash = module.length > 0 ? memrchr(module.data, '/', module.length) : NULL;
    return slash ? span_between(slash + 1, span_end(module)) : module;
}

FrameKind kind_of_module(Span module)
{
    const Span name = module_short_name(module);
    if (name.length == 0)
        return span_is(module, "inlined") ? KIND_INLINED : KIND_UNSTATED;
    if ((span_starts_with(name, "perf-") && span_ends_with(name, ".map")) ||
        span_starts_with(name, "jitted-") || span_starts_with(module, "[JIT]") ||
        span_starts_with(name, "anon"))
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

void spellings_init(Spellings *spellings)
{
    *spellings = (Spellings){symbols_new(), g_array_new(false, false, sizeof(SymbolId))};
}

void spellings_clear(Spellings *spellings)
{
    g_clear_pointer(&spellings->spelled, symbols_free);
    g_clear_pointer(&spellings->resolved, g_array_unref);
}

static SymbolId add_unknown(Spellings *spellings, Span module)
{
    char name[256];
    const Span short_name = span_head(module_short_name(module), sizeof name - 2);
    if (short_name.length == 0)
        return symbols_intern(spellings->spelled, SPAN(NAME_UNKNOWN), KIND_NO_SYMBOL);
    name[0] = '[';
    memcpy(name + 1, short_name.data, short_name.length);
    name[short_name.length + 1] = ']';
    const SymbolId id =
        symbols_intern(spellings->spelled, (Span){name, short_name.length + 2}, KIND_NO_SYMBOL);
    symbols_describe(spellings->spelled, id, KIND_NO_SYMBOL, short_name);
    return id;
}

SymbolId spellings_add(Spellings *spellings, Span name, FrameKind kind, Span module)
{
    if (span_is(name, NAME_UNKNOWN) && kind != KIND_COMMAND)
        return add_unknown(spellings, module);
    const uint32_t known = spellings->spelled->count;
    const SymbolId id = symbols_intern(spellings->spelled, name, kind);
    if (id == known && module.length > 0)
        symbols_describe(spellings->spelled, id, kind_of_module(module), module_short_name(module));
    return id;
}

static FrameKind take_kind_suffix(Span *name, FrameKind otherwise)
{
    if (name->length <= strlen("_[k]"))
        return otherwise;
    if (take_suffix(name, "_[k]"))
        return KIND_KERNEL;
    if (take_suffix(name, "_[j]"))
        return KIND_JIT;
    return take_suffix(name, "_[i]") ? KIND_INLINED : otherwise;
}

static FrameKind kind_by_shape(Span name, FrameKind otherwise)
{
    if (span_is(name, NAME_TRUNCATED) || span_is(name, NAME_NOT_LISTED) || span_is(name, "[...]"))
        return KIND_PLACEHOLDER;
    const bool is_module = is_bracketed(name) && !span_contains(name, " ");
    const bool is_address = take_prefix(&name, "0x") && span_is_hex(name);
    return is_module || is_address ? KIND_NO_SYMBOL : otherwise;
}

static SymbolId resolve(Symbol spelled, Symbols *symbols)
{
    Span name = symbol_name(&spelled);
    g_autofree char *demangled = NULL;
    if (spelled.kind != KIND_COMMAND) {
        spelled.kind = take_kind_suffix(&name, spelled.kind);
        name = name.length > 0 ? name_without_offset(name) : SPAN(NAME_UNKNOWN);
        spelled.kind = kind_by_shape(name, spelled.kind);
        demangled = demangle(name);
        name = demangled ? span_of(demangled) : name;
    }
    g_autofree char *clean = text_is_plain(name) ? NULL : text_clean(name);
    g_autofree char *module = spelled.module ? text_clean(span_of(spelled.module)) : NULL;
    spelled.module = module;
    return symbols_intern_like(symbols, clean ? span_of(clean) : name, spelled);
}

const SymbolId *spellings_resolve(Spellings *spellings, Symbols *symbols)
{
    for (SymbolId id = spellings->resolved->len; id < spellings->spelled->count; id++) {
        const SymbolId symbol = resolve(spellings->spelled->items[id], symbols);
        g_array_append_val(spellings->resolved, symbol);
    }
    if (spellings->spelled->exceeded)
        symbols->exceeded = spellings->spelled->exceeded;
    return (const SymbolId *)spellings->resolved->data;
}
