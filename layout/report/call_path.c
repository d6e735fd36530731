#include "layout/report/call_path.h"

#include "analysis/names/libraries.h"
#include "analysis/names/plumbing.h"

#include <math.h>

/* In ems. */
#define PADDING 0.45
#define FIGURE_GAP 0.5
#define JOINT 1.1

/* In percent: a smaller move from the last figure that was shown is not shown. */
#define MIN_SHOWN_MOVE 1.0

/* Of a path that loses its middle. */
enum { KEPT_AT_START = 2, MAX_FRAMES = 60 };

/* A shorter path is shown whole. */
enum { MIN_THINNED = 7 };

typedef struct {
    const char *label;
    NumberText figure; /* may be empty */
    double width;
    bool follows_gap; /* frames are skipped before it */
} FrameBox;

typedef struct {
    const Chapter *chapter;
    const Style *style;
    const Profile *profile; /* the baseline, for a path that is gone */
    GArray *boxes;
} PathLayout;

/* The first of the frames in which a function calls itself down to `node`. */
static NodeId outermost_repeat(const Profile *profile, NodeId node)
{
    const Node *nodes = profile->tree->nodes;
    while (nodes[nodes[node].parent].symbol == nodes[node].symbol)
        node = nodes[node].parent;
    return node;
}

/* A box stands for all the repeats of its function. */
static Change change_at(const PathLayout *layout, NodeId innermost)
{
    const NodeId node = outermost_repeat(layout->profile, innermost);
    const Comparison *comparison = layout->chapter->input.comparison;
    if (!comparison)
        return (Change){
            .percent = profile_share(layout->profile, profile_node(layout->profile, node)->total)};
    return (layout->profile == comparison->after ? comparison_of_node
                                                 : comparison_of_gone)(comparison, node);
}

static double joint_width(const Style *style, bool is_gap)
{
    return (is_gap ? 2 : 1) * JOINT * style->font_size;
}

static size_t count_repeats(const Profile *profile, NodeId node)
{
    const Node *nodes = profile->tree->nodes;
    size_t count = 1;
    for (NodeId at = nodes[node].parent; at != ROOT && nodes[at].symbol == nodes[node].symbol;
         at = nodes[at].parent)
        count++;
    return count;
}

static const char *label_frame(const PathLayout *layout, NodeId node, Face face, double room)
{
    const Chapter *chapter = layout->chapter;
    const char *name =
        label_symbol(chapter->labeler, profile_frame(layout->profile, node), face, room);
    const size_t repeats = count_repeats(layout->profile, node);
    if (!name || repeats == 1)
        return name ? name : "…";
    g_autofree char *label = g_strdup_printf("%s ×%s", name, number_grouped((double)repeats).text);
    return label_text(chapter->labeler, label, face, chapter->document->width);
}

/* The nearest caller that is another function. */
static NodeId caller_of(const Profile *profile, NodeId node)
{
    return profile_node(profile, outermost_repeat(profile, node))->parent;
}

static void make_boxes(PathLayout *layout, const GArray *path)
{
    const Chapter *chapter = layout->chapter;
    const Style *style = layout->style;
    double shown = NAN;
    g_array_set_size(layout->boxes, 0);
    for (guint i = 0; i < path->len; i++) {
        const NodeId node = g_array_index(path, NodeId, i);
        const bool is_last = i + 1 == path->len;
        const Face face = is_last ? FACE_BOLD : FACE_REGULAR;
        const Change change = change_at(layout, node);
        FrameBox box = {
            label_frame(layout, node, face, (is_last ? 0.7 : 0.36) * chapter->document->width),
            .follows_gap =
                i > 0 && caller_of(layout->profile, node) != g_array_index(path, NodeId, i - 1)};
        box.width = 2 * PADDING * style->font_size + text_width(style, box.label, face);
        if (isfinite(change.percent) &&
            (is_last || !(fabs(change.percent - shown) < MIN_SHOWN_MOVE))) {
            box.figure = chapter->input.comparison
                             ? comparison_change_text(chapter->input.comparison, change)
                             : number_percent(change.percent);
            box.width +=
                FIGURE_GAP * style->font_size + text_width(style, box.figure.text, FACE_REGULAR);
            shown = change.percent;
        }
        g_array_append_val(layout->boxes, box);
    }
}

/* Moves `at`, whose y counts lines, past the joint before a box, or to the next line. */
static void advance_to(const PathLayout *layout, const FrameBox *box, Point *at)
{
    if (at->x == 0 && at->y == 0)
        return;
    const double joint = joint_width(layout->style, box->follows_gap);
    if (at->x + joint + box->width > layout->chapter->document->width)
        *at = (Point){0, at->y + 1};
    at->x += joint;
}

static size_t count_lines(const PathLayout *layout)
{
    Point at = {0};
    for (guint i = 0; i < layout->boxes->len; i++) {
        const FrameBox *box = &g_array_index(layout->boxes, FrameBox, i);
        advance_to(layout, box, &at);
        at.x += box->width;
    }
    return (size_t)at.y + 1;
}

static void draw_box(Drawing *drawing, const Style *style, const FrameBox *box, Point at,
                     bool is_last)
{
    const Theme *theme = style->theme;
    const Color fill = is_last ? theme->highlight : theme->pale;
    const Color ink = theme_ink_on(theme, fill);
    const double middle = at.y + style->row / 2;
    const double right = at.x + box->width;
    drawing_add_rect(drawing, (Box){at.x, at.y, box->width, style->row}, fill);
    draw_text(drawing, style, (Point){at.x + PADDING * style->font_size, middle},
              (Pen){ink, .face = is_last ? FACE_BOLD : FACE_REGULAR}, box->label);
    if (box->figure.text[0]) {
        draw_text(drawing, style, (Point){right - PADDING * style->font_size, middle},
                  (Pen){is_last ? ink : theme->muted, .align = ALIGN_RIGHT}, box->figure.text);
    }
    if (at.x > 0) {
        draw_text(drawing, style, (Point){at.x - joint_width(style, box->follows_gap) / 2, middle},
                  (Pen){theme->muted, .align = ALIGN_CENTER}, box->follows_gap ? "… ›" : "›");
    }
}

/* A function that calls itself stands once, by its innermost frame, and start-up code not at all.
 */
static void drop_repeats(const Profile *profile, GArray *path)
{
    NodeId *nodes = (NodeId *)(void *)path->data;
    guint kept = 0;
    for (guint i = 0; i < path->len; i++) {
        const Symbol *frame = profile_frame(profile, nodes[i]);
        const Symbol *callee = i + 1 < path->len ? profile_frame(profile, nodes[i + 1]) : NULL;
        if (!callee || (frame != callee && plumbing_of(frame, callee) != PLUMBING_START_UP))
            nodes[kept++] = nodes[i];
    }
    g_array_set_size(path, kept);
}

static bool is_own_at(const PathLayout *layout, const NodeId *node)
{
    return symbol_is_own_code(profile_frame(layout->profile, *node));
}

/* The ends stay, the program's own functions where the path forks, and the call that leaves the
 * program's code. A frame that only passes the weight on tells nothing. */
static void drop_plain_frames(const PathLayout *layout, GArray *path)
{
    g_autoptr(GArray) whole = g_array_copy(path);
    const NodeId *nodes = (const NodeId *)(void *)whole->data;
    guint kept = 0;
    for (guint i = 0; i < whole->len; i++) {
        bool is_kept = i == 0 || i + 2 >= whole->len;
        if (!is_kept) {
            const bool is_own = is_own_at(layout, nodes + i);
            const double move =
                fabs(change_at(layout, nodes[i]).percent - change_at(layout, nodes[i + 1]).percent);
            is_kept = (is_own && !is_own_at(layout, nodes + i + 1)) ||
                      (!is_own && is_own_at(layout, nodes + i - 1)) ||
                      move >= (is_own ? 1 : 10) * MIN_SHOWN_MOVE;
        }
        if (is_kept)
            g_array_index(path, NodeId, kept++) = nodes[i];
    }
    g_array_set_size(path, kept);
}

void call_path_draw(Drawing *drawing, const Chapter *chapter, const Profile *profile, NodeId end,
                    size_t max_lines)
{
    const Style *style = chapter->document->style;
    g_autoptr(GArray) boxes = g_array_new(false, false, sizeof(FrameBox));
    g_autoptr(GArray) path = g_array_new(false, false, sizeof(NodeId));
    PathLayout layout = {chapter, style, profile, boxes};
    tree_path(profile->tree, end, path);
    drop_repeats(profile, path);
    if (path->len >= MIN_THINNED)
        drop_plain_frames(&layout, path);
    if (path->len > MAX_FRAMES)
        g_array_remove_range(path, KEPT_AT_START, path->len - MAX_FRAMES);
    make_boxes(&layout, path);
    while (count_lines(&layout) > max_lines && KEPT_AT_START + 1 < path->len)
        make_boxes(&layout, g_array_remove_index(path, KEPT_AT_START));

    const double pitch = style->row + style_snap(style, 0.35 * style->font_size);
    const double top = drawing->height;
    Point at = {0};
    for (guint i = 0; i < boxes->len; i++) {
        const FrameBox *box = &g_array_index(boxes, FrameBox, i);
        advance_to(&layout, box, &at);
        draw_box(drawing, style, box, (Point){at.x, top + at.y * pitch}, i + 1 == boxes->len);
        at.x += box->width;
    }
    drawing->height = top + at.y * pitch + style->row;
}
