#include "layout/tree/names.h"

#include <math.h>

/* In ems. */
#define MAX_INDENT 1.1
#define USUAL_INDENT 0.85
#define MIN_INDENT 0.5
#define WORD_GAP 0.3
#define SUFFIX_GAP 0.6
#define MAX_CALLER_WIDTH 22
#define AMPLE_NAME_WIDTH 28

/* Of the figure's width: what indents may take at their usual size, and at their least. */
#define USUAL_INDENTS_PART 0.16
#define MAX_INDENTS_PART 0.25

enum { MAX_NAMED_CALLERS = 32, MAX_NAME_LINES = 2 };

size_t tree_max_forks(const ChartRequest *request)
{
    const double width = request->width / request->style->font_size;
    /* In the narrowest figure, numbers and a name leave room for no more than two. */
    return (size_t)fmax(fmin(MAX_INDENTS_PART * width, (width - 16) / 2) / MIN_INDENT, 1);
}

/* The middle of a pixel, so that a dot sits evenly on its line in a PNG. */
static double dot_x(const TreeLayout *layout, const TreeRow *row)
{
    const uint32_t level = layout->only_forks_indent ? row->forks : row->depth;
    return layout->root_x + level * layout->indent + layout->style->hairline / 2;
}

static double text_left(const TreeLayout *layout, const TreeRow *row)
{
    return dot_x(layout, row) + 0.55 * layout->style->font_size;
}

static const char *arrow(const TreeLayout *layout)
{
    return layout->profile->is_reversed ? "‹" : "›";
}

static NumberText skipped_text(size_t count)
{
    return number_printf("%s more", number_grouped((double)count).text);
}

/* Of one link of a chain: its text and the arrow after it. */
static double link_width(const TreeLayout *layout, const char *text)
{
    const Style *style = layout->style;
    return text_width(style, text, FACE_REGULAR) + text_width(style, arrow(layout), FACE_REGULAR) +
           2 * WORD_GAP * style->font_size;
}

static double skipped_width(const TreeLayout *layout, size_t count)
{
    return count > 0 ? link_width(layout, skipped_text(count).text) : 0;
}

/* Draws one link in `*box`, and moves the box past it. `node` may be NO_NODE. */
static void draw_link(const TreeLayout *layout, Drawing *drawing, Box *box, const char *text,
                      NodeId node)
{
    const Style *style = layout->style;
    const Pen pen = {.color = style->theme->muted};
    const double y = box->y + box->height / 2;
    const ItemId item = draw_text(drawing, style, (Point){box->x, y}, pen, text);
    draw_text(drawing, style, (Point){text_right(drawing, item) + WORD_GAP * style->font_size, y},
              pen, arrow(layout));
    box->width = link_width(layout, text);
    if (node != NO_NODE)
        draw_tooltip(drawing, layout->profile, tree_frame(layout, node)->name,
                     profile_node(layout->profile, node)->total, *box, item);
    box->x += box->width;
}

/* The `count` nearest callers of `node` as `a › b › 3 more › f ›`, named from both ends as far as
 * `room` allows. Returns where that ends. */
static double draw_chain(const TreeLayout *layout, Drawing *drawing, NodeId node, size_t count,
                         Box room)
{
    g_autofree NodeId *callers = g_new(NodeId, count);
    for (size_t i = count; i-- > 0;)
        callers[i] = node = profile_node(layout->profile, node)->parent;
    const char *labels[MAX_NAMED_CALLERS]; /* by turns from the start and from the end */
    size_t named = 0;
    for (; named < MIN(count, MAX_NAMED_CALLERS); named++) {
        const NodeId caller = callers[named % 2 == 0 ? named / 2 : count - 1 - named / 2];
        const double width =
            room.width - skipped_width(layout, count - named - 1) - link_width(layout, "");
        labels[named] =
            label_whole(layout->request->labeler, tree_frame(layout, caller), FACE_REGULAR,
                        fmin(width, MAX_CALLER_WIDTH * layout->style->font_size), 1)
                .text;
        if (!labels[named])
            break;
        room.width -= link_width(layout, labels[named]);
    }
    for (size_t i = 0; 2 * i < named; i++)
        draw_link(layout, drawing, &room, labels[2 * i], callers[i]);
    if (named < count)
        draw_link(layout, drawing, &room, skipped_text(count - named).text, NO_NODE);
    for (size_t i = named / 2; i-- > 0;)
        draw_link(layout, drawing, &room, labels[2 * i + 1], callers[count - 1 - i]);
    return room.x;
}

/* What follows a name. Each may be empty. */
typedef struct {
    const char *mark;
    NumberText smaller; /* the callees that are summed on the row */
    NumberText smaller_brief;
} Suffixes;

static bool is_new(const TreeLayout *layout, const TreeRow *row)
{
    return layout->comparison && comparison_total_before(layout->comparison, row->last) == 0;
}

/* All under a new call is new too, so only the first row of it is marked. */
static const char *mark_of(const TreeLayout *layout, const TreeRow *row)
{
    if (row->cause)
        return row->cause->is_new ? "new, cause" : "cause";
    const bool starts_new =
        is_new(layout, row) &&
        (row->caller == NO_ROW || !is_new(layout, &layout->rows.items[row->caller]));
    return starts_new ? "new" : "";
}

static Suffixes suffixes_of(const TreeLayout *layout, const TreeRow *row)
{
    Suffixes suffixes = {.mark = mark_of(layout, row)};
    if (row->smaller_count == 0)
        return suffixes;
    const NumberText share = number_percent(profile_share(layout->profile, row->smaller));
    suffixes.smaller =
        number_printf("+ %s smaller, %s", number_grouped(row->smaller_count).text, share.text);
    /* Beside a column of changes, a plus would read as growth. */
    suffixes.smaller_brief = number_printf("%s %s", layout->comparison ? "rest" : "+", share.text);
    return suffixes;
}

static double suffix_width(const Style *style, const char *text, Face face)
{
    return *text ? SUFFIX_GAP * style->font_size + text_width(style, text, face) : 0;
}

static Pen name_pen(const TreeLayout *layout, const TreeRow *row)
{
    const Theme *theme = layout->style->theme;
    if (row->is_match)
        return (Pen){theme->highlight, .face = FACE_BOLD};
    const FrameKind kind = tree_frame(layout, row->last)->kind;
    if (kind == KIND_PLACEHOLDER)
        return (Pen){.color = theme->muted};
    if (kind_is_wait(kind) && !row->cause) {
        const bool has_color = !theme->is_grey && !layout->comparison;
        return (Pen){.color = has_color ? theme_kind_paint(theme, kind).fill : theme->muted};
    }
    const bool has_waited = row->is_waiting_call && !layout->comparison;
    const bool leads =
        (row->caller == NO_ROW || row_is_hot(layout, row) || has_waited) && !layout->matches;
    return (Pen){theme->ink, .face = leads || row->cause ? FACE_BOLD : FACE_REGULAR};
}

typedef struct {
    Label label;
    double chain_width; /* what is left for the callers on its row */
} RowName;

/* A name gets shorter to leave room for its callers and its sum, but they give way before it wraps.
 */
static RowName fit_name(const TreeLayout *layout, const TreeRow *row)
{
    const Style *style = layout->style;
    Labeler *labeler = layout->request->labeler;
    const Symbol *frame = tree_frame(layout, row->last);
    const Face face = name_pen(layout, row).face;
    const Suffixes suffixes = suffixes_of(layout, row);
    const double chain = skipped_width(layout, row->frame_count - 1);
    const double whole = layout->request->width - text_left(layout, row) - chain -
                         suffix_width(style, suffixes.mark, FACE_BOLD);
    const double ample = AMPLE_NAME_WIDTH * style->font_size;
    const NumberText smaller = whole > ample ? suffixes.smaller : suffixes.smaller_brief;
    const double room = whole - suffix_width(style, smaller.text, FACE_REGULAR);
    Label label = label_whole(labeler, frame, face,
                              chain > 0 ? fmin(room, fmax(0.6 * room, ample)) : room, 1);
    if (!label.text)
        label = label_wrapped(labeler, frame, face, whole, MAX_NAME_LINES);
    return (RowName){label, chain + fmax(room - label.width, 0)};
}

void tree_place_names(TreeLayout *layout, double left)
{
    const Style *style = layout->style;
    double depth = 1;
    double forks = 1;
    for (size_t i = 0; i < layout->rows.count; i++) {
        depth = fmax(depth, layout->rows.items[i].depth);
        forks = fmax(forks, layout->rows.items[i].forks);
    }
    const double room = USUAL_INDENTS_PART * layout->request->width / style->font_size;
    layout->only_forks_indent = depth * USUAL_INDENT > room;
    const double indent = room / (layout->only_forks_indent ? forks : depth);
    const double max = layout_is_narrow(layout) && !layout->only_forks_indent ? 0.75 : MAX_INDENT;
    layout->root_x = style_snap(style, left);
    layout->indent = style_snap(style, CLAMP(indent, MIN_INDENT, max) * style->font_size);
    for (size_t i = 0; i < layout->rows.count; i++) {
        const TreeRow *row = &layout->rows.items[i];
        const Label label = row->last == ROOT ? (Label){0} : fit_name(layout, row).label;
        columns_add_row(layout->columns, layout->line_height + label_extra_height(style, label));
    }
}

static Box line_box(const TreeLayout *layout, double left, double y, double width)
{
    return (Box){left, y - layout->line_height / 2, width, layout->line_height};
}

/* Draws `text` after `*at`, and moves that past it, if it fits. */
static bool draw_suffix(const TreeLayout *layout, Drawing *drawing, Point *at, Pen pen,
                        const char *text)
{
    const double end = at->x + suffix_width(layout->style, text, pen.face);
    if (!*text || end > layout->request->width + 1e-6)
        return false;
    pen.align = ALIGN_RIGHT;
    at->x = end;
    draw_text(drawing, layout->style, *at, pen, text);
    return true;
}

static Color mark_color(const TreeLayout *layout, const TreeRow *row)
{
    const Theme *theme = layout->style->theme;
    if (!layout->comparison)
        return theme->muted;
    const Change change =
        row->cause ? row->cause->change : comparison_of_node(layout->comparison, row->last);
    return change.stands_out ? theme_change_ink(theme, change.percent) : theme->muted;
}

static void draw_call(const TreeLayout *layout, Drawing *drawing, const TreeRow *row, double y)
{
    const Style *style = layout->style;
    const Pen muted = {.color = style->theme->muted};
    const RowName name = fit_name(layout, row);
    const Label label = name.label;
    const Suffixes suffixes = suffixes_of(layout, row);
    const Box chain = line_box(layout, text_left(layout, row), y, name.chain_width);
    /* A row too narrow for any of its name says only that something is there. */
    const double left =
        label.text ? draw_chain(layout, drawing, row->last, row->frame_count - 1, chain) : chain.x;
    const ItemId item = draw_text(drawing, style, (Point){left, y}, name_pen(layout, row),
                                  label.text ? label.text : "…");
    Point end = {label.text ? left + label.last_width : text_right(drawing, item),
                 y + label_extra_height(style, label)};
    draw_suffix(layout, drawing, &end, (Pen){mark_color(layout, row), .face = FACE_BOLD},
                suffixes.mark);
    if (!draw_suffix(layout, drawing, &end, muted, suffixes.smaller.text))
        draw_suffix(layout, drawing, &end, muted, suffixes.smaller_brief.text);
    Box box = line_box(layout, row->frame_count > 1 ? left : 0, y, 0);
    box.width = fmax(end.x, left + label.width) - box.x;
    box.height += label_extra_height(style, label);
    draw_tooltip(drawing, layout->profile, tree_frame(layout, row->last)->name,
                 row_total(layout, row), box, label.text ? item : NO_ITEM);
}

/* Returns NO_ITEM if it has no room. */
static ItemId draw_muted(const TreeLayout *layout, Drawing *drawing, Point at, const char *text)
{
    if (at.x + text_width(layout->style, text, FACE_REGULAR) > layout->request->width)
        return NO_ITEM;
    return draw_text(drawing, layout->style, at, (Pen){.color = layout->style->theme->muted}, text);
}

void tree_draw_name(const TreeLayout *layout, Drawing *drawing, const TreeRow *row, double y)
{
    if (row->last != ROOT) {
        draw_call(layout, drawing, row, y);
        return;
    }
    const NumberText text = number_printf("%s smaller", number_grouped(row->smaller_count).text);
    const ItemId item = draw_muted(layout, drawing, (Point){text_left(layout, row), y}, text.text);
    draw_tooltip(drawing, layout->profile, "[smaller]", row->smaller,
                 line_box(layout, 0, y, layout->request->width), item);
}

void tree_draw_name_head(const TreeLayout *layout, Drawing *drawing, double y)
{
    draw_muted(layout, drawing, (Point){text_left(layout, &(TreeRow){0}), y},
               layout->profile->is_reversed ? "function, then its callers" : "call path");
}

void tree_draw_path(const TreeLayout *layout, Drawing *drawing, const TreeRow *row, double y)
{
    size_t depth = 0;
    for (NodeId node = row->first; (node = profile_node(layout->profile, node)->parent) != ROOT;)
        depth++;
    draw_muted(layout, drawing, (Point){0, y}, "continued");
    const double left =
        fmax(layout->root_x, suffix_width(layout->style, "continued", FACE_REGULAR));
    draw_chain(layout, drawing, row->first, depth,
               line_box(layout, left, y, layout->request->width - left));
}

/* A straight link is heavier than the rail that siblings hang on, which it resembles. */
static void draw_straight_link(const TreeLayout *layout, Plot *plot, Drawing *drawing, Point top,
                               double bottom)
{
    const Style *style = layout->style;
    plot_explain(plot, layout->profile->is_reversed
                           ? "Down a heavy line, each row is called by the next."
                           : "Down a heavy line, each row calls the next.");
    const PathStep steps[] = {{STEP_MOVE, .to = top}, {STEP_LINE, .to = {top.x, bottom}}};
    drawing_add_path(drawing, steps, G_N_ELEMENTS(steps),
                     (Stroke){.width = 0.12 * style->font_size}, style->theme->muted);
}

void tree_draw_connectors(const TreeLayout *layout, Plot *plot, Drawing *drawing, size_t first,
                          size_t end, double top)
{
    const Style *style = layout->style;
    const Theme *theme = style->theme;
    const TreeRow *rows = layout->rows.items;
    const double dot_top = top + style_snap(style, layout->line_height / 2 - style->hairline / 4) +
                           style->hairline / 2;
    for (size_t i = 0; i < end; i++) {
        const size_t last = rows[i].last_callee;
        if (last == NO_ROW || last < first)
            continue;
        const Point from = {dot_x(layout, &rows[i]),
                            i < first ? top : dot_top + columns_height(layout->columns, first, i)};
        const double to = (last < end ? dot_top + style->hairline / 2 : top) +
                          columns_height(layout->columns, first, MIN(last, end));
        if (dot_x(layout, &rows[last]) == from.x)
            draw_straight_link(layout, plot, drawing, from, to);
        else
            draw_vertical_rule(drawing, style, from.x, from.y, to, theme->rule);
    }
    for (size_t i = first; i < end && rows[i].last != ROOT; i++) {
        const Point dot = {dot_x(layout, &rows[i]),
                           dot_top + columns_height(layout->columns, first, i)};
        const double from = rows[i].caller == NO_ROW ? dot.x : dot_x(layout, &rows[rows[i].caller]);
        if (from < dot.x)
            draw_horizontal_rule(drawing, style, from, dot.x, dot.y, theme->rule);
        draw_dot(drawing, dot, 0.19 * style->font_size,
                 rows[i].is_match ? theme->highlight : theme->muted);
    }
}
