#include "parsers/json/script_frame.h"

/* A URL's query often holds a version, which would keep two builds' functions from pairing. */
static Span without_query(Span source)
{
    const char *query = memchr(source.data, '?', source.length);
    return query ? span_between(source.data, query) : source;
}

SymbolId script_frame(Reader *reader, Span name, Span source, uint32_t line)
{
    Span file = without_query(source);
    g_autofree char *unescaped = take_prefix(&file, "file://") && span_contains(file, "%")
                                     ? g_uri_unescape_segment(file.data, span_end(file), NULL)
                                     : NULL;
    const Frame frame = {
        .name = name,
        .module = source_file_name(source),
        .file = unescaped ? span_of(unescaped) : file,
        .line = line,
    };
    return reader_source_frame(reader, &frame);
}

Span source_file_name(Span source)
{
    enum { MAX_NAME_BYTES = 255 };
    const Span path = without_query(source);
    const char *backslash = span_find_last(path, '\\');
    return span_head(module_short_name(backslash ? span_from(path, backslash + 1) : path),
                     MAX_NAME_BYTES);
}
