#include "parsers/demangle.h"

#include "parsers/scan.h"

/* Without this, libiberty declares a basename() that clashes with the C library's. */
#define HAVE_DECL_BASENAME 1
#include <libiberty/demangle.h>
#include <setjmp.h>

/* Back references let a short name stand for gigabytes. Past these sizes it stays mangled. */
enum { LONGEST_MANGLED = 1 << 13, LONGEST_READABLE = 1 << 16 };

typedef struct {
    GString *text;
    jmp_buf too_long;
} Sink;

static void append(const char *piece, size_t length, void *data)
{
    Sink *sink = data;
    /* The demanglers that call back keep their state on the stack, and have no other way out. */
    if (sink->text->len + length > LONGEST_READABLE)
        longjmp(sink->too_long, 1);
    g_string_append_len(sink->text, piece, (gssize)length);
}

static bool append_demangled(const char *mangled, GString *text)
{
    const size_t start = text->len;
    Sink sink = {.text = text};
    if (setjmp(sink.too_long))
        return false;
    /* Rust goes first, since its older names are valid C++ too. */
    if (rust_demangle_callback(mangled, 0, append, &sink))
        return true;
    g_string_truncate(text, start);
    return cplus_demangle_v3_callback(mangled, DMGL_PARAMS | DMGL_ANSI, append, &sink);
}

char *demangle(Span name)
{
    const char *tick = span_find(name, "`");
    const Span module = span_between(name.data, tick ? tick + 1 : name.data);
    Span symbol = span_after(name, module.length);
    if (span_starts_with(symbol, "__Z") || span_starts_with(symbol, "__R"))
        symbol = span_after(symbol, 1); /* macOS puts an underscore before every name. */
    if (!(span_starts_with(symbol, "_Z") || span_starts_with(symbol, "_R")) ||
        symbol.length > LONGEST_MANGLED)
        return NULL;

    const char *version = span_find(symbol, "@");
    const Span suffix = span_between(version ? version : span_end(symbol), span_end(symbol));
    g_autofree char *mangled = g_strndup(symbol.data, symbol.length - suffix.length);
    GString *text = g_string_new_len(module.data, (gssize)module.length);
    const bool is_readable = append_demangled(mangled, text);
    g_string_append_len(text, suffix.data, (gssize)suffix.length);
    return g_string_free(text, !is_readable);
}
