/* The page that answers the question alone. */
#include "layout/common/heading.h"
#include "layout/common/paragraph.h"
#include "layout/report/call_path.h"
#include "layout/report/hot_lines.h"
#include "layout/report/sections.h"

#include <math.h>

/* Times the style's font size. */
#define TITLE_SCALE 2.3
#define LEAD_SCALE 1.5

enum { MAX_PATH_LINES = 3 };

static void add_paragraph(Drawing *drawing, const Document *document, Pen pen, const char *text)
{
    const Style *style = document->style;
    if (!*text)
        return;
    drawing->height += style_snap(style, 0.3 * style->font_size);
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
    chart_input_notes(&chapter->input, NOTE_SELECTION, notes);
    chart_input_notes(&chapter->input, NOTE_DAMAGE, notes);
    chart_input_notes(&chapter->input, NOTE_LIMIT, notes);
    g_ptr_array_add(notes, NULL);
    return g_strjoinv(" ", (char **)notes->pdata);
}

Drawing *draw_title(const Document *document, const char *title, const char *subtitle)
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
                        const Summary *summary)
{
    Document *document = chapter->document;
    const Style *style = document->style;
    const Theme *theme = style->theme;
    Drawing *drawing = draw_title(document, title, subtitle);
    drawing->height += style_snap(style, 0.9 * style->font_size);
    add_paragraph(drawing, document, (Pen){theme->ink, .size = LEAD_SCALE * style->font_size},
                  summary->lead->str);
    add_paragraph(drawing, document, (Pen){theme->ink, .size = 1.125 * style->font_size},
                  summary->rest->str);
    g_autofree char *caveats = caveats_of(chapter);
    add_paragraph(drawing, document, (Pen){.color = theme->muted}, caveats);
    document_add(document,
                 (Block){drawing, 2 * document_section_gap(document), .bookmark = g_strdup(title)});
}

static void add_path(const Chapter *chapter, const Summary *summary)
{
    const Cause *cause = summary->cause;
    const Comparison *comparison = chapter->input.comparison;
    const char *title = comparison                            ? "Where it changed"
                        : profile_has_waits(chapter->profile) ? "Path of that wait"
                                                              : "Hottest path";
    Drawing *drawing = chapter_heading(chapter, title, NULL);
    drawing->height -= 0.3 * chapter->document->style->font_size;
    const Profile *side =
        comparison && cause && cause->is_gone ? comparison->before : chapter->profile;
    call_path_draw(drawing, chapter, side, summary->path, MAX_PATH_LINES);
    /* A new call is made on a line of its caller. */
    const SymbolId place = !cause || cause->is_gone ? NO_SYMBOL
                           : cause->is_new          ? cause->caller
                                                    : cause->function;
    g_autoptr(Drawing) lines =
        place != NO_SYMBOL ? hot_lines_draw(chapter, place, chapter->document->width) : NULL;
    if (lines)
        drawing_place(drawing, lines,
                      (Point){0, drawing->height + chapter->document->style->font_size / 2});
    document_add(chapter->document,
                 (Block){drawing, .gap = document_section_gap(chapter->document)});
}

/* Returns how many labels it has. `plot` may be NULL. */
static size_t add_plot(const Chapter *chapter, Plot *plot)
{
    if (!plot)
        return 0;
    const size_t labels = plot_label_count(plot);
    document_add_section(chapter->document, plot->parts, NULL);
    return labels;
}

static void add_timeline(const Chapter *chapter)
{
    const Document *document = chapter->document;
    const double height = fmax(0.2 * document->height, MIN_CHART_ROWS * document->style->row);
    const ChartBlock block =
        chapter_chart_block(chapter, &timeline_chart, "Timeline", NULL, height);
    g_autoptr(Plot) plot = chapter_draw(&block);
    add_plot(chapter, plot);
}

static const char *bars_title(const ChartInput *input)
{
    const Profile *profile = input->profiles[0];
    if (input->comparison)
        return "Largest changes";
    if (profile_has_rows(profile) && table_has_mixed_units(profile->table))
        return "Counters";
    if (profile_has_rows(profile))
        return profile->table->ordered ? "Distribution" : "Largest rows";
    return profile_has_waits(profile) ? "Top wait sites" : "Top functions";
}

/* Returns how many rows it names. With no change to rank, it ranks the weights. */
static size_t add_bars(const Chapter *chapter, double height)
{
    ChartBlock block = chapter_chart_block(chapter, &bars_chart, NULL, NULL, height);
    ChartRequest *request = &block.request;
    if (chapter_is_unchanged(chapter)) {
        request->input.comparison = NULL;
        request->options.normalize = false;
    }
    if (request->options.top == 0)
        request->options.top = chapter->max_bars;
    block.title = bars_title(&request->input);
    g_autoptr(Plot) plot = chapter_draw(&block);
    return add_plot(chapter, plot);
}

static Plot *draw_small_flame(const Chapter *chapter, double height)
{
    ChartBlock block =
        chapter_chart_block(chapter, &flame_chart, "Flame graph",
                            "Callers stand under their callees; width is share.", height);
    block.request.omits_gone = false;
    return chapter_draw(&block);
}

/* The flame graph takes what it needs of half the room, and the bars above it take the rest. Where
 * only one of them fits, that is the flame graph. */
static size_t add_bars_and_flame(const Chapter *chapter)
{
    const Document *document = chapter->document;
    const double min_height = (MIN_CHART_ROWS - 2) * document->style->row;
    const double room = document_room(document);
    const double shared = room - document_section_gap(document);
    g_autoptr(Plot) flame = draw_small_flame(chapter, fmax(shared / 2, min_height));
    const double left = shared - (flame ? ((const Drawing *)flame->parts->pdata[0])->height : 0);
    if (left >= min_height) {
        add_bars(chapter, left);
        return add_plot(chapter, flame);
    }
    g_autoptr(Plot) alone = draw_small_flame(chapter, room >= min_height ? room : document->height);
    const size_t labels = add_plot(chapter, alone);
    add_bars(chapter, chapter_room_or_page(chapter, 0));
    return labels;
}

size_t add_first_page(const Chapter *chapter, const char *title, const char *subtitle,
                      const Summary *summary)
{
    add_opening(chapter, title, subtitle, summary);
    if (summary->path != NO_NODE && chapter_has_calls(chapter))
        add_path(chapter, summary);
    if (summary->has_phases)
        add_timeline(chapter);
    if (chapter_has_calls(chapter))
        return add_bars_and_flame(chapter);
    return add_bars(chapter, chapter_room_or_page(chapter, 0));
}
