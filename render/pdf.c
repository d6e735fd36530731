#include "config.h"
#include "render/painter.h"

#include <cairo-pdf.h>
#include <math.h>

/* Cairo loses the target of a link to a later page unless it is a named destination. It does not
 * escape their names, so they are made of numbers alone. */
static char *destination_of(Target target)
{
    return g_strdup_printf("p%zuy%ld", target.page, lround(target.y));
}

static void add_tag(cairo_t *cairo, const char *tag, const char *attributes)
{
    cairo_tag_begin(cairo, tag, attributes);
    cairo_tag_end(cairo, tag);
}

static void add_destination(cairo_t *cairo, Target target, size_t page, GHashTable *added)
{
    if (target.page != page)
        return;
    char *name = destination_of(target);
    g_autofree char *attributes = g_strdup_printf("name='%s' x=0 y=%ld", name, lround(target.y));
    if (g_hash_table_add(added, name))
        add_tag(cairo, CAIRO_TAG_DEST, attributes);
}

static void add_destinations(cairo_t *cairo, const Scene *scene, size_t page)
{
    g_autoptr(GHashTable) added = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < scene->bookmarks->len; i++)
        add_destination(cairo, g_array_index(scene->bookmarks, Bookmark, i).target, page, added);
    for (guint from = 0; from < scene->pages->len; from++) {
        const GArray *links = ((const Drawing *)scene->pages->pdata[from])->links;
        for (guint i = 0; i < links->len; i++)
            add_destination(cairo, g_array_index(links, Link, i).target, page, added);
    }
}

/* A link outside any structure tag corrupts the file. That tag must open after the background is
 * painted, since Cairo then forgets all that the page held. */
static void add_links(cairo_t *cairo, const Drawing *page)
{
    if (page->links->len == 0)
        return;
    cairo_tag_begin(cairo, "Sect", NULL);
    for (guint i = 0; i < page->links->len; i++) {
        const Link *link = &g_array_index(page->links, Link, i);
        g_autofree char *name = destination_of(link->target);
        g_autofree char *attributes =
            g_strdup_printf("dest='%s' rect=[%ld %ld %ld %ld]", name, lround(link->box.x),
                            lround(link->box.y), lround(link->box.width), lround(link->box.height));
        add_tag(cairo, CAIRO_TAG_LINK, attributes);
    }
    cairo_tag_end(cairo, "Sect");
}

static void add_outline(cairo_surface_t *surface, const Scene *scene)
{
    int section = CAIRO_PDF_OUTLINE_ROOT;
    for (guint i = 0; i < scene->bookmarks->len; i++) {
        const Bookmark *bookmark = &g_array_index(scene->bookmarks, Bookmark, i);
        g_autofree char *name = destination_of(bookmark->target);
        g_autofree char *attributes = g_strdup_printf("dest='%s'", name);
        const int parent = bookmark->is_nested ? section : CAIRO_PDF_OUTLINE_ROOT;
        const int id = cairo_pdf_surface_add_outline(surface, parent, bookmark->title, attributes,
                                                     CAIRO_PDF_OUTLINE_FLAG_OPEN);
        section = bookmark->is_nested ? section : id;
    }
}

/* Cairo makes every page a transparency group. Ours are opaque, and pdflatex warns where two such
 * figures share a page. Spaces keep the file's offsets as they are. */
static void blank_page_groups(GString *pdf)
{
    const char *end = pdf->str + pdf->len;
    for (char *at = pdf->str; (at = memmem(at, (size_t)(end - at), "/Group <<\n", 10)); at++) {
        const char *close = strstr(at, ">>");
        if (close && g_strstr_len(at, close - at, "/S /Transparency"))
            memset(at, ' ', (size_t)(close + 2 - at));
    }
}

static cairo_status_t write_to_string(void *string, const unsigned char *bytes, unsigned int length)
{
    g_string_append_len(string, (const char *)bytes, length);
    return CAIRO_STATUS_SUCCESS;
}

const char *render_pdf(const Scene *scene, Fonts *fonts, const RenderOptions *options, GString *out)
{
    cairo_surface_t *surface =
        cairo_pdf_surface_create_for_stream(write_to_string, out, scene->width, scene->height);
    /* From 1.5 on, Cairo 1.18 compresses the pages' dictionaries, which hides their groups. */
    cairo_pdf_surface_restrict_to_version(surface, CAIRO_PDF_VERSION_1_4);
    cairo_pdf_surface_set_metadata(surface, CAIRO_PDF_METADATA_TITLE, scene->title);
    cairo_pdf_surface_set_metadata(surface, CAIRO_PDF_METADATA_CREATOR, "flamepress " VERSION);
    cairo_pdf_surface_set_metadata(surface, CAIRO_PDF_METADATA_CREATE_DATE,
                                   options->date ? options->date : "");
    const Painter painter = {.cairo = cairo_create(surface), .fonts = fonts};
    for (guint number = 0; number < scene->pages->len; number++) {
        const Drawing *page = scene->pages->pdata[number];
        paint_page(&painter, scene, page);
        add_links(painter.cairo, page);
        add_destinations(painter.cairo, scene, number);
        cairo_show_page(painter.cairo);
    }
    add_outline(surface, scene);
    const char *fault = finish_painting(painter.cairo);
    blank_page_groups(out);
    return fault;
}
