/* The few kinds of element that a flame graph's frames are made of, in the order of the file. */
#pragma once

#include "parsers/common/reader.h"

typedef enum {
    TAG_SVG,
    TAG_GROUP,
    TAG_LINK,
    TAG_RECT,
    TAG_TITLE,
    TAG_TEXT,
} SvgTag;

typedef struct {
    SvgTag tag;
    guint depth;           /* 0 for the root */
    guint first_attribute; /* in the document's list */
    const char *text;      /* of a title or a text; else empty */
} SvgElement;

typedef struct {
    GArray *elements;      /* SvgElement */
    GPtrArray *attributes; /* for each element: names and values in turn, then NULL */
    GStringChunk *strings;
} SvgDocument;

/* Where the `<svg` of the root stands, or NULL. */
const char *svg_find_root(Span text);

/* Reads from the root on, so no DTD is seen and no entity can be declared. A file that ends early
 * is noted as damage; other faults fail the reading. */
SvgDocument *svg_document_read(Reader *reader);
void svg_document_free(SvgDocument *document);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SvgDocument, svg_document_free)

static inline const SvgElement *svg_element(const SvgDocument *document, size_t index)
{
    return &g_array_index(document->elements, SvgElement, index);
}

/* The index of the first element after `index` that is not inside it. */
size_t svg_skip(const SvgDocument *document, size_t index);

/* NULL if the element has no such attribute. */
const char *svg_attribute(const SvgDocument *document, size_t index, const char *name);

/* The attribute as a number, less any `%` or `px`; NAN if it is none. */
double svg_number(const SvgDocument *document, size_t index, const char *name);
