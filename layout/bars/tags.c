#include "layout/bars/tags.h"

#include "model/waits.h"

#include <math.h>

/* A name of more bytes is wider than any page, and is not worth measuring. */
enum { LONGEST_MEASURED = 2000 };

static char *rest_name(const Board *board)
{
    const uint32_t count = board->picks->rest.members;
    return g_strdup_printf("%s %s", number_grouped(count).text, count == 1 ? "other" : "others");
}

static double rest_width(const Board *board)
{
    g_autofree char *name = rest_name(board);
    return board->picks->rest.members > 0 ? text_width(board->request->style, name, FACE_REGULAR)
                                          : 0;
}

static double whole_width(const Board *board, const Entry *entry)
{
    const Style *style = board->request->style;
    const Symbol *symbol = roster_symbol(board->roster, entry);
    if (symbol->length > LONGEST_MEASURED)
        return board->request->width;
    if (!roster_names_sites(board->roster))
        return text_width(style, symbol->name, entry_face(entry));
    const char *caller = wait_label_caller(symbol->name);
    g_autofree char *leaf = g_strndup(symbol->name, (size_t)(caller - symbol->name));
    return fmax(text_width(style, leaf, entry_face(entry)),
                text_width(style, caller, FACE_REGULAR));
}

double tags_widest(const Board *board)
{
    double widest = rest_width(board);
    for (guint i = 0; i < board->picks->shown->len; i++)
        widest = fmax(widest, whole_width(board, picks_entry(board->picks, i)));
    return widest;
}

static const char *label_of(const Board *board, const Entry *entry, double width)
{
    Labeler *labeler = board->request->labeler;
    const Symbol *symbol = roster_symbol(board->roster, entry);
    if (board->roster->kind == LISTS_FUNCTIONS && !board->roster->is_grouped)
        return label_symbol(labeler, symbol, entry_face(entry), width);
    return label_text(labeler, symbol->name, entry_face(entry), width);
}

double tags_widest_within(const Board *board, double width)
{
    double widest = rest_width(board);
    for (guint i = 0; i < board->picks->shown->len; i++) {
        const Entry *entry = picks_entry(board->picks, i);
        const char *label = label_of(board, entry, width);
        widest = fmax(widest,
                      label ? text_width(board->request->style, label, entry_face(entry)) : width);
    }
    return fmin(widest, width);
}

/* A label is NULL where too little of its name would be left. */
static ItemId draw_label(const Board *board, Drawing *drawing, Point at, Pen pen, const char *label)
{
    if (board->name_place == NAMES_AGAINST_BARS) {
        pen.align = ALIGN_RIGHT;
        at.x = board->name_width;
    }
    const ItemId item = draw_text(drawing, board->request->style, at, pen, label ? label : "…");
    return label ? item : NO_ITEM;
}

static void draw_site_name(const Board *board, Drawing *drawing, const Entry *entry, double y)
{
    const Style *style = board->request->style;
    Labeler *labeler = board->request->labeler;
    const char *name = roster_symbol(board->roster, entry)->name;
    const char *caller = wait_label_caller(name);
    g_autofree char *leaf = g_strndup(name, (size_t)(caller - name));
    const bool is_above = board->name_place == NAMES_ABOVE;
    const double width = is_above ? board->request->width : board->name_width;
    const double taken = is_above ? fmin(text_width(style, caller, FACE_REGULAR), 0.45 * width) : 0;
    const Pen pen = {style->theme->ink, .face = entry_face(entry)};
    const char *label = label_text(labeler, leaf, pen.face, width - taken);
    const double rise = is_above || !*caller ? 0 : 0.6 * style->font_size;
    draw_label(board, drawing, (Point){0, y - rise}, pen, label);
    if (!*caller)
        return;
    const double space = text_width(style, " ", FACE_REGULAR);
    const double left = is_above ? pen_width(style, pen, label ? label : "…") + space : 0;
    draw_label(board, drawing, (Point){left, y + rise}, (Pen){.color = style->theme->muted},
               label_text(labeler, caller + 1, FACE_REGULAR, width - left));
}

ItemId tags_draw(const Board *board, Drawing *drawing, const Entry *entry, double y)
{
    if (roster_names_sites(board->roster)) {
        draw_site_name(board, drawing, entry, y);
        return NO_ITEM; /* it takes both of its texts to name a site */
    }
    const Pen pen = {board->request->style->theme->ink, .face = entry_face(entry)};
    return draw_label(board, drawing, (Point){0, y}, pen,
                      label_of(board, entry, board->name_width));
}

/* Where names stand above the bars, this takes the place of the bar that the rest does not have. */
void tags_draw_rest(const Board *board, Drawing *drawing, double y)
{
    const double room = board->name_place == NAMES_ABOVE ? board->ruler.width : board->name_width;
    g_autofree char *name = rest_name(board);
    draw_label(board, drawing, (Point){0, y}, (Pen){.color = board->request->style->theme->muted},
               label_text(board->request->labeler, name, FACE_REGULAR, room));
}
