#include "parsers/pictures/svg_document.h"

#include <expat.h>
#include <math.h>

enum { DEEPEST_NESTING = 256, MOST_ELEMENTS = 20000000, CHUNK_BYTES = 1 << 24 };

typedef struct {
    Reader *reader;
    XML_Parser parser;
    SvgDocument *document;
    guint depth;
    bool is_complete;
    guint text_depth; /* inside the title or text that was added last; or 0 */
    GString *text;
} Builder;

const char *svg_find_root(Span text)
{
    for (const char *at = span_find(text, "<svg"); at; at = span_find(text, "<svg")) {
        text = span_between(at + strlen("<svg"), span_end(text));
        if (text.length > 0 && g_ascii_isspace(text.data[0]) &&
            span_contains(span_head(text, 64), "="))
            return at;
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
    static const char *const names[] = {"x",     "y",    "width", "id",
                                        "class", "fg:x", "fg:w",  "onmouseover"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        if (g_str_equal(name, names[i]))
            return true;
    }
    return g_str_has_prefix(name, "data-");
}

static void stop(const Builder *builder, const char *limit)
{
    reader_fail(builder->reader, "%s", limit);
    XML_StopParser(builder->parser, XML_FALSE);
}

static void on_start(void *data, const char *name, const char **attributes)
{
    Builder *builder = data;
    SvgDocument *document = builder->document;
    SvgElement element = {TAG_SVG, builder->depth++, document->attributes->len, ""};
    if (builder->depth > DEEPEST_NESTING)
        stop(builder, "elements are nested deeper than the limit of 256");
    if (document->elements->len >= MOST_ELEMENTS)
        stop(builder, "there are more elements than the limit of 20 million");
    if (builder->text_depth > 0 || !find_tag(name, &element.tag))
        return;
    for (; *attributes; attributes += 2) {
        if (!is_wanted_attribute(attributes[0]))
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
    if (builder->text_depth > 0)
        g_string_append_len(builder->text, text, length);
}

static void on_end(void *data, G_GNUC_UNUSED const char *name)
{
    Builder *builder = data;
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

static size_t count_lines(Span text)
{
    size_t count = 0;
    for (size_t i = 0; i < text.length; i++)
        count += text.data[i] == '\n';
    return count;
}

static void parse(Builder *builder, Span text, size_t lines_before)
{
    XML_SetUserData(builder->parser, builder);
    XML_SetElementHandler(builder->parser, on_start, on_end);
    XML_SetCharacterDataHandler(builder->parser, on_text);
    enum XML_Status status = XML_STATUS_OK;
    for (; text.length > 0 && status == XML_STATUS_OK; text = span_after(text, CHUNK_BYTES)) {
        const Span chunk = span_head(text, CHUNK_BYTES);
        status = XML_Parse(builder->parser, chunk.data, (int)chunk.length, XML_FALSE);
    }
    const bool is_sound = status == XML_STATUS_OK;
    /* expat may hold the last tokens back until it is told that no more will come. */
    if (is_sound)
        XML_Parse(builder->parser, "", 0, XML_TRUE);
    if (builder->is_complete)
        return;
    Reader *reader = builder->reader;
    const size_t line = lines_before + XML_GetCurrentLineNumber(builder->parser);
    if (is_sound) {
        profile_note(reader->profile, NOTE_DAMAGE, line,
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
    /* flamegraph.pl clips labels in the middle of a character. */
    g_autofree char *valid = g_utf8_make_valid(root, span_end(all) - root);
    g_autoptr(GString) text = g_string_new(NULL);
    Builder builder = {reader, XML_ParserCreate("UTF-8"), document, .text = text};
    parse(&builder, span_of(valid), count_lines(span_between(all.data, root)));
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
    const double sign = take_prefix(&text, "-") ? -1 : 1;
    double value = 0;
    return parse_number(text, &value) ? sign * value : (double)NAN;
}
