/* Blocks that flow down pages of one size. */
#pragma once

#include "layout/common/style.h"

typedef struct {
    Drawing *drawing;
    double gap;     /* above it, unless it is the first on its page */
    char *bookmark; /* or NULL */
    bool is_nested; /* the bookmark lies under the last one that is not */
    bool continues; /* it repeats a header, and so belongs at the top of its page */
    Target place;
} Block;

typedef struct {
    const Style *style;
    double width;   /* between the margins */
    double height;  /* which may be lowered, so that blocks spread over the pages */
    GArray *blocks; /* Block */

    size_t page;
    double used; /* of that page */
} Document;

Document *document_new(const Style *style);
void document_free(Document *document);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Document, document_free)

/* The usual space between two sections. */
double document_section_gap(const Document *document);

/* The height that is left on this page for a section. */
double document_room(const Document *document);

/* Does nothing on a page that is still empty. */
void document_break_page(Document *document);

/* Takes over the block's drawing and bookmark, and sets it on this page if it fits, else on the
 * next. */
void document_add(Document *document, Block block);

/* Adds the parts (Drawing *) of one section, each after the first on a page of its own. Leaves
 * `parts` empty. `bookmark` may be NULL. */
void document_add_section(Document *document, GPtrArray *parts, const char *bookmark);

static inline Block *document_block(const Document *document, size_t index)
{
    return &g_array_index(document->blocks, Block, index);
}

/* Settles where every block stands, so that the last page is no stub. Nothing is added after this,
 * but the drawings may still be drawn in. */
void document_settle(Document *document);

/* Of a settled document, the part of a page that its emptiest one holds. */
double document_least_fill(const Document *document);

/* The pages, with their bookmarks and numbers. */
Scene *document_scene(const Document *document, const char *title);
