#include "layout/common/heading.h"

#include "layout/common/paragraph.h"

#include <math.h>

/* In ems. */
#define SWATCH 0.85
#define SWATCH_GAP 0.35
#define ENTRY_GAP 1.0

static double label_indent(const Style *style, const LegendEntry *entry)
{
    return (entry->key ? entry->key_width : SWATCH * style->font_size) +
           SWATCH_GAP * style->font_size;
}

static double entry_width(const Style *style, const LegendEntry *entry, const char *label)
{
    return label_indent(style, entry) + text_width(style, label, FACE_REGULAR);
}

static double legend_width(const Style *style, const GArray *legend)
{
    double width = -ENTRY_GAP * style->font_size;
    for (guint i = 0; i < legend->len; i++) {
        const LegendEntry *entry = &g_array_index(legend, LegendEntry, i);
        width += ENTRY_GAP * style->font_size + entry_width(style, entry, entry->label);
    }
    return width;
}

/* From `start` on, in as many lines as it takes. Returns the bottom of the last. */
static double draw_legend(Drawing *drawing, const Style *style, const GArray *legend, Point start,
                          double right)
{
    const double swatch = style_snap(style, SWATCH * style->font_size);

    g_autoptr(Labeler) labeler = labeler_new(style);
    Point at = start;
    for (guint i = 0; i < legend->len; i++) {
        const LegendEntry *entry = &g_array_index(legend, LegendEntry, i);
        const double indent = label_indent(style, entry);
        const char *label =
            label_text(labeler, entry->label, FACE_REGULAR, right - start.x - indent);
        label = label ? label : "…";
        if (at.x > start.x && at.x + entry_width(style, entry, label) > right + 0.01)
            at = (Point){start.x, at.y + style->line};
        const double middle = at.y + style->line / 2;
        if (entry->key)
            drawing_place(drawing, entry->key, (Point){at.x, middle});
        else
            draw_area(drawing, style, (Box){at.x, middle - swatch / 2, swatch, swatch},
                      entry->paint);
        draw_text(drawing, style, (Point){at.x + indent, middle},
                  (Pen){.color = style->theme->muted}, label);
        at.x += entry_width(style, entry, label) + ENTRY_GAP * style->font_size;
    }
    return at.y + style->line;
}

static bool has_text(const char *text)
{
    return text && *text;
}

Drawing *heading_draw(const Style *style, const Heading *heading, double width)
{
    Drawing *drawing = drawing_new();
    double y = 0;
    if (has_text(heading->title)) {
        const Pen pen = {style->theme->ink, FACE_BOLD,
                         .size = heading->title_scale * style->font_size};
        const Box box = {0, 0, width, 3 * paragraph_line_height(style, pen)};
        y += draw_paragraph(drawing, style, box, pen, heading->title);
    }
    const double subtitle_top = y;
    double subtitle_width = 0;
    if (has_text(heading->subtitle)) {
        const Pen pen = {.color = style->theme->muted};
        y += draw_paragraph(drawing, style, (Box){0, y, width, 6 * style->line}, pen,
                            heading->subtitle);
        subtitle_width = pen_width(style, pen, heading->subtitle) + 2 * style->font_size;
    }
    if (heading->legend && heading->legend->len > 0) {
        const double left = width - legend_width(style, heading->legend);
        const bool is_beside = subtitle_width > 0 && left >= subtitle_width;
        y = draw_legend(drawing, style, heading->legend,
                        is_beside ? (Point){left, subtitle_top} : (Point){0, y}, width);
    }
    drawing->height =
        y > 0 ? y + style_snap(style, (style->size.is_captioned ? 0.4 : 0.9) * style->font_size)
              : 0;
    return drawing;
}

void draw_panel_title(Drawing *drawing, const ChartRequest *request, double y, const char *name,
                      const char *detail)
{
    const Style *style = request->style;
    const double gap = 0.6 * style->font_size;
    const double room = request->width - text_width(style, detail, FACE_REGULAR) - gap;
    const char *label =
        name ? label_text(request->labeler, name, FACE_BOLD, fmax(room, request->width / 2)) : NULL;
    Point at = {0, y};
    if (label)
        at.x = gap +
               text_right(drawing, draw_text(drawing, style, at,
                                             (Pen){style->theme->ink, .face = FACE_BOLD}, label));
    const char *words = label_text(request->labeler, detail, FACE_REGULAR, request->width - at.x);
    if (has_text(words))
        draw_text(drawing, style, at, (Pen){.color = style->theme->muted}, words);
}
