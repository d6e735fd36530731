#include "parsers/pictures/svg_document.h"

#include "model/limits.h"

#include <expat.h>
#include <math.h>

enum { MAX_NESTING = 256, MAX_KEPT_BYTES = 1 << 29, CHUNK_BYTES = 1 << 22 };

typedef struct {
    Reader *reader;
    XML_Parser parser;
    SvgDocument *document;
    guint depth;
    bool is_complete;
    guint text_depth; /* inside the title or text that was added last; or 0 */
    GString *text;
    size_t kept_bytes;
    size_t pending_bytes; /* given to expat since it last reported anything */
} Builder;

const char *svg_find_root(Span text)
{
    while (take_through(&text, "<svg")) {
        if (text.length > 0 && g_ascii_isspace(text.data[0]) &&
            span_contains(span_head(text, 64), "="))
            return text.data - strlen("<svg");
    }
    return NULL;
}

static bool find_tag(const char *name, SvgTag *tag)
{
    static const char *const names[] = {
        [TAG_SVG] = "svg",   [TAG_GROUP] = "g",     [TAG_LINK] = "a",
        [TAG_RECT] = "rect", [TAG_TITLE] = "title", [TAG_TEXT] = "text",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        if (g_str_equal(name, names[i])) {
            *tag = (SvgTag)i;
            return true;
        }
    }
    return false;
}

static bool is_wanted_attribute(const char *name)
{
    static const char *const names[] = {"x",    "y",    "width",       "id", "class",
                                        "fg:x", "fg:w", "onmouseover", NULL};
    return span_is_any(span_of(name), names) || g_str_has_prefix(name, "data-");
}

static void stop(const Builder *builder, const char *limit)
{
    reader_fail(builder->reader, "%s", limit);
    XML_StopParser(builder->parser, XML_FALSE);
}

/* A few bytes of markup can ask for many of memory, so all that the document keeps is counted. */
static bool may_keep(Builder *builder, size_t bytes)
{
    builder->kept_bytes += bytes;
    if (builder->kept_bytes > MAX_KEPT_BYTES)
        stop(builder, "its elements pass the memory limit of 512 MiB; name the profile itself");
    return builder->kept_bytes <= MAX_KEPT_BYTES;
}

static void on_start(void *data, const char *name, const char **attributes)
{
    Builder *builder = data;
    builder->pending_bytes = 0;
    SvgDocument *document = builder->document;
    SvgElement element = {TAG_SVG, builder->depth++, document->attributes->len, ""};
    if (builder->depth > MAX_NESTING)
        stop(builder, "elements are nested deeper than the limit of 256");
    if (builder->text_depth > 0 || !find_tag(name, &element.tag) ||
        !may_keep(builder, sizeof element + sizeof(char *)))
        return;
    for (; *attributes; attributes += 2) {
        if (!is_wanted_attribute(attributes[0]) ||
            !may_keep(builder, 2 * sizeof(char *) + strlen(attributes[0]) + strlen(attributes[1])))
            continue;
        g_ptr_array_add(document->attributes,
                        g_string_chunk_insert_const(document->strings, attributes[0]));
        g_ptr_array_add(document->attributes,
                        g_string_chunk_insert(document->strings, attributes[1]));
    }
    g_ptr_array_add(document->attributes, NULL);
    g_array_append_val(document->elements, element);
    if (element.tag == TAG_TITLE || element.tag == TAG_TEXT)
        builder->text_depth = builder->depth;
}

static void on_text(void *data, const char *text, int length)
{
    Builder *builder = data;
    builder->pending_bytes = 0;
    if (builder->text_depth > 0 && may_keep(builder, (size_t)length))
        g_string_append_len(builder->text, text, length);
}

static void on_end(void *data, G_GNUC_UNUSED const char *name)
{
    Builder *builder = data;
    builder->pending_bytes = 0;
    GArray *elements = builder->document->elements;
    if (builder->text_depth == builder->depth) {
        g_array_index(elements, SvgElement, elements->len - 1).text =
            g_string_chunk_insert(builder->document->strings, g_strstrip(builder->text->str));
        g_string_truncate(builder->text, 0);
        builder->text_depth = 0;
    }
    builder->is_complete = --builder->depth == 0;
    if (builder->is_complete)
        XML_StopParser(builder->parser, XML_FALSE);
}

/* The next part of `text`, cut between characters. Bad bytes are replaced, since flamegraph.pl
 * clips labels in the middle of a character. */
static char *take_valid_chunk(Span *text)
{
    size_t length = MIN(text->length, (size_t)CHUNK_BYTES);
    for (int extra = 0; extra < 3 && length < text->length; extra++)
        length += (text->data[length] & 0xC0) == 0x80;
    char *chunk = g_utf8_make_valid(text->data, (gssize)length);
    *text = span_after(*text, length);
    return chunk;
}

/* False if the parsing stopped before the end of `text`. */
static bool feed(Builder *builder, Span text)
{
    while (text.length > 0) {
        g_autofree char *chunk = take_valid_chunk(&text);
        const size_t length = strlen(chunk);
        builder->pending_bytes += length;
        if (XML_Parse(builder->parser, chunk, (int)length, XML_FALSE) != XML_STATUS_OK)
            return false;
        if (builder->pending_bytes > LIMIT_LINE_BYTES) {
            reader_fail(builder->reader, "a tag is longer than the limit of 64 MiB");
            return false;
        }
    }
    return true;
}

static void parse(Builder *builder, Span text, size_t lines_before)
{
    XML_SetUserData(builder->parser, builder);
    XML_SetElementHandler(builder->parser, on_start, on_end);
    XML_SetCharacterDataHandler(builder->parser, on_text);
    const bool is_sound = feed(builder, text);
    /* expat may hold the last tokens back until it is told that no more will come. */
    if (is_sound)
        XML_Parse(builder->parser, "", 0, XML_TRUE);
    if (builder->is_complete)
        return;
    Reader *reader = builder->reader;
    const size_t line = lines_before + XML_GetCurrentLineNumber(builder->parser);
    if (is_sound) {
        input_note(reader->input, NOTE_DAMAGE, line,
                   "The picture is cut off, so frames may be missing.");
        return;
    }
    reader->line = line;
    reader_fail(reader, "the SVG is broken: %s; save it again from its source",
                XML_ErrorString(XML_GetErrorCode(builder->parser)));
}

SvgDocument *svg_document_read(Reader *reader)
{
    SvgDocument *document = g_new(SvgDocument, 1);
    *document = (SvgDocument){g_array_new(false, false, sizeof(SvgElement)), g_ptr_array_new(),
                              g_string_chunk_new(1 << 16)};
    Span all = {0};
    const char *root = reader_whole(reader, &all) ? svg_find_root(all) : NULL;
    if (!root)
        return document;
    g_autoptr(GString) text = g_string_new(NULL);
    Builder builder = {reader, XML_ParserCreate("UTF-8"), document, .text = text};
    parse(&builder, span_from(all, root), count_line_ends(span_between(all.data, root)));
    XML_ParserFree(builder.parser);
    return document;
}

void svg_document_free(SvgDocument *document)
{
    g_string_chunk_free(document->strings);
    g_ptr_array_unref(document->attributes);
    g_array_unref(document->elements);
    g_free(document);
}

size_t svg_skip(const SvgDocument *document, size_t index)
{
    const guint depth = svg_element(document, index)->depth;
    do
        index++;
    while (index < document->elements->len && svg_element(document, index)->depth > depth);
    return index;
}

const char *svg_attribute(const SvgDocument *document, size_t index, const char *name)
{
    gpointer *pair = &document->attributes->pdata[svg_element(document, index)->first_attribute];
    while (pair[0] && !g_str_equal(pair[0], name))
        pair += 2;
    return pair[0] ? pair[1] : NULL;
}

double svg_number(const SvgDocument *document, size_t index, const char *name)
{
    const char *attribute = svg_attribute(document, index, name);
    Span text = span_trim(span_of(attribute ? attribute : ""));
    if (!take_suffix(&text, "%"))
        take_suffix(&text, "px");
    return parse_signed_number(text);
}
