#include "layout/report/chapter.h"

#include "analysis/ranking.h"
#include "layout/common/heading.h"

#include <math.h>

bool chapter_has_calls(const Chapter *chapter)
{
    return !profile_has_rows(chapter->profile) && profile_has_calls(chapter->profile);
}

bool chapter_is_unchanged(const Chapter *chapter)
{
    const Comparison *comparison = chapter->input.comparison;
    if (!comparison)
        return false;
    g_autoptr(Ranking) changes =
        ranking_new(&chapter->profile, 1, comparison, (RankOptions){.by = RANK_BY_SELF});
    for (const RankedRow *row = changes->rows; row < changes->rows + changes->count; row++) {
        if (comparison_difference(comparison, fmax(row->values[BEFORE].value, 0),
                                  fmax(row->values[AFTER].value, 0)) != 0)
            return false;
    }
    return true;
}

Drawing *chapter_heading(const Chapter *chapter, const char *title, const char *subtitle)
{
    const Heading heading = {title, subtitle, NULL, SECTION_TITLE_SCALE};
    return heading_draw(chapter->document->style, &heading, chapter->document->width);
}

ChartBlock chapter_chart_block(const Chapter *chapter, const Chart *chart, const char *title,
                               const char *subtitle, double height)
{
    const Document *document = chapter->document;
    ChartOptions options = chapter->figure->options;
    /* --category colours the flame graphs and the timeline. The bars still rank functions. */
    options.categories = chart == &bars_chart ? NULL : options.categories;
    return (ChartBlock){
        .chart = chart,
        .request = {document->style, chapter->input, options, chapter->labeler,
                    .width = document->width, .height = height, .omits_gone = true},
        .title = title,
        .subtitle = subtitle,
        .title_scale = SECTION_TITLE_SCALE,
        .shows_detail = true,
    };
}

double chapter_room_or_page(const Chapter *chapter, double min_part)
{
    const Document *document = chapter->document;
    const double room = document_room(document);
    return room >= MAX(min_part * document->height, MIN_CHART_ROWS * document->style->row)
               ? room
               : document->height;
}

double chapter_room_before_ending(const Chapter *chapter, double min_part)
{
    const Document *document = chapter->document;
    const double least = MAX(min_part * document->height, MIN_CHART_ROWS * document->style->row);
    const double room = document_room(document) - chapter->ending_height;
    const double page = document->height - chapter->ending_height;
    /* A room that this page does not have sends the section to the next. */
    return room >= least ? room : page >= least ? page : document->height;
}

Plot *chapter_draw(const ChartBlock *block)
{
    if (!block->chart->check(&block->request.input, &block->request.options, NULL))
        return NULL;
    return chart_block_draw(block);
}

static size_t count_labels(const Drawing *part)
{
    const GArray *tooltips = part->tooltips;
    size_t count = 0;
    for (guint i = 0; i < tooltips->len; i++)
        count += g_array_index(tooltips, Tooltip, i).label != NO_ITEM;
    return count;
}

size_t chapter_add_chart(const Chapter *chapter, const ChartBlock *block)
{
    g_autoptr(Plot) plot = chapter_draw(block);
    size_t labels = 0;
    for (guint i = 0; plot && i < plot->parts->len; i++)
        labels += count_labels(plot->parts->pdata[i]);
    if (plot)
        document_add_section(chapter->document, plot->parts, block->title);
    return labels;
}
