/* Pairs each rectangle of another tool's flame graph with its tooltip. */
#include "parsers/pictures/boxes.h"
#include "parsers/pictures/flame_svg.h"
#include "parsers/pictures/inclusive.h"
#include "parsers/pictures/tooltip.h"

#include <math.h>

/* Percentages have four decimals; pixels have one or more, and are rounded before subtracting. */
static const double PERCENT_TOLERANCE = 0.00016;
static const double PIXEL_TOLERANCE = 0.011;

/* No tool leaves out frames as wide as this share unless it is told to. */
static const double MAX_DROPPED_SHARE = 0.005;

typedef struct {
    Reader *reader;
    const SvgDocument *document;
    GArray *boxes;
    double tolerance;
    size_t widest; /* the heaviest box whose tooltip has figures */
    bool has_figures;
    bool is_differential;
} Picture;

/* The argument of `s('name (12 samples, 3.4%)')`, or empty. */
static Span hover_text(const SvgDocument *document, size_t index)
{
    const char *script = svg_attribute(document, index, "onmouseover");
    const char *start = script ? strchr(script, '\'') : NULL;
    const char *end = start ? strstr(start, "%)'") : NULL;
    return end ? span_between(start + 1, end + 2) : SPAN("");
}

static bool measure_rect(Picture *picture, size_t rect, Box *box)
{
    const SvgDocument *document = picture->document;
    const bool is_exact = svg_attribute(document, rect, "fg:w") != NULL;
    box->left = svg_number(document, rect, is_exact ? "fg:x" : "x");
    box->right = box->left + svg_number(document, rect, is_exact ? "fg:w" : "width");
    box->y = svg_number(document, rect, "y");
    if (!(box->right >= box->left) || isnan(box->y))
        return false;
    const bool in_percent = is_exact || g_str_has_suffix(svg_attribute(document, rect, "x"), "%");
    picture->tolerance = in_percent ? PERCENT_TOLERANCE : PIXEL_TOLERANCE;
    return true;
}

static void adopt_unit(Picture *picture, Span spelling)
{
    Profile *profile = picture->reader->profile;
    const char *unit = parse_unit(spelling);
    if (!picture->has_figures) {
        metric_set_unit(&profile->metric, unit);
    } else if (unit != profile->metric.unit) {
        reader_fail(picture->reader,
                    "has frames in %s and in %s, which cannot be added; draw them apart",
                    profile->metric.unit, unit);
    }
}

/* An author may have replaced a frame's tooltip with other words, which leaves it no weight. */
static void add_box(Picture *picture, size_t rect, Span text)
{
    Box box = {.order = picture->boxes->len, .weight = NAN};
    if (text.length == 0 || !measure_rect(picture, rect, &box))
        return;
    Tooltip tooltip;
    const bool has_figures = tooltip_parse(text, &tooltip) && !isnan(tooltip.percent);
    if (!has_figures && span_ends_with(text, "%)")) {
        input_note(picture->reader->input, NOTE_DAMAGE, 0,
                   "Some tooltips have figures that cannot be read.");
    }
    const Span name = has_figures ? tooltip.name : text;
    box.symbol = name.length > 0 ? reader_name(picture->reader, name) : NO_SYMBOL;
    box.is_total = has_figures && tooltip_is_total(&tooltip);
    if (has_figures) {
        adopt_unit(picture, tooltip.unit);
        box.weight = tooltip.weight;
        if (!picture->has_figures ||
            box.weight > g_array_index(picture->boxes, Box, picture->widest).weight)
            picture->widest = picture->boxes->len;
        picture->has_figures = true;
        picture->is_differential |= tooltip.has_change;
    }
    g_array_append_val(picture->boxes, box);
}

/* A frame is a group or a link with a title and a rectangle in either order. In the oldest
 * pictures it is a rectangle alone, with a script. */
static void collect_boxes(Picture *picture)
{
    const SvgDocument *document = picture->document;
    size_t rect = 0;
    Span text = SPAN("");
    guint frame_depth = 0;
    for (size_t i = 0; i < document->elements->len && !reader_failed(picture->reader); i++) {
        const SvgElement *element = svg_element(document, i);
        const bool opens_frame =
            element->tag == TAG_GROUP ||
            (element->tag == TAG_LINK && element->depth <= frame_depth + (text.length == 0));
        if (opens_frame || element->depth <= frame_depth) {
            rect = 0;
            text = opens_frame ? hover_text(document, i) : SPAN("");
            frame_depth = opens_frame ? element->depth : element->depth - (element->depth > 0);
        }
        if (element->tag == TAG_TITLE && element->depth > 1)
            text = span_of(element->text);
        if (element->tag == TAG_RECT) {
            rect = i;
            text = text.length > 0 ? text : hover_text(document, i);
        }
        if (rect > 0 && text.length > 0) {
            add_box(picture, rect, text);
            rect = 0;
            text = SPAN("");
        }
    }
}

static void weigh_by_width(const Picture *picture)
{
    const Box widest = g_array_index(picture->boxes, Box, picture->widest);
    const double width = widest.right - widest.left;
    for (guint i = 0; i < picture->boxes->len; i++) {
        Box *box = &g_array_index(picture->boxes, Box, i);
        if (!isnan(box->weight))
            continue;
        box->weight =
            width > 0 ? round(widest.weight * fmin((box->right - box->left) / width, 1)) : 0;
        input_note(picture->reader->input, NOTE_LIMIT, 0,
                   "Frames with no figures are weighed by their width.");
    }
}

/* The first text is the title, in pictures old enough to give it no id. */
static void adopt_title(const Picture *picture)
{
    const SvgDocument *document = picture->document;
    for (size_t i = 0; i < document->elements->len; i++) {
        const SvgElement *element = svg_element(document, i);
        if (element->tag != TAG_TEXT)
            continue;
        const char *id = svg_attribute(document, i, "id");
        const bool is_title =
            id ? g_str_equal(id, "title")
               : element->depth == 1 && !svg_attribute(document, i, "onmouseover");
        if (is_title && picture_title_is_chosen(span_of(element->text)))
            input_set_title(picture->reader->input, span_of(element->text));
        return;
    }
}

/* Off-CPU and allocation profiles are the right way up, and yet end in one function. */
static bool is_usual_leaf(const char *name)
{
    return strstr(name, "sched") || strstr(name, "switch") || strstr(name, "alloc");
}

/* `flamegraph.pl --reverse` leaves no mark. But programs start in one place and spend their time in
 * many, so a picture that starts in many and ends in one is probably upside down. */
static void warn_if_reversed(Profile *profile, CallTree *tree)
{
    const double nearly_all = 0.8;
    tree_sum(tree);
    g_autofree double *ending = g_new0(double, profile->symbols->count);
    SymbolId commonest = 0;
    double widest_root = 0;
    for (NodeId id = 1; id < tree->count; id++) {
        const Node *node = &tree->nodes[id];
        ending[node->symbol] += node->self;
        commonest = ending[node->symbol] > ending[commonest] ? node->symbol : commonest;
        widest_root = node->parent == ROOT ? MAX(widest_root, node->total) : widest_root;
    }
    if (tree->count == 1 || ending[commonest] < nearly_all * tree_total(tree))
        return;
    const Symbol *leaf = profile_symbol(profile, commonest);
    if (widest_root < ending[commonest] && leaf->kind != KIND_NO_SYMBOL &&
        !is_usual_leaf(leaf->name)) {
        input_note(profile->input, NOTE_DAMAGE, 0,
                   "Nearly every stack ends in “%.80s”, so the picture may be reversed, with "
                   "callers drawn as callees.",
                   leaf->name);
    }
}

static void note_losses(const Picture *picture, Stacking stacking, bool has_unlisted)
{
    Profile *profile = picture->reader->profile;
    double thinnest = stacking.total;
    for (guint i = 0; i < picture->boxes->len; i++)
        thinnest = fmin(thinnest, g_array_index(picture->boxes, Box, i).weight);
    if (thinnest > 1 && (has_unlisted || thinnest < stacking.total * MAX_DROPPED_SHARE)) {
        input_note(
            profile->input, NOTE_LIMIT, 0,
            "The picture may have left out frames under %s; their callers hold their weight.",
            number_with_unit(thinnest, profile->metric.unit).text);
    }
    if (picture->is_differential)
        input_note(profile->input, NOTE_LIMIT, 0,
                   "The picture was a comparison; only its widths were read.");
    if (stacking.uncertain > 0) {
        input_note(profile->input, NOTE_LIMIT, 0, "Frames too thin to place for certain: %s.",
                   number_grouped((double)stacking.uncertain).text);
    }
    if (stacking.overlaps > 0)
        input_note(profile->input, NOTE_DAMAGE, 0, "Frames overlap, so weight may count twice.");
    if (stacking.orphans > 0) {
        input_note(profile->input, NOTE_DAMAGE, 0,
                   "Frames left out because they have no caller: %s.",
                   number_grouped((double)stacking.orphans).text);
    }
}

void read_drawn_frames(Reader *reader, const SvgDocument *document)
{
    g_autoptr(GArray) boxes = g_array_new(false, false, sizeof(Box));
    Picture picture = {.reader = reader, .document = document, .boxes = boxes};
    collect_boxes(&picture);
    if (!picture.has_figures) {
        reader_fail(reader, "has no frames with tooltips such as “main (12 samples, 3.4%%)”; name "
                            "the flame graph as its tool wrote it, or the profile itself");
    }
    if (reader_failed(reader))
        return;
    weigh_by_width(&picture);
    adopt_title(&picture);
    g_autoptr(CallTree) tree = tree_new();
    const Stacking stacking = boxes_stack(boxes, picture.tolerance, tree);
    reader->profile->total = stacking.total;
    /* What `all` has beyond the frames on it was too thin to draw. */
    tree_add(tree, ROOT, stacking.total);
    /* Tooltips round to whole numbers. */
    if (tree_subtract_callees(tree, 1) > 0)
        input_note(reader->input, NOTE_DAMAGE, 0, "Some frames weigh less than their callees.");
    reader_add_tree(reader, tree);
    note_losses(&picture, stacking, tree->nodes[ROOT].self > 0);
    warn_if_reversed(reader->profile, tree);
}
