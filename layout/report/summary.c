#include "layout/heading.h"
#include "layout/paragraph.h"
#include "layout/report/call_path.h"
#include "layout/report/sections.h"

#include <math.h>

/* Times the style's type. */
#define TITLE_SCALE 2.3
#define LEAD_SCALE 1.5

enum { BARS_BESIDE_FLAME = 10, BARS_ALONE = 25, MOST_PATH_LINES = 4 };

static void add_paragraph(Drawing *drawing, const Document *document, Pen pen, const char *text)
{
    const Style *style = document->style;
    if (!*text)
        return;
    drawing->height += style_snap(style, 0.3 * style->type);
    const Box box = {0, drawing->height, document->width, document->height / 7};
    drawing->height += draw_paragraph(drawing, style, box, pen, text);
}

/* What the reader has to know before believing the figures. */
static char *caveats_of(const Chapter *chapter)
{
    const GPtrArray *given = chapter->figure->caption.notes;
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; given && i < given->len; i++)
        g_ptr_array_add(notes, g_strdup(given->pdata[i]));
    subject_notes(&chapter->subject, NOTE_SELECTION, notes);
    subject_notes(&chapter->subject, NOTE_DAMAGE, notes);
    subject_notes(&chapter->subject, NOTE_LIMIT, notes);
    g_ptr_array_add(notes, NULL);
    return g_strjoinv(" ", (char **)notes->pdata);
}

Drawing *draw_masthead(const Document *document, const char *title, const char *subtitle)
{
    const Style *style = document->style;
    Drawing *drawing =
        heading_draw(style, &(Heading){title, subtitle, NULL, TITLE_SCALE}, document->width);
    const Box rule = {0, drawing->height, document->width, 2 * style->hairline};
    drawing_add_rect(drawing, rule, style->theme->ink);
    drawing->height += rule.height;
    return drawing;
}

static void add_opening(const Chapter *chapter, const char *title, const char *subtitle,
                        const Findings *findings)
{
    Document *document = chapter->document;
    const Style *style = document->style;
    const Theme *theme = style->theme;
    Drawing *drawing = draw_masthead(document, title, subtitle);
    drawing->height += style_snap(style, 0.9 * style->type);
    add_paragraph(drawing, document, (Pen){theme->ink, .size = LEAD_SCALE * style->type},
                  findings->lead);
    add_paragraph(drawing, document, (Pen){theme->ink, .size = 1.125 * style->type},
                  findings->rest);
    g_autofree char *caveats = caveats_of(chapter);
    add_paragraph(drawing, document, (Pen){.color = theme->muted}, caveats);
    document_add(document,
                 (Block){drawing, 2 * document_section_gap(document), .bookmark = g_strdup(title)});
}

static void add_path(const Chapter *chapter, NodeId end)
{
    const char *title = chapter->subject.comparison        ? "Where it changed"
                        : chapter->profile->waits->len > 0 ? "Where that is"
                                                           : "Hottest path";
    Drawing *drawing = chapter_heading(chapter, title, NULL);
    drawing->height -= 0.3 * chapter->document->style->type;
    call_path_draw(drawing, chapter, end, MOST_PATH_LINES);
    document_add(chapter->document,
                 (Block){drawing, .gap = document_section_gap(chapter->document)});
}

static size_t add_chart(const Chapter *chapter, const Exhibit *exhibit)
{
    g_autoptr(Plot) plot = chapter_draw(exhibit);
    if (!plot)
        return 0;
    const size_t labels = plot_label_count(plot);
    document_add_section(chapter->document, plot->parts, NULL);
    return labels;
}

static const char *bars_title(const Chapter *chapter)
{
    const Profile *profile = chapter->profile;
    if (chapter->subject.comparison)
        return "Largest changes";
    if (profile->table)
        return profile->table->ordered ? "Distribution" : "Largest rows";
    return profile->waits->len > 0 ? "Top wait sites" : "Top functions";
}

static void add_bars(const Chapter *chapter)
{
    const bool shares_page = chapter_has_calls(chapter);
    const double room = chapter_room_or_page(chapter, 0.2);
    const double least = MIN(room, 12 * chapter->document->style->row);
    Exhibit exhibit = chapter_exhibit(chapter, &bars_chart, bars_title(chapter), NULL,
                                      shares_page ? fmax(0.46 * room, least) : room);
    exhibit.request.options.top = shares_page ? BARS_BESIDE_FLAME : BARS_ALONE;
    add_chart(chapter, &exhibit);
}

static size_t add_small_flame(const Chapter *chapter)
{
    Exhibit exhibit = chapter_exhibit(chapter, &flame_chart, "Flame graph",
                                      "Callers stand under their callees; width is share.",
                                      chapter_room_or_page(chapter, 0.2));
    if (exhibit.request.options.compacting == COMPACT_AS_NEEDED &&
        tree_depth(chapter->profile->tree) > 12)
        exhibit.request.options.compacting = COMPACT_ALWAYS;
    return add_chart(chapter, &exhibit);
}

size_t add_summary(const Chapter *chapter, const char *title, const char *subtitle,
                   const Findings *findings)
{
    add_opening(chapter, title, subtitle, findings);
    if (findings->path != NO_NODE && chapter_has_calls(chapter))
        add_path(chapter, findings->path);
    add_bars(chapter);
    return chapter_has_calls(chapter) ? add_small_flame(chapter) : 0;
}
