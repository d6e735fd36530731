/* Reads back the layer of frames that render/ adds to our own SVG. */
#include "model/transform.h"
#include "parsers/pictures/flame_svg.h"
#include "parsers/pictures/inclusive.h"

#include <math.h>

enum { MAX_NOTES = 50 };

typedef enum {
    LOST_THIN_FRAMES = 1 << 0,
    LOST_TOWER_TOPS = 1 << 1,
    LOST_SIDE_BRANCHES = 1 << 2,
} Loss;

typedef struct {
    Reader *reader;
    const SvgDocument *document;
    CallTree *tree;  /* whose weights include callees until all frames are in */
    GArray *callers; /* NodeId: the last frame at each depth */
    bool is_reversed;
    bool has_joined_frames;
    unsigned losses; /* Loss */
} Panel;

static FrameKind kind_named(Span name)
{
    for (int kind = 0; kind < KIND_COUNT; kind++) {
        if (span_is(name, kind_name((FrameKind)kind)))
            return (FrameKind)kind;
    }
    return KIND_UNSTATED;
}

static Span attribute_text(const SvgDocument *document, size_t index, const char *name)
{
    const char *value = svg_attribute(document, index, name);
    return span_of(value ? value : "");
}

static NodeId add_frame(const Panel *panel, NodeId parent, Frame frame, double weight)
{
    const NodeId node = tree_child(panel->tree, parent, reader_source_frame(panel->reader, &frame));
    tree_add(panel->tree, node, weight);
    return node;
}

/* What was not drawn beyond a frame: its callees, or in a reversed picture its callers. */
static NodeId add_undrawn(const Panel *panel, NodeId parent, double weight)
{
    const Span name = panel->is_reversed ? SPAN(NAME_TRUNCATED) : SPAN(NAME_NOT_LISTED);
    return add_frame(panel, parent, (Frame){name, .kind = KIND_PLACEHOLDER}, weight);
}

/* WEIGHT, KIND and NAME, with tabs between. Leaves the name in `line`. */
static bool take_weight_and_kind(Span *line, double *weight, FrameKind *kind)
{
    Span figure = {0};
    Span kind_word = {0};
    if (!take_field(line, '\t', &figure) || !take_field(line, '\t', &kind_word) || !line->data)
        return false;
    *kind = kind_named(kind_word);
    return parse_number(figure, weight);
}

/* Of a frame inside a run, the picture does not say how much is its own and how much its other
 * callees'. */
static void add_side_branches(Panel *panel, NodeId frame, double weight, double onward)
{
    const double rest = weight_difference(weight, onward);
    if (rest > 0) {
        panel->losses |= LOST_SIDE_BRANCHES;
        add_undrawn(panel, frame, rest);
    }
}

/* Older SVGs have a run of callers as one row. This adds the frames before the row's own, and
 * returns NO_NODE if they cannot be read. */
static NodeId add_compacted(Panel *panel, NodeId parent, Span lines, double row_weight)
{
    double parent_weight = 0;
    for (Span line; take_line(&lines, &line);) {
        double weight = 0;
        FrameKind kind = KIND_UNSTATED;
        if (!take_weight_and_kind(&line, &weight, &kind))
            return NO_NODE;
        add_side_branches(panel, parent, parent_weight, weight);
        parent = add_frame(panel, parent, (Frame){line, .kind = kind}, weight);
        parent_weight = weight;
    }
    add_side_branches(panel, parent, parent_weight, row_weight);
    return parent;
}

/* Our units have no parentheses, so the last one opens the figures. */
static bool find_name(const SvgDocument *document, size_t group, Span *name)
{
    if (group + 1 >= document->elements->len || svg_element(document, group + 1)->tag != TAG_TITLE)
        return false;
    const char *title = svg_element(document, group + 1)->text;
    const char *figures = strrchr(title, '(');
    if (figures)
        *name = span_trim_end(span_between(title, figures));
    return figures != NULL;
}

/* NO_NODE if the frame cannot be read. */
static NodeId add_group(Panel *panel, size_t group, NodeId parent)
{
    const SvgDocument *document = panel->document;
    const double weight = svg_number(document, group, "data-weight");
    Span name = {0};
    if (!(weight >= 0))
        return NO_NODE;
    if (svg_attribute(document, group, "data-pale")) {
        panel->losses |= LOST_THIN_FRAMES;
        return add_undrawn(panel, parent, weight);
    }
    if (!find_name(document, group, &name))
        return NO_NODE;
    parent = add_compacted(panel, parent, attribute_text(document, group, "data-through"), weight);
    if (parent == NO_NODE)
        return NO_NODE;
    const Frame frame = {name, attribute_text(document, group, "data-in"),
                         .kind = kind_named(attribute_text(document, group, "data-kind"))};
    const NodeId node = add_frame(panel, parent, frame, weight);
    panel->has_joined_frames |= svg_attribute(document, group, "data-joined") != NULL;
    const double self = svg_number(document, group, "data-self");
    if (svg_attribute(document, group, "data-cut") && self >= 0 && self < weight) {
        panel->losses |= LOST_TOWER_TOPS;
        add_undrawn(panel, node, weight_difference(weight, self));
    }
    return node;
}

static bool read_group(Panel *panel, size_t group)
{
    GArray *callers = panel->callers;
    const double depth = svg_number(panel->document, group, "data-depth");
    if (!(depth >= 0 && depth <= callers->len))
        return false;
    g_array_set_size(callers, (guint)depth);
    const NodeId parent = callers->len ? g_array_index(callers, NodeId, callers->len - 1) : ROOT;
    const NodeId node = add_group(panel, group, parent);
    if (node != NO_NODE)
        g_array_append_val(callers, node);
    return node != NO_NODE;
}

static void read_facts(Profile *profile, const SvgDocument *document, size_t layer)
{
    const char *unit = svg_attribute(document, layer, "data-unit");
    if (unit)
        metric_set_unit(&profile->metric, unit);
    profile->total = svg_number(document, layer, "data-total");
    profile->samples = fmax(svg_number(document, layer, "data-samples"), 0);
    const Span title = attribute_text(document, layer, "data-title");
    if (title.length > 0 && !span_is(title, STANDARD_INPUT))
        input_set_title(profile->input, title);
    Span notes = attribute_text(document, layer, "data-notes");
    for (Span note; profile->input->notes->len < MAX_NOTES && take_line(&notes, &note);) {
        if (note.length > 0)
            input_note(profile->input, NOTE_LIMIT, 0, "%.*s", SPAN_ARGS(note));
    }
}

static void note_losses(const Panel *panel)
{
    static const char *const names[] = {"thin frames", "the tops of towers",
                                        "what branches off shared rows"};
    g_autoptr(GString) lost = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        const unsigned remaining = panel->losses >> i;
        const char *joint = remaining == 1 ? " and " : ", ";
        if (remaining & 1)
            g_string_append_printf(lost, "%s%s", lost->len > 0 ? joint : "", names[i]);
    }
    if (lost->len > 0) {
        input_note(panel->reader->input, NOTE_LIMIT, 0, "The picture left out %s: see %s.",
                   lost->str, panel->is_reversed ? NAME_TRUNCATED : NAME_NOT_LISTED);
    }
    if (panel->has_joined_frames) {
        input_note(panel->reader->input, NOTE_LIMIT, 0,
                   "The picture joined numbered threads or frames with no symbol.");
    }
}

static void read_panel(Reader *reader, const SvgDocument *document, size_t layer)
{
    Profile *profile = reader->profile;
    g_autoptr(GArray) callers = g_array_new(false, false, sizeof(NodeId));
    g_autoptr(CallTree) tree = tree_new();
    Panel panel = {reader, document, tree, callers,
                   .is_reversed = svg_attribute(document, layer, "data-reversed") != NULL};
    read_facts(profile, document, layer);
    bool is_sound = true;
    const size_t end = svg_skip(document, layer);
    for (size_t i = layer + 1; i < end && !reader_failed(reader); i++) {
        if (svg_attribute(document, i, "data-depth"))
            is_sound &= read_group(&panel, i);
    }
    if (reader_failed(reader))
        return;
    if (tree_subtract_callees(tree, 0) > 0 || !is_sound)
        input_note(profile->input, NOTE_DAMAGE, 0, "Some frames of the picture are damaged.");
    note_losses(&panel);
    tree_sum(tree);
    if (profile->total < tree_total(tree))
        profile->total = NAN;
    g_auto(Transformed) restored =
        panel.is_reversed ? transform_reverse(tree, 0) : (Transformed){0};
    reader_add_tree(reader, panel.is_reversed ? restored.tree : tree);
}

/* The indices of the layers, one for each panel. */
static GArray *find_layers(const SvgDocument *document)
{
    GArray *layers = g_array_new(false, false, sizeof(size_t));
    for (size_t i = 0; i < document->elements->len; i++) {
        const Span chart = attribute_text(document, i, "data-chart");
        if (span_is(attribute_text(document, i, "class"), "flamepress-frames") &&
            (span_is(chart, "flame") || span_is(chart, "icicle")))
            g_array_append_val(layers, i);
    }
    return layers;
}

/* The layer of the panel that --metric names, or of the first. */
static size_t choose_panel(Reader *reader, const SvgDocument *document, const GArray *layers)
{
    Profile *profile = reader->profile;
    guint chosen = 0;
    for (guint i = 0; i < layers->len && !reader_failed(reader); i++) {
        const char *title = svg_attribute(document, g_array_index(layers, size_t, i), "data-title");
        const bool has_own_title = title && !g_ptr_array_find_with_equal_func(
                                                profile->input->metrics, title, g_str_equal, NULL);
        g_autofree char *name =
            has_own_title ? g_strdup(title) : g_strdup_printf("panel %u", i + 1);
        if (reader_offer_metric(reader, span_of(name)))
            chosen = i;
    }
    input_note(profile->input, NOTE_LIMIT, 0, "This is panel %u of %u; --metric chooses.",
               chosen + 1, layers->len);
    return g_array_index(layers, size_t, chosen);
}

void read_own_frames(Reader *reader, const SvgDocument *document)
{
    g_autoptr(GArray) layers = find_layers(document);
    if (layers->len == 0) {
        reader_fail(reader,
                    "has no flame graph, and only flame graphs and icicles can be read back; "
                    "name the profile that it was drawn from");
        return;
    }
    const size_t first = g_array_index(layers, size_t, 0);
    const Span metric = attribute_text(document, first, "data-metric");
    if (layers->len == 1 && metric.length > 0)
        reader_offer_metric(reader, metric);
    read_panel(reader, document, layers->len == 1 ? first : choose_panel(reader, document, layers));
}
