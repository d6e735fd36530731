#include "layout/report/contents.h"

#include "layout/common/paragraph.h"

#define ENTRY_SCALE 1.35

/* In ems. */
#define NUMBER_ROOM 4
#define LINK_GAP 1.3

enum { LINK_LINES = 2 };

static Pen title_pen(const Style *style)
{
    return (Pen){style->theme->ink, FACE_BOLD, .size = ENTRY_SCALE * style->font_size};
}

static void add_text(Drawing *drawing, const Document *document, Pen pen, const char *text,
                     double lines)
{
    const Style *style = document->style;
    const Box box = {0, drawing->height, document->width - NUMBER_ROOM * style->font_size,
                     lines * paragraph_line_height(style, pen)};
    drawing->height += draw_paragraph(drawing, style, box, pen, text);
}

size_t contents_add_entry(Document *document, const char *title, const char *subtitle,
                          const char *summary)
{
    const Style *style = document->style;
    Drawing *drawing = drawing_new();
    add_text(drawing, document, title_pen(style), title, 1);
    add_text(drawing, document, (Pen){.color = style->theme->muted}, subtitle, 1);
    drawing->height += 0.3 * style->font_size;
    add_text(drawing, document, (Pen){style->theme->ink, .size = 1.125 * style->font_size}, summary,
             3);
    drawing->height += 0.3 * style->font_size + LINK_LINES * style->line;
    document_add(document, (Block){drawing, .gap = style->row});
    return document->blocks->len - 1;
}

static void add_link(Drawing *drawing, Box box, Target target)
{
    const Link link = {box, target};
    g_array_append_val(drawing->links, link);
}

static void link_sections(const Document *document, Drawing *drawing, size_t opening)
{
    const Style *style = document->style;
    Box box = {0, drawing->height - LINK_LINES * style->line, 0, style->line};
    for (size_t i = opening + 1; i < document->blocks->len; i++) {
        const Block *section = document_block(document, i);
        if (!section->bookmark)
            continue;
        if (!section->is_nested)
            return;
        g_autofree char *text =
            g_strdup_printf("%s %zu", section->bookmark, section->place.page + 1);
        box.width = text_width(style, text, FACE_REGULAR);
        if (box.x + box.width > document->width)
            box = (Box){0, box.y + box.height, box.width, box.height};
        if (box.y + box.height > drawing->height + 0.01)
            return;
        draw_text(drawing, style, (Point){box.x, box.y + box.height / 2},
                  (Pen){.color = style->theme->highlight}, text);
        add_link(drawing, box, section->place);
        box.x += box.width + LINK_GAP * style->font_size;
    }
}

void contents_link_entry(const Document *document, size_t entry, size_t opening)
{
    const Style *style = document->style;
    Drawing *drawing = document_block(document, entry)->drawing;
    const Target start = document_block(document, opening)->place;
    Pen pen = title_pen(style);
    pen.align = ALIGN_RIGHT;
    const double line = paragraph_line_height(style, pen);
    draw_text(drawing, style, (Point){document->width, line / 2}, pen,
              number_plain((double)start.page + 1).text);
    add_link(drawing, (Box){0, 0, document->width, line}, start);
    link_sections(document, drawing, opening);
}
