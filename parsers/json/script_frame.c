#include "parsers/json/script_frame.h"

static FrameKind kind_of_source(Span source)
{
    static const char *const library_marks[] = {
        "node_modules", "site-packages", "dist-packages", "/lib/python",
        "<frozen ",     "/lib/ruby/",    "/gems/",
    };
    if (span_starts_with(source, "node:") || span_starts_with(source, "ext:"))
        return KIND_LIBRARY;
    for (size_t i = 0; i < G_N_ELEMENTS(library_marks); i++) {
        if (span_contains(source, library_marks[i]))
            return KIND_LIBRARY;
    }
    return kind_of_module(source) == KIND_LIBRARY ? KIND_LIBRARY : KIND_PROGRAM;
}

SymbolId script_frame(Reader *reader, Span name, Span source)
{
    return reader_frame(reader, name, source.length > 0 ? kind_of_source(source) : KIND_UNSTATED,
                        source_file_name(source));
}

Span source_file_name(Span source)
{
    enum { LONGEST_FILE_NAME = 255 };
    Span path = SPAN("");
    take_field(&source, '?', &path);
    const char *backslash = memrchr(path.data, '\\', path.length);
    return span_head(
        module_short_name(backslash ? span_between(backslash + 1, span_end(path)) : path),
        LONGEST_FILE_NAME);
}
