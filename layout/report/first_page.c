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
#define REST_SCALE 1.125

/* The most of the room that the flame graph takes from the bars. */
#define MAX_FOR_FLAME 0.62

/* In percent. Beside a flame graph, a shorter bar is not worth its row. */
#define MIN_BAR_SHARE 0.1

#define FLAME_TITLE "Flame graph"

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

static char *caveats_of(const Chapter *chapter)
{
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    figure_gather_notes(&chapter->figure->caption, &chapter->input, notes, notes);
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

void draw_summary(Drawing *drawing, const Document *document, const Summary *summary, double scale)
{
    const Style *style = document->style;
    add_paragraph(drawing, document, (Pen){style->theme->ink, .size = scale * style->font_size},
                  summary->lead->str);
    add_paragraph(drawing, document,
                  (Pen){style->theme->ink, .size = REST_SCALE * style->font_size},
                  summary->rest->str);
}

void add_opening(const Chapter *chapter, const char *title, const char *subtitle,
                 const Summary *summary)
{
    Document *document = chapter->document;
    const Style *style = document->style;
    const Theme *theme = style->theme;
    Drawing *drawing = draw_title(document, title, subtitle);
    drawing->height += style_snap(style, 0.9 * style->font_size);
    draw_summary(drawing, document, summary, LEAD_SCALE);
    g_autofree char *caveats = caveats_of(chapter);
    add_paragraph(drawing, document, (Pen){.color = theme->muted}, caveats);
    document_add(document,
                 (Block){drawing, 2 * document_section_gap(document), .bookmark = g_strdup(title)});
}

static void add_path(const Chapter *chapter, const Summary *summary)
{
    const Cause *cause = summary->cause;
    const Comparison *comparison = chapter->input.comparison;
    Drawing *drawing = chapter_heading(chapter, summary->path_title, NULL);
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

static void add_timeline(const Chapter *chapter)
{
    const Document *document = chapter->document;
    /* Counters get a small chart each, and the threads of a critical path a lane each. */
    const double part = profile_why_no_sum(chapter->profile)                    ? 0.4
                        : chapter->profile->metric.quantity == QUANTITY_ELAPSED ? 0.28
                                                                                : 0.22;
    const double height = fmax(part * document->height, MIN_CHART_ROWS * document->style->row);
    const ChartBlock block =
        chapter_chart_block(chapter, &timeline_chart, "Timeline", NULL, height);
    chapter_add_chart(chapter, &block);
}

static const char *bars_title(const ChartInput *input)
{
    const Profile *profile = input->profiles[0];
    const Quantity quantity = profile->metric.quantity;
    if (input->comparison && profile_is_distribution(profile))
        return table_has_mixed_units(profile->table) ? "Percentiles and throughput" : "Percentiles";
    if (input->comparison)
        return "Largest changes";
    if (profile_has_rows(profile) && table_has_mixed_units(profile->table))
        return "Counters";
    if (profile_is_distribution(profile))
        return "Buckets";
    if (profile_has_rows(profile))
        return profile->total > 0 && !profile->table->ordered ? "Largest rows" : "Readings";
    if (profile_has_waits(profile))
        return "Top wait sites";
    return quantity == QUANTITY_ELAPSED ? "Largest costs" : "Top functions";
}

/* With no change to rank, it ranks the weights. */
static ChartBlock bars_block(const Chapter *chapter, double height)
{
    ChartBlock block = chapter_chart_block(chapter, &bars_chart, NULL, NULL, height);
    ChartRequest *request = &block.request;
    if (chapter_is_unchanged(chapter)) {
        request->input.comparison = NULL;
        request->options.normalize = false;
    }
    if (request->options.top == 0)
        request->options.top = chapter->max_bars;
    if (request->options.min_share == 0 && !chapter->input.comparison &&
        chapter_has_calls(chapter) && chapter->profile->total > 0 && !chapter->profile->is_filtered)
        request->options.min_share = MIN_BAR_SHARE;
    block.title = bars_title(&request->input);
    return block;
}

static size_t add_bars(const Chapter *chapter, double height)
{
    const Profile *profile = chapter->profile;
    const bool has_bounds = profile_is_distribution(profile) && !chapter->input.comparison &&
                            profile->distributions->unit_is_stated;
    g_autofree char *subtitle =
        has_bounds ? g_strconcat("bounds in ", profile->distributions->unit, NULL)
        : chapter->input.comparison && chapter->input.comparison->deciding_column
            ? g_strdup(profile->metric.name)
            : NULL;
    ChartBlock block = bars_block(chapter, height);
    block.subtitle = subtitle;
    return chapter_add_chart(chapter, &block);
}

/* Where allocations fail the gate, the chart of the times alone would show no change. */
static void add_deciding_column(const Chapter *chapter)
{
    const Comparison *column =
        chapter->input.comparison ? chapter->input.comparison->deciding_column : NULL;
    if (!column)
        return;
    Chapter own = *chapter;
    own.profile = column->after;
    own.input = (ChartInput){&own.profile, 1, column};
    ChartBlock block = bars_block(&own, chapter_room_or_page(chapter, 0) / 2);
    g_autofree char *title = g_strdup_printf("Changes in %s", column->after->metric.name);
    block.title = title;
    block.request.options.axis_max = 0;
    chapter_add_chart(&own, &block);
}

static Plot *draw_flame(const Chapter *chapter, double height)
{
    ChartBlock block =
        chapter_chart_block(chapter, &flame_chart, FLAME_TITLE,
                            "Callers stand under their callees; width is share.", height);
    block.request.omits_gone = false;
    return chapter_draw(&block);
}

/* The flame graph takes what it needs of most of the room, and the bars take the rest. A split is
 * seen best in the first and a change in the second, so that one leads. Where only one of them
 * fits, that is the flame graph. */
static void add_flame_and_bars(const Chapter *chapter, double reserve)
{
    Document *document = chapter->document;
    const double min_height = (MIN_CHART_ROWS - 2) * document->style->row;
    const double room = document_room(document) - reserve;
    const double shared = room - document_section_gap(document);
    const bool both_fit = shared >= 2 * min_height;
    const double height = both_fit             ? fmin(MAX_FOR_FLAME * shared, shared - min_height)
                          : room >= min_height ? room
                                               : MAX_FOR_FLAME * document->height;
    g_autoptr(Plot) flame = draw_flame(chapter, height);
    const double left = shared - (flame ? ((const Drawing *)flame->parts->pdata[0])->height : 0);
    const bool bars_lead = chapter->input.comparison && left >= min_height;
    if (bars_lead)
        add_bars(chapter, left);
    if (flame)
        document_add_section(document, flame->parts, FLAME_TITLE);
    if (!bars_lead)
        add_bars(chapter, left >= min_height ? left : chapter_room_or_page(chapter, 0));
}

size_t add_main_charts(const Chapter *chapter, const Summary *summary, double reserve)
{
    if (summary->path != NO_NODE && chapter_has_calls(chapter))
        add_path(chapter, summary);
    if (summary->needs_timeline)
        add_timeline(chapter);
    if (chapter_has_calls(chapter)) {
        add_flame_and_bars(chapter, reserve);
        return 0;
    }
    const bool is_distribution = profile_is_distribution(chapter->profile);
    if (is_distribution)
        add_distribution(chapter);
    add_deciding_column(chapter);
    add_curve(chapter);
    const size_t labels = add_bars(chapter, chapter_room_or_page(chapter, 0));
    if (!is_distribution)
        add_distribution(chapter);
    return labels;
}
