#include "layout/report/call_path.h"

#include <math.h>

/* In ems. */
#define PADDING 0.45
#define FIGURE_GAP 0.5
#define JOINT 1.1

/* In percent: a smaller step from the last figure that was shown is not shown. */
#define NOTABLE_STEP 1.0

/* Of a path that loses its middle. */
enum { KEPT_AT_START = 3, MAX_FRAMES = 120 };

typedef struct {
    const char *label;
    NumberText figure; /* may be empty */
    double width;
} Chip;

typedef struct {
    const Chapter *chapter;
    const Style *style;
    GArray *chips;
} Trail;

static void add_chip(Trail *trail, const char *label, NumberText figure, Face face)
{
    const Style *style = trail->style;
    Chip chip = {label ? label : "…", figure, 2 * PADDING * style->font_size};
    chip.width += text_width(style, chip.label, face);
    if (figure.text[0])
        chip.width += FIGURE_GAP * style->font_size + text_width(style, figure.text, FACE_REGULAR);
    g_array_append_val(trail->chips, chip);
}

static double figure_of(const Chapter *chapter, NodeId node)
{
    const Comparison *comparison = chapter->input.comparison;
    const double total = profile_node(chapter->profile, node)->total;
    return comparison
               ? comparison_change(comparison, comparison_total_before(comparison, node), total)
               : profile_share(chapter->profile, total);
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

static const char *label_frame(const Chapter *chapter, NodeId node, Face face, double room)
{
    const char *name =
        label_symbol(chapter->labeler, profile_frame(chapter->profile, node), face, room);
    const size_t repeats = count_repeats(chapter->profile, node);
    if (!name || repeats == 1)
        return name;
    g_autofree char *label = g_strdup_printf("%s ×%s", name, number_grouped((double)repeats).text);
    return label_text(chapter->labeler, label, face, chapter->document->width);
}

/* All frames of `path` but `skipped` of them after the first few. */
static void make_chips(Trail *trail, const GArray *path, guint skipped)
{
    const Chapter *chapter = trail->chapter;
    double shown = NAN;
    g_array_set_size(trail->chips, 0);
    for (guint i = 0; i < path->len; i++) {
        if (i == KEPT_AT_START && skipped > 0) {
            g_autofree char *count = g_strdup_printf("%s more", number_grouped(skipped).text);
            add_chip(trail,
                     label_text(chapter->labeler, count, FACE_REGULAR, chapter->document->width),
                     (NumberText){0}, FACE_REGULAR);
            i += skipped;
        }
        const NodeId node = g_array_index(path, NodeId, i);
        const bool is_last = i + 1 == path->len;
        const double value = figure_of(chapter, node);
        NumberText figure = {0};
        if (isfinite(value) && (is_last || !(fabs(value - shown) < NOTABLE_STEP))) {
            figure = chapter->input.comparison ? number_change(value) : number_percent(value);
            shown = value;
        }
        const Face face = is_last ? FACE_BOLD : FACE_REGULAR;
        const double room = (is_last ? 0.75 : 0.36) * chapter->document->width;
        add_chip(trail, label_frame(chapter, node, face, room), figure, face);
    }
}

/* Moves `at`, whose y counts lines, to where a chip starts, if that is on the next line. */
static void wrap_for(const Trail *trail, const Chip *chip, Point *at)
{
    if (at->x > 0 &&
        at->x + chip->width + JOINT * trail->style->font_size > trail->chapter->document->width)
        *at = (Point){0, at->y + 1};
}

static size_t count_lines(const Trail *trail)
{
    Point at = {0};
    for (guint i = 0; i < trail->chips->len; i++) {
        const Chip *chip = &g_array_index(trail->chips, Chip, i);
        wrap_for(trail, chip, &at);
        at.x += chip->width + JOINT * trail->style->font_size;
    }
    return (size_t)at.y + 1;
}

static void draw_chip(Drawing *drawing, const Style *style, const Chip *chip, Point at,
                      bool is_last)
{
    const Theme *theme = style->theme;
    const Color fill = is_last ? theme->highlight : theme->pale;
    const Color ink = theme_ink_on(theme, fill);
    const double middle = at.y + style->row / 2;
    const double right = at.x + chip->width;
    drawing_add_rect(drawing, (Box){at.x, at.y, chip->width, style->row}, fill);
    draw_text(drawing, style, (Point){at.x + PADDING * style->font_size, middle},
              (Pen){ink, .face = is_last ? FACE_BOLD : FACE_REGULAR}, chip->label);
    if (chip->figure.text[0]) {
        draw_text(drawing, style, (Point){right - PADDING * style->font_size, middle},
                  (Pen){is_last ? ink : theme->muted, .align = ALIGN_RIGHT}, chip->figure.text);
    }
    if (!is_last) {
        draw_text(drawing, style, (Point){right + JOINT * style->font_size / 2, middle},
                  (Pen){theme->muted, .align = ALIGN_CENTER}, "›");
    }
}

/* A function that calls itself stands once, by its innermost frame. */
static void drop_repeats(const Profile *profile, GArray *path)
{
    NodeId *nodes = &g_array_index(path, NodeId, 0);
    guint kept = 0;
    for (guint i = 0; i < path->len; i++) {
        if (i + 1 == path->len ||
            profile_node(profile, nodes[i])->symbol != profile_node(profile, nodes[i + 1])->symbol)
            nodes[kept++] = nodes[i];
    }
    g_array_set_size(path, kept);
}

void call_path_draw(Drawing *drawing, const Chapter *chapter, NodeId end, size_t most_lines)
{
    const Style *style = chapter->document->style;
    g_autoptr(GArray) chips = g_array_new(false, false, sizeof(Chip));
    g_autoptr(GArray) path = g_array_new(false, false, sizeof(NodeId));
    tree_path(chapter->profile->tree, end, path);
    drop_repeats(chapter->profile, path);
    Trail trail = {chapter, style, chips};
    guint skipped = path->len - MIN(path->len, MAX_FRAMES);
    make_chips(&trail, path, skipped);
    while (count_lines(&trail) > most_lines && KEPT_AT_START + skipped + 1 < path->len)
        make_chips(&trail, path, ++skipped);

    const double pitch = style->row + style_snap(style, 0.35 * style->font_size);
    Point at = {0};
    for (guint i = 0; i < chips->len; i++) {
        const Chip *chip = &g_array_index(chips, Chip, i);
        wrap_for(&trail, chip, &at);
        draw_chip(drawing, style, chip, (Point){at.x, drawing->height + at.y * pitch},
                  i + 1 == chips->len);
        at.x += chip->width + JOINT * style->font_size;
    }
    drawing->height += at.y * pitch + style->row;
}
