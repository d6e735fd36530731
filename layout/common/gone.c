#include "layout/common/gone.h"

#include "layout/common/heading.h"

#include <math.h>

/* In percent of the baseline. */
#define MIN_SHARE 0.25
#define MIN_UNNAMED_SHARE 1.0

enum { MAX_PATHS = 8 };

static double share_of(const Comparison *comparison, NodeId node)
{
    return profile_share(comparison->before, profile_node(comparison->before, node)->total);
}

/* NodeId of the baseline, heaviest first. A path that had two samples may be missing by chance, so
 * it is not listed as gone. */
static GArray *gone_beyond_noise(const Comparison *comparison)
{
    GArray *paths = g_array_new(false, false, sizeof(NodeId));
    for (guint i = 0; i < comparison->gone->len; i++) {
        const NodeId node = g_array_index(comparison->gone, NodeId, i);
        if (share_of(comparison, node) >= MIN_SHARE &&
            comparison_of_gone(comparison, node).stands_out)
            g_array_append_val(paths, node);
    }
    return paths;
}

/* The function that took most of a path's weight, which is what a reader knows the path by. */
static NodeId hot_end(const Profile *profile, NodeId start)
{
    const Node *nodes = profile->tree->nodes;
    NodeId end = start;
    for (NodeId at = nodes[end].first_child; at != NO_NODE;) {
        const bool takes_most = nodes[at].total > 0.6 * nodes[start].total;
        end = takes_most ? at : end;
        at = takes_most ? nodes[at].first_child : nodes[at].next_sibling;
    }
    return end;
}

static void append_frame(GString *path, const ChartRequest *request, const char *separator,
                         NodeId node, double width)
{
    const double room = width - text_width(request->style, path->str, FACE_REGULAR) -
                        text_width(request->style, separator, FACE_REGULAR);
    const Symbol *frame = profile_frame(request->input.comparison->before, node);
    const char *label = label_symbol(request->labeler, frame, FACE_REGULAR, room);
    if (label)
        g_string_append(g_string_append(path, path->len > 0 ? separator : ""), label);
}

/* `caller › first frame that is gone › … › where its weight was` */
static char *describe_path(const ChartRequest *request, NodeId node, double width)
{
    const Profile *before = request->input.comparison->before;
    const double own = text_width(request->style, profile_frame(before, node)->name, FACE_REGULAR);
    const NodeId caller = profile_node(before, node)->parent;
    GString *path = g_string_new(NULL);
    if (caller != ROOT)
        append_frame(path, request, " › ", caller,
                     fmin(fmax(width - own, width / 3), width / 2) - request->style->font_size);
    append_frame(path, request, " › ", node, width);
    const NodeId end = hot_end(before, node);
    if (end != node)
        append_frame(path, request, profile_node(before, end)->parent == node ? " › " : " › … › ",
                     end, width);
    return g_string_free(path, false);
}

/* `scale` is in points for each percent, and the bars end before `left`. */
static void draw_gone_path(Drawing *drawing, const ChartRequest *request, NodeId node, double scale,
                           double left)
{
    const Style *style = request->style;
    const double share = share_of(request->input.comparison, node);
    const double middle = drawing->height + style->row / 2;
    const Box bar = {0, middle - 0.5 * style->font_size, fmax(share * scale, style->hairline),
                     style->font_size};
    draw_area(drawing, style, bar, theme_change_paint(style->theme, -100, 100));

    g_autofree char *figure = g_strdup_printf("was %s", number_percent(share).text);
    const double figure_width = text_width(style, "was 88.8%", FACE_REGULAR);
    draw_text(drawing, style, (Point){left + figure_width, middle},
              (Pen){style->theme->muted, .align = ALIGN_RIGHT}, figure);
    const double path_left = left + figure_width + 0.8 * style->font_size;
    g_autofree char *path = describe_path(request, node, request->width - path_left);
    draw_text(drawing, style, (Point){path_left, middle}, (Pen){.color = style->theme->ink}, path);
    drawing->height += style->row;
}

static void draw_caption(Drawing *drawing, const ChartRequest *request, const GArray *paths,
                         guint shown)
{
    double sum = 0;
    for (guint i = 0; i < paths->len; i++)
        sum += share_of(request->input.comparison, g_array_index(paths, NodeId, i));
    g_autofree char *rest =
        g_strdup_printf("%s paths that held %s; the largest:", number_grouped(paths->len).text,
                        number_percent(sum).text);
    draw_panel_title(drawing, request, drawing->height + request->style->row / 2, "Gone",
                     shown < paths->len ? rest : "");
    drawing->height += request->style->row;
}

Drawing *gone_draw(const ChartRequest *request, double height)
{
    const Style *style = request->style;
    const Comparison *comparison = request->input.comparison;
    const double gap = style_snap(style, 0.6 * style->font_size);
    g_autoptr(GArray) paths = gone_beyond_noise(comparison);
    const NodeId *nodes = (const NodeId *)(void *)paths->data;
    Drawing *drawing = drawing_new();
    guint count = 0;
    while (count < MIN(paths->len, MAX_PATHS) && gap + (count + 2) * style->row <= height &&
           share_of(comparison, nodes[count]) >= share_of(comparison, nodes[0]) / 20)
        count++;
    if (count == 0)
        return drawing;

    drawing->height = gap;
    draw_caption(drawing, request, paths, count);
    /* On the scale of a flame graph above, unless that would leave no room for the names. */
    const double largest = share_of(comparison, nodes[0]);
    const double scale = request->width / fmax(100, largest / 0.2);
    for (guint i = 0; i < count; i++)
        draw_gone_path(drawing, request, nodes[i], scale, largest * scale + style->font_size / 2);
    return drawing;
}

void gone_add_note(const Comparison *comparison, Plot *plot)
{
    g_autoptr(GArray) paths = gone_beyond_noise(comparison);
    double unnamed = 0;
    for (guint i = 0; i < paths->len; i++) {
        const NodeId node = g_array_index(paths, NodeId, i);
        if (profile_frame(comparison->before, node)->kind == KIND_NO_SYMBOL)
            unnamed += share_of(comparison, node);
    }
    if (unnamed >= MIN_UNNAMED_SHARE)
        plot_note(plot, "Frames with no symbol differ between the inputs, so the same code under "
                        "them can show as gone and new.");
}
