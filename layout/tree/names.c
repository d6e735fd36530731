#include "layout/tree/names.h"

#include "layout/tree/chain.h"

#include <math.h>

/* In ems. */
#define ASIDE_GAP 0.6
#define MIN_NAME_WIDTH 8

#define NEW_MARK "new"

enum { LONGEST_MEASURED = 60 };

/* What is summed on a row, in its two lengths; both are NULL if nothing is. */
typedef struct {
    char *full;
    char *brief;
} Aside;

static void aside_clear(Aside *aside)
{
    g_free(aside->full);
    g_free(aside->brief);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Aside, aside_clear)

static Aside aside_of(const Sheet *sheet, const Row *row)
{
    if (row->smaller_count == 0)
        return (Aside){0};
    const NumberText share = number_percent(profile_share(sheet->profile, row->smaller));
    /* Beside a column of changes, a plus would read as growth. */
    return (Aside){
        g_strdup_printf("+ %s smaller, %s", number_grouped(row->smaller_count).text, share.text),
        g_strconcat(sheet->comparison ? "rest " : "+ ", share.text, NULL)};
}

static double width_after_name(const Sheet *sheet, const char *text, Face face)
{
    return text ? ASIDE_GAP * sheet->style->font_size + text_width(sheet->style, text, face) : 0;
}

static bool is_new(const Sheet *sheet, NodeId node)
{
    return sheet->comparison && comparison_total_before(sheet->comparison, node) == 0;
}

static Pen name_pen(const Sheet *sheet, const Row *row)
{
    const Theme *theme = sheet->style->theme;
    if (row->is_match)
        return (Pen){theme->highlight, .face = FACE_BOLD};
    if (profile_frame(sheet->profile, row->last)->kind == KIND_PLACEHOLDER)
        return (Pen){.color = theme->muted};
    const bool stands_out = row->caller == NO_ROW || (row_is_hot(sheet, row) && !sheet->comparison);
    return (Pen){theme->ink, .face = stands_out && !sheet->has_matches ? FACE_BOLD : FACE_REGULAR};
}

static GArray *callers_on_row(const Sheet *sheet, const Row *row)
{
    GArray *frames = g_array_new(false, false, sizeof(NodeId));
    g_array_set_size(frames, row->frame_count - 1);
    NodeId node = row->last;
    for (guint i = frames->len; i-- > 0;)
        g_array_index(frames, NodeId, i) = node = profile_node(sheet->profile, node)->parent;
    return frames;
}

static Chain chain_of(const GArray *frames)
{
    return (Chain){(const NodeId *)(const void *)frames->data, frames->len};
}

static Box row_box(const Sheet *sheet, Line line, double left, double right)
{
    return (Box){left, line.middle - sheet->row_height / 2, right - left, sheet->row_height};
}

static void draw_sum(const Sheet *sheet, Line line, double left)
{
    g_autofree char *text =
        g_strdup_printf("%s smaller", number_grouped(line.row->smaller_count).text);
    const char *label =
        label_text(sheet->request->labeler, text, FACE_REGULAR, sheet->request->width - left);
    const ItemId item = label ? draw_text(line.drawing, sheet->style, (Point){left, line.middle},
                                          (Pen){.color = sheet->style->theme->muted}, label)
                              : NO_ITEM;
    draw_tooltip(line.drawing, sheet->profile, "[smaller]", line.row->smaller,
                 row_box(sheet, line, 0, sheet->request->width), item);
}

/* Draws `text` after `*right` if it fits. */
static bool draw_after(const Sheet *sheet, Line line, double *right, Pen pen, const char *text)
{
    const double end = *right + width_after_name(sheet, text, pen.face);
    if (!text || end > sheet->request->width + 1e-6)
        return false;
    pen.align = ALIGN_RIGHT;
    draw_text(line.drawing, sheet->style, (Point){end, line.middle}, pen, text);
    *right = end;
    return true;
}

/* What follows a name gives way where that spares the name a cut, or leaves too little of it. */
static double room_for_names(const Sheet *sheet, const Row *row, double whole, double after)
{
    const Symbol *frame = profile_frame(sheet->profile, row->last);
    const double own = frame->length < LONGEST_MEASURED
                           ? text_width(sheet->style, frame->name, name_pen(sheet, row).face)
                           : HUGE_VAL;
    const double least = own <= whole && !is_new(sheet, row->last)
                             ? own
                             : fmin(whole, MIN_NAME_WIDTH * sheet->style->font_size);
    return fmax(whole - after, least);
}

/* The row's own name has the first claim to `room`, but a very long one leaves some to callers. */
static const char *fit_name(const Sheet *sheet, const Row *row, double room)
{
    const double ample = 28 * sheet->style->font_size;
    if (row->frame_count > 1 && room > ample)
        room = fmax(0.6 * room, ample);
    return label_symbol(sheet->request->labeler, profile_frame(sheet->profile, row->last),
                        name_pen(sheet, row).face, room);
}

static void draw_call(const Sheet *sheet, Line line, double left)
{
    const Style *style = sheet->style;
    const Row *row = line.row;
    const Pen pen = name_pen(sheet, row);
    const char *mark = is_new(sheet, row->last) ? NEW_MARK : NULL;
    g_auto(Aside) aside = aside_of(sheet, row);
    g_autoptr(GArray) callers = callers_on_row(sheet, row);
    const double least_chain = chain_least_width(sheet, chain_of(callers));

    const double whole = sheet->request->width - left - least_chain;
    const double brief = width_after_name(sheet, aside.brief, FACE_REGULAR);
    const double full = width_after_name(sheet, aside.full, FACE_REGULAR);
    const double after =
        width_after_name(sheet, mark, FACE_BOLD) + (whole > 30 * style->font_size ? full : brief);
    const double room = room_for_names(sheet, row, whole, after);
    const char *label = fit_name(sheet, row, room);
    const double width = text_width(style, label ? label : "…", pen.face);

    const double x =
        chain_draw(sheet, line, chain_of(callers), left, least_chain + fmax(room - width, 0));
    const ItemId item =
        draw_text(line.drawing, style, (Point){x, line.middle}, pen, label ? label : "…");
    double right = x + width;
    draw_after(sheet, line, &right, (Pen){style->theme->grew_ink, .face = FACE_BOLD}, mark);
    const Pen muted = {.color = style->theme->muted};
    if (!draw_after(sheet, line, &right, muted, aside.full))
        draw_after(sheet, line, &right, muted, aside.brief);
    draw_tooltip(line.drawing, sheet->profile, profile_frame(sheet->profile, row->last)->name,
                 row_total(sheet, row), row_box(sheet, line, callers->len > 0 ? x : 0, right),
                 label ? item : NO_ITEM);
}

void names_draw(const Sheet *sheet, Line line, double left)
{
    if (line.row->last == ROOT)
        draw_sum(sheet, line, left);
    else
        draw_call(sheet, line, left);
}

void names_draw_path(const Sheet *sheet, Line line, double left)
{
    const Style *style = sheet->style;
    g_autoptr(GArray) path = g_array_new(false, false, sizeof(NodeId));
    tree_path(sheet->profile->tree, profile_node(sheet->profile, line.row->first)->parent, path);
    const Pen pen = {.color = style->theme->muted};
    const ItemId lead = draw_text(line.drawing, style, (Point){0, line.middle}, pen, "continued");
    left = fmax(left, text_right(line.drawing, lead) + style->font_size);
    chain_draw(sheet, line, chain_of(path), left, sheet->request->width - left);
}
