#include "parsers/common/demangle.h"

#include "model/text.h"
#include "parsers/common/scan.h"

/* Without this, libiberty declares a basename() that clashes with the C library's. */
#define HAVE_DECL_BASENAME 1
#include <libiberty/demangle.h>
#include <malloc.h>
#include <setjmp.h>
#include <stdint.h>
#include <stdlib.h>

/* Any hash will do for a name that lost its own, since libiberty drops it. */
#define RUST_HASH "h0123456789abcdef"

/* Back references let a short name stand for gigabytes. Past these sizes it stays mangled. */
enum { MAX_MANGLED_BYTES = 1 << 13, MAX_READABLE_BYTES = 1 << 16 };

/* libiberty prints no longer C++ name, for the sake of its stack. */
enum { MAX_CXX_BYTES = DEMANGLE_RECURSION_LIMIT / 2 };

typedef int (*Demangler)(const char *mangled, int options, demangle_callbackref append, void *data);
typedef struct demangle_component Part;

typedef struct {
    GString *text;
    jmp_buf too_long;
} Output;

static void append(const char *piece, size_t length, void *data)
{
    Output *output = data;
    /* A callback cannot tell libiberty to stop, so it jumps. That leaks nothing, since these
     * demanglers use no heap, except to print a Rust identifier that is not ASCII. One of those is
     * let through. */
    const size_t total = output->text->len + length;
    if (total > MAX_READABLE_BYTES &&
        (total > 2 * (size_t)MAX_READABLE_BYTES || text_is_plain((Span){piece, length})))
        longjmp(output->too_long, 1);
    g_string_append_len(output->text, piece, (gssize)length);
}

/* Replaces `text` with what `demangler` makes of the name. */
static bool run(Demangler demangler, const char *mangled, int options, GString *text)
{
    Output output = {.text = g_string_truncate(text, 0)};
    if (setjmp(output.too_long))
        return false;
    return demangler(mangled, options, append, &output);
}

/* In `FG12345_`, libiberty counts up to that many lifetimes, even where it prints none. The same
 * letters may stand in a hash or an identifier, and only there does changing them do no harm. */
static bool rust_has_huge_binder(const char *mangled, GString *scratch)
{
    g_autofree char *changed = NULL;
    for (const char *at = mangled; (at = strchr(at + 1, 'G'));) {
        if ((at[-1] == 'F' || at[-1] == 'D') && g_ascii_isalnum(at[1]) && g_ascii_isalnum(at[2])) {
            changed = changed ? changed : g_strdup(mangled);
            changed[at - mangled] = 'H';
        }
    }
    return changed && !run(rust_demangle_callback, changed, 0, scratch);
}

/* `block` holds all the parts of the name. */
static void push_inner_parts(GPtrArray *pending, const Part *part, Span block)
{
    switch (part->type) {
    case DEMANGLE_COMPONENT_CHARACTER:
    case DEMANGLE_COMPONENT_FIXED_TYPE:
    case DEMANGLE_COMPONENT_FUNCTION_PARAM:
    case DEMANGLE_COMPONENT_NUMBER:
    case DEMANGLE_COMPONENT_TEMPLATE_PARAM:
    case DEMANGLE_COMPONENT_UNNAMED_TYPE:
        break;
    case DEMANGLE_COMPONENT_CTOR:
        g_ptr_array_add(pending, part->u.s_ctor.name);
        break;
    case DEMANGLE_COMPONENT_DTOR:
        g_ptr_array_add(pending, part->u.s_dtor.name);
        break;
    case DEMANGLE_COMPONENT_EXTENDED_OPERATOR:
        g_ptr_array_add(pending, part->u.s_extended_operator.name);
        break;
    case DEMANGLE_COMPONENT_DEFAULT_ARG:
    case DEMANGLE_COMPONENT_LAMBDA:
        g_ptr_array_add(pending, part->u.s_unary_num.sub);
        break;
    default:
        /* The other leaves, of which each version has more, point to text or to a table. */
        if (part->u.s_binary.left &&
            (uintptr_t)part->u.s_binary.left - (uintptr_t)block.data >= block.length)
            break;
        g_ptr_array_add(pending, part->u.s_binary.left);
        g_ptr_array_add(pending, part->u.s_binary.right);
    }
}

/* Each back reference can double a name's parts, so with few of them it cannot grow large. */
static bool cxx_may_hide_work(const char *mangled)
{
    enum { HARMLESS_REFERENCES = 10 };
    size_t references = 0;
    for (const char *at = mangled; (at = strchr(at + 1, 'S'));)
        references += at[1] == '_' || g_ascii_isdigit(at[1]) || g_ascii_isupper(at[1]);
    return references > HARMLESS_REFERENCES &&
           (strstr(mangled, "Dp") || strstr(mangled, "sp") || strstr(mangled, "sZ"));
}

/* Before it prints a pack, libiberty walks all that the back references stand for, and no output
 * gives us the chance to stop it. So we walk first, and give up in time. */
static bool cxx_is_small(const char *mangled)
{
    if (strlen(mangled) > MAX_CXX_BYTES)
        return false;
    if (!cxx_may_hide_work(mangled))
        return true;
    void *memory = NULL;
    Part *whole = cplus_demangle_v3_components(mangled, DMGL_PARAMS | DMGL_ANSI, &memory);
    const Span block = {memory, malloc_usable_size(memory)};
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    g_ptr_array_add(pending, whole);
    for (size_t steps = 0; pending->len > 0 && steps < MAX_READABLE_BYTES; steps++) {
        const Part *part = g_ptr_array_steal_index(pending, pending->len - 1);
        if (part)
            push_inner_parts(pending, part, block);
    }
    free(memory);
    return whole && pending->len == 0;
}

static bool demangle_into(const char *mangled, int cxx_options, GString *text)
{
    if (g_str_has_prefix(mangled, "_R"))
        return !rust_has_huge_binder(mangled, text) &&
               run(rust_demangle_callback, mangled, 0, text);
    /* Rust goes first, since its older names are valid C++ too. */
    return run(rust_demangle_callback, mangled, 0, text) ||
           (cxx_is_small(mangled) && run(cplus_demangle_v3_callback, mangled, cxx_options, text));
}

static bool has_rust_hash(Span symbol)
{
    const size_t length = strlen("::" RUST_HASH);
    Span hash = span_tail(symbol, length);
    return symbol.length > length && take_prefix(&hash, "::h") && span_is_hex(hash);
}

/* A C++ demangler leaves an older Rust name as `_$LT$a..b$GT$::f::h0123456789abcdef`. Some tools
 * then cut off the hash. */
static bool is_half_demangled_rust(Span symbol)
{
    return has_rust_hash(symbol) ||
           (memchr(symbol.data, '$', symbol.length) && span_contains(symbol, "::") &&
            (span_contains(symbol, "$LT$") || span_contains(symbol, "$u7b$")));
}

static bool is_mangled(Span symbol)
{
    return span_starts_with(symbol, "_Z") || span_starts_with(symbol, "_R");
}

/* The name as the compiler wrote it, which is the only form that libiberty takes. */
static char *remangle_rust(Span symbol)
{
    g_autofree char *path = span_copy(symbol);
    g_auto(GStrv) parts = g_strsplit(path, "::", -1);
    GString *mangled = g_string_new("_ZN");
    for (char **part = parts; *part; part++)
        g_string_append_printf(mangled, "%zu%s", strlen(*part), *part);
    g_string_append(mangled, has_rust_hash(symbol) ? "E" : "17" RUST_HASH "E");
    return g_string_free(mangled, false);
}

static bool demangle_symbol(Span symbol, int cxx_options, GString *text)
{
    if (is_mangled(symbol)) {
        g_autofree char *mangled = span_copy(symbol);
        return demangle_into(mangled, cxx_options, text);
    }
    g_autofree char *mangled = remangle_rust(symbol);
    if (run(rust_demangle_callback, mangled, 0, text))
        return true;
    /* With `<` or spaces in it, the name was read in full and only kept its hash. */
    if (!has_rust_hash(symbol))
        return false;
    g_string_append_len(g_string_truncate(text, 0), symbol.data,
                        (gssize)(symbol.length - strlen("::" RUST_HASH)));
    return true;
}

/* A C++ demangler puts LLVM's suffix in brackets after the hash. */
static Span without_llvm_suffix(Span symbol)
{
    if (!span_ends_with(symbol, ")") && !span_ends_with(symbol, "]"))
        return symbol;
    const char *suffix =
        span_find(symbol, span_ends_with(symbol, ")") ? " (.llvm." : " [clone .llvm.");
    return suffix ? span_between(symbol.data, suffix) : symbol;
}

static char *demangle_with(Span name, int cxx_options)
{
    const char *tick = span_find(name, "`");
    const Span module = span_between(name.data, tick ? tick + 1 : name.data);
    Span symbol = without_llvm_suffix(span_after(name, module.length));
    if (span_starts_with(symbol, "__Z") || span_starts_with(symbol, "__R"))
        symbol = span_after(symbol, 1); /* macOS puts an underscore before every name. */
    if (symbol.length > MAX_MANGLED_BYTES ||
        !(is_mangled(symbol) || is_half_demangled_rust(symbol)))
        return NULL;

    const char *version = span_find(symbol, "@");
    const Span suffix = span_from(symbol, version ? version : span_end(symbol));
    GString *text = g_string_new(NULL);
    const bool is_readable =
        demangle_symbol(span_between(symbol.data, suffix.data), cxx_options, text);
    g_string_prepend_len(text, module.data, (gssize)module.length);
    span_append(text, suffix);
    return g_string_free(text, !is_readable);
}

char *demangle(Span name)
{
    return demangle_with(name, DMGL_PARAMS | DMGL_ANSI);
}

char *demangle_without_parameters(Span name)
{
    return demangle_with(name, 0);
}
