#include "layout/report/document.h"

#include "layout/figure.h"

#include <math.h>

/* Parts of a page: the last should hold this much, as long as the one before keeps that much. */
#define MIN_ON_LAST 0.55
#define MIN_ON_OTHERS 0.55

static void clear_block(gpointer data)
{
    Block *block = data;
    drawing_free(block->drawing);
    g_free(block->bookmark);
}

Document *document_new(const Style *style)
{
    const Size *size = &style->size;
    Document *document = g_new(Document, 1);
    *document = (Document){style, size->width - 2 * size->margin, size->height - 2 * size->margin,
                           .blocks = g_array_new(false, false, sizeof(Block))};
    g_array_set_clear_func(document->blocks, clear_block);
    return document;
}

void document_free(Document *document)
{
    g_array_unref(document->blocks);
    g_free(document);
}

double document_section_gap(const Document *document)
{
    return 1.5 * document->style->row;
}

double document_room(const Document *document)
{
    if (document->used == 0)
        return document->height;
    return document->height - document->used - document_section_gap(document);
}

void document_break_page(Document *document)
{
    document->page += document->used > 0;
    document->used = 0;
}

static void set_block(Document *document, Block *block)
{
    if (block->continues ||
        document->used + block->gap + block->drawing->height > document->height + 0.02)
        document_break_page(document);
    const double top = document->used > 0 ? document->used + block->gap : 0;
    block->place = (Target){document->page, document->style->size.margin + top};
    document->used = top + block->drawing->height;
}

void document_add(Document *document, Block block)
{
    set_block(document, &block);
    g_array_append_val(document->blocks, block);
}

void document_add_section(Document *document, GPtrArray *parts, const char *bookmark)
{
    gsize count = 0;
    g_autofree Drawing **drawings = (Drawing **)g_ptr_array_steal(parts, &count);
    for (size_t i = 0; i < count; i++) {
        document_add(document, (Block){drawings[i], document_section_gap(document),
                                       i == 0 ? g_strdup(bookmark) : NULL, .is_nested = true,
                                       .continues = i > 0});
    }
}

static double bottom_of(const Document *document, const Block *block)
{
    return block->place.y - document->style->size.margin + block->drawing->height;
}

void document_settle(Document *document)
{
    const size_t last_page = document->page;
    size_t first = document->blocks->len - 1;
    while (first > 0 && document_block(document, first - 1)->place.page == last_page)
        first--;
    for (double used = document->used; first > 1 && used < MIN_ON_LAST * document->height;
         first--) {
        const Block *top = document_block(document, first);
        used += top[-1].drawing->height + top->gap;
        if (top->continues || top[-2].place.page != top[-1].place.page || used > document->height ||
            bottom_of(document, &top[-2]) < MIN_ON_OTHERS * document->height)
            break;
    }
    document->used = 0;
    for (size_t i = first; i < document->blocks->len; i++)
        set_block(document, document_block(document, i));
}

double document_least_fill(const Document *document)
{
    const Size *size = &document->style->size;
    double least = INFINITY;
    for (size_t i = 0; i < document->blocks->len; i++) {
        const Block *block = document_block(document, i);
        if (i + 1 == document->blocks->len || block[1].place.page != block->place.page)
            least = fmin(least, bottom_of(document, block));
    }
    return least / (size->height - 2 * size->margin);
}

Scene *document_scene(const Document *document, const char *title)
{
    const Style *style = document->style;
    Scene *scene =
        scene_new(title, style->size.width, style->size.height, style->theme->background);
    Drawing *page = NULL;
    for (guint i = 0; i < document->blocks->len; i++) {
        const Block *block = document_block(document, i);
        if (block->place.page == scene->pages->len)
            page = scene_add_page(scene);
        drawing_place(page, block->drawing, (Point){style->size.margin, block->place.y});
        if (block->bookmark)
            scene_add_bookmark(scene, block->bookmark, block->is_nested, block->place);
    }
    number_pages(scene, style, title);
    return scene;
}
