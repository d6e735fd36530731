#include "layout/report/chapter.h"

#include "layout/common/heading.h"

bool chapter_has_calls(const Chapter *chapter)
{
    return !profile_has_rows(chapter->profile) && profile_has_calls(chapter->profile);
}

bool chapter_is_unchanged(const Chapter *chapter)
{
    const Comparison *comparison = chapter->input.comparison;
    if (!comparison)
        return false;
    g_autoptr(GArray) changes = comparison_functions(comparison, RANK_BY_SELF);
    if (changes->len == 0)
        return true;
    const FunctionChange *largest = &g_array_index(changes, FunctionChange, 0);
    return comparison_difference(comparison, largest->before.self, largest->after.self) == 0;
}

char *chapter_full_name(const Symbol *symbol)
{
    return symbol->qualifier ? g_strdup_printf("%s (%s)", symbol->name, symbol->qualifier)
                             : g_strdup(symbol->name);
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

Plot *chapter_draw(const ChartBlock *block)
{
    if (!block->chart->check(&block->request.input, &block->request.options, NULL))
        return NULL;
    return chart_block_draw(block);
}

size_t plot_label_count(const Plot *plot)
{
    const GArray *tooltips = ((const Drawing *)plot->parts->pdata[0])->tooltips;
    size_t count = 0;
    for (guint i = 0; i < tooltips->len; i++)
        count += g_array_index(tooltips, Tooltip, i).label != NO_ITEM;
    return count;
}
