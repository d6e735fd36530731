#include "layout/flame/captions.h"

#include <math.h>

/* Between a label and a figure, in ems. */
#define FIGURE_GAP 0.7
/* Beside a label that would not fit with the usual padding. */
#define MIN_PADDING 0.12

static Face face_of(const Stage *stage, const Cell *cell)
{
    return stage_is_match(stage, cell) ? FACE_BOLD : FACE_REGULAR;
}

static double width_of(const Stage *stage, const char *text)
{
    return text_width(stage->request->style, text, FACE_REGULAR);
}

/* `a ›3› b` where there is room for both ends, else `4› b`. */
static const char *label_run(const Stage *stage, const Cell *cell, double room)
{
    Labeler *labeler = stage->request->labeler;
    g_autofree char *count = g_strdup_printf("%u› ", cell->count - 1);
    const char *last = label_symbol(labeler, profile_frame(stage->profile, cell->last),
                                    FACE_REGULAR, room - width_of(stage, count));
    if (!last)
        return NULL;
    g_autofree char *tail = cell->count > 2 ? g_strdup_printf(" ›%u› %s", cell->count - 2, last)
                                            : g_strconcat(" › ", last, NULL);
    const double left = room - width_of(stage, tail);
    const Symbol *caller = profile_frame(stage->profile, cell->first);
    const bool is_worthwhile =
        left >= fmin(width_of(stage, caller->name), 7 * stage->request->style->font_size);
    const char *first = is_worthwhile ? label_symbol(labeler, caller, FACE_REGULAR, left) : NULL;
    g_autofree char *label =
        first ? g_strconcat(first, tail, NULL) : g_strconcat(count, last, NULL);
    return g_string_chunk_insert(stage->strings, label);
}

static const char *label_cell(const Stage *stage, const Cell *cell, double room)
{
    if (cell_is_pale(cell)) {
        g_autofree char *label = g_strdup_printf("%s smaller", number_grouped(cell->count).text);
        return width_of(stage, label) <= room ? g_string_chunk_insert(stage->strings, label) : NULL;
    }
    if (cell->count > 1)
        return label_run(stage, cell, room);
    return label_symbol(stage->request->labeler, profile_frame(stage->profile, cell->last),
                        face_of(stage, cell), room);
}

/* NULL where there is no change to speak of. */
static const char *figure_of(const Stage *stage, const Cell *cell)
{
    const Comparison *comparison = stage->request->input.comparison;
    if (!comparison)
        return g_string_chunk_insert(
            stage->strings, number_percent(profile_share(stage->profile, cell->weight)).text);
    if (cell_is_pale(cell))
        return NULL;
    const double before = comparison_total_before(comparison, cell->last);
    const double change = comparison_change(comparison, before, cell->weight);
    /* In a narrow frame the hatching has to say it alone. */
    const bool says_new =
        before == 0 && cell->weight * stage->scale >= 16 * stage->request->style->font_size;
    g_autofree char *figure = g_strconcat(says_new ? "new " : "", number_change(change).text, NULL);
    return fabs(change) >= 0.05 ? g_string_chunk_insert(stage->strings, figure) : NULL;
}

/* A label with little space around it, in the middle of its frame, is better than none. */
static CellText squeeze_text(const Stage *stage, const Cell *cell)
{
    const Style *style = stage->request->style;
    const double width = cell->weight * stage->scale - style->hairline;
    const char *label = label_cell(stage, cell, width - 2 * MIN_PADDING * style->font_size);
    if (!label)
        return (CellText){0};
    return (CellText){label, NULL, (width - text_width(style, label, face_of(stage, cell))) / 2};
}

static CellText choose_text(const Stage *stage, const Cell *cell)
{
    const Style *style = stage->request->style;
    const double room = cell->weight * stage->scale - style->hairline - 2 * stage_padding(stage);
    if (room < 0.2 * style->font_size)
        return (CellText){0};
    const char *figure = figure_of(stage, cell);
    const double room_beside =
        figure ? room - width_of(stage, figure) - FIGURE_GAP * style->font_size : room;
    /* A share only repeats the width, so it gives way to the name. A change is the news. */
    const double enough = (stage->request->input.comparison ? 5 : 22) * style->font_size;
    const char *label = label_cell(stage, cell, room_beside >= enough ? room_beside : room);
    if (!label)
        return squeeze_text(stage, cell);
    const bool fits = text_width(style, label, face_of(stage, cell)) <= room_beside + 1e-6;
    return (CellText){label, fits ? figure : NULL, stage_padding(stage)};
}

static int compare_widths(gconstpointer left, gconstpointer right)
{
    const Cell *a = *(const Cell *const *)left;
    const Cell *b = *(const Cell *const *)right;
    return a->weight != b->weight ? (a->weight < b->weight) - (a->weight > b->weight)
                                  : (a > b) - (a < b);
}

void captions_choose(Stage *stage)
{
    /* Where two names would shorten alike, the wider frame has the first choice. */
    g_autoptr(GPtrArray) widest_first = g_ptr_array_new();
    for (guint i = 0; i < stage->cells->len; i++) {
        if (stage_cell(stage, i)->row < stage->row_count)
            g_ptr_array_add(widest_first, (gpointer)stage_cell(stage, i));
    }
    g_ptr_array_sort(widest_first, compare_widths);
    stage->texts = g_new0(CellText, stage->cells->len + 1);
    for (guint i = 0; i < widest_first->len; i++) {
        const Cell *cell = widest_first->pdata[i];
        stage->texts[cell - stage_cell(stage, 0)] = choose_text(stage, cell);
    }
}
