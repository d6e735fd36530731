#include "layout/flame/frames.h"

#include "analysis/comparison/verdict_text.h"
#include "analysis/names/display_names.h"
#include "model/compare.h"

#include <math.h>

/* A tower too narrow for any label ends here. */
enum { MAX_NARROW_DEPTH = 200 };

#define NO_MEMBER UINT32_MAX

/* One of the nodes that a frame stands for. Joining them on the way down, in place of making a
 * second tree, costs nothing for the many nodes that are too thin to draw. */
typedef struct {
    NodeId node;
    uint32_t next;
} Member;

/* A frame whose callees have not been visited. */
typedef struct {
    FlameFrame frame;
    SymbolId key;
    uint32_t first_member;
    bool is_essential;
} Group;

typedef struct {
    FlameLayout *layout;
    const Node *nodes;
    double scale;
    double min_weight;
    NodeId cause;           /* or NO_NODE */
    const SymbolId *keys;   /* by SymbolId: siblings with one key are one frame */
    uint32_t *group_of_key; /* an index in `callees`, valid if the group there has that key */
    GArray *members;        /* Member */
    GArray *callees;        /* Group, of the frame that is being visited */
    GArray *pending;        /* Group, the leftmost last */
} Builder;

FlameLayout *flame_layout_new(const ChartRequest *request, const Matches *matches, bool is_icicle)
{
    FlameLayout *layout = g_new(FlameLayout, 1);
    *layout = (FlameLayout){
        .request = request,
        .style = request->style,
        .profile = request->input.profiles[0],
        .comparison = request->input.comparison,
        .matches = matches,
        .is_icicle = is_icicle,
        .is_over_time = request->options.order == ORDER_TIME,
        .frames = g_array_new(false, false, sizeof(FlameFrame)),
        .symbols = g_ptr_array_new_with_free_func(g_free),
        .strings = g_string_chunk_new(4096),
    };
    return layout;
}

void flame_layout_free(FlameLayout *layout)
{
    g_array_unref(layout->frames);
    g_ptr_array_unref(layout->symbols);
    g_string_chunk_free(layout->strings);
    g_free(layout);
}

double frames_min_width(const Style *style)
{
    return (style->theme->is_grey ? 3 : 2) * style->hairline;
}

bool frame_has_room_for_text(const FlameLayout *layout, const FlameFrame *frame)
{
    return frame->width >= fmax(flame_ems(layout, 0.8), frames_min_width(layout->style));
}

FlameFrame *frames_widest_callee(const FlameLayout *layout, const FlameFrame *frame)
{
    FlameFrame *widest = NULL;
    for (FrameId at = (FrameId)(frame - flame_frame(layout, 0)) + 1; at < frame->end;) {
        FlameFrame *callee = flame_frame(layout, at);
        widest = callee->symbol && (!widest || callee->width > widest->width) ? callee : widest;
        at = callee->end;
    }
    return widest;
}

static Member *member_at(const Builder *builder, uint32_t index)
{
    return &g_array_index(builder->members, Member, index);
}

static uint32_t add_member(Builder *builder, NodeId node, uint32_t next)
{
    g_array_append_vals(builder->members, &(Member){node, next}, 1);
    return builder->members->len - 1;
}

static void add_callee(Builder *builder, NodeId id, SymbolId key)
{
    GArray *callees = builder->callees;
    uint32_t *index = &builder->group_of_key[key];
    if (*index >= callees->len || g_array_index(callees, Group, *index).key != key) {
        *index = callees->len;
        g_array_append_vals(callees, &(Group){{.node = id}, key, NO_MEMBER, false}, 1);
    }
    Group *group = &g_array_index(callees, Group, *index);
    const Matches *matches = builder->layout->matches;
    group->first_member = add_member(builder, id, group->first_member);
    group->is_essential |= matches && matches->is_essential[id];
    group->frame.weight += builder->nodes[id].total;
    if (builder->nodes[id].total > builder->nodes[group->frame.node].total)
        group->frame.node = id;
}

/* A callee that continues a run of frames with no symbol becomes a member of its caller. */
static void gather_callees(Builder *builder, Group *caller, bool joins_runs)
{
    const Node *nodes = builder->nodes;
    g_array_set_size(builder->callees, 0);
    for (uint32_t at = caller->first_member; at != NO_MEMBER; at = member_at(builder, at)->next) {
        const Node *member = &nodes[member_at(builder, at)->node];
        caller->frame.self += member->self;
        for (NodeId id = member->first_child; id != NO_NODE; id = nodes[id].next_sibling) {
            const SymbolId key = builder->keys ? builder->keys[nodes[id].symbol] : nodes[id].symbol;
            if (nodes[id].total > 0 && joins_runs && key == caller->key) {
                const uint32_t added = add_member(builder, id, member_at(builder, at)->next);
                member_at(builder, at)->next = added;
                caller->frame.is_joined = true;
            } else if (nodes[id].total > 0) {
                add_callee(builder, id, key);
            }
        }
    }
}

static void name_frame(const Builder *builder, Group *group)
{
    FlameLayout *layout = builder->layout;
    FlameFrame *frame = &group->frame;
    if (builder->keys &&
        (frame->is_joined || member_at(builder, group->first_member)->next != NO_MEMBER)) {
        g_autoptr(GHashTable) symbols = g_hash_table_new(NULL, NULL);
        for (uint32_t at = group->first_member; at != NO_MEMBER; at = member_at(builder, at)->next)
            g_hash_table_add(
                symbols, (gpointer)profile_frame(layout->profile, member_at(builder, at)->node));
        if (g_hash_table_size(symbols) > 1) {
            frame->symbol = display_joined_symbol(frame->symbol, g_hash_table_size(symbols));
            g_ptr_array_add(layout->symbols, (gpointer)frame->symbol);
            frame->is_joined = true;
        }
    }
}

static int compare_groups(gconstpointer left, gconstpointer right, gpointer order)
{
    const FlameFrame *a = &((const Group *)left)->frame;
    const FlameFrame *b = &((const Group *)right)->frame;
    const SiblingOrder by = *(const SiblingOrder *)order;
    if (by == ORDER_WEIGHT && a->weight != b->weight)
        return a->weight < b->weight ? 1 : -1;
    const int by_name = by <= ORDER_NAME ? strcmp(a->symbol->name, b->symbol->name) : 0;
    return by_name ? by_name : COMPARE(a->node, b->node);
}

/* Sorts the callees that can be seen, and puts a pale block for the others after them. */
static void choose_callees(Builder *builder)
{
    const FlameLayout *layout = builder->layout;
    GArray *callees = builder->callees;
    Group pale = {{.node = NO_NODE}, NO_SYMBOL, NO_MEMBER, false};
    guint count = 0;
    for (guint i = 0; i < callees->len; i++) {
        Group group = g_array_index(callees, Group, i);
        if (group.frame.weight < builder->min_weight && !group.is_essential) {
            pale.frame.weight += group.frame.weight;
            pale.frame.thin_count++;
            continue;
        }
        const SymbolId symbol = builder->nodes[group.frame.node].symbol;
        group.frame.symbol = profile_symbol(layout->profile, symbol);
        group.frame.is_match = layout->matches && layout->matches->is_match[symbol];
        group.frame.is_cause = group.frame.node == builder->cause;
        g_array_index(callees, Group, count++) = group;
    }
    SiblingOrder order = layout->request->options.order;
    g_array_sort_with_data(g_array_set_size(callees, count), compare_groups, &order);
    if (pale.frame.thin_count > 0)
        g_array_append_val(callees, pale);
}

static void push_callees(Builder *builder, FrameId parent, uint32_t depth, double x)
{
    GArray *callees = builder->callees;
    choose_callees(builder);
    for (guint i = 0; i < callees->len; i++) {
        FlameFrame *frame = &g_array_index(callees, Group, i).frame;
        frame->parent = parent;
        frame->depth = depth;
        frame->x = x;
        frame->width = frame->weight * builder->scale;
        x += frame->width;
    }
    for (guint i = callees->len; i-- > 0;)
        g_array_append_vals(builder->pending, &g_array_index(callees, Group, i), 1);
}

static void visit(Builder *builder, Group group)
{
    FlameLayout *layout = builder->layout;
    FlameFrame *frame = &group.frame;
    if (frame->symbol) {
        gather_callees(builder, &group,
                       builder->keys && frame->symbol->kind == KIND_NO_SYMBOL && !frame->is_match);
        name_frame(builder, &group);
        frame->is_cut = builder->callees->len > 0 && frame->depth >= MAX_NARROW_DEPTH &&
                        frame->width < flame_ems(layout, 1) && !group.is_essential;
        if (!frame->is_cut)
            push_callees(builder, layout->frames->len, frame->depth + 1, frame->x);
    }
    g_array_append_vals(layout->frames, frame, 1);
}

void frames_from_tree(FlameLayout *layout, double scale)
{
    const Profile *profile = layout->profile;
    const ChartOptions *options = &layout->request->options;
    /* A comparison knows the change and the noise of single paths only. */
    const bool joins = options->compacting != COMPACT_NEVER && !layout->comparison;
    g_autofree SymbolId *keys =
        joins ? display_keys(profile, layout->matches ? layout->matches->is_match : NULL) : NULL;
    g_autofree uint32_t *group_of_key = g_new0(uint32_t, profile->symbols->count);
    g_autoptr(GArray) members = g_array_new(false, false, sizeof(Member));
    g_autoptr(GArray) callees = g_array_new(false, false, sizeof(Group));
    g_autoptr(GArray) pending = g_array_new(false, false, sizeof(Group));
    const double min_weight =
        fmax(frames_min_width(layout->style) / scale, profile->total * options->min_share / 100);
    const Cause *cause = layout->comparison ? verdict_cause(layout->comparison) : NULL;
    Builder builder = {layout,
                       profile->tree->nodes,
                       scale,
                       min_weight,
                       cause && !cause->is_gone ? cause->node : NO_NODE,
                       keys,
                       group_of_key,
                       members,
                       callees,
                       pending};

    gather_callees(&builder, &(Group){.first_member = add_member(&builder, ROOT, NO_MEMBER)},
                   false);
    push_callees(&builder, NO_FRAME, 0, 0);
    while (pending->len > 0) {
        const Group group = g_array_index(pending, Group, pending->len - 1);
        g_array_set_size(pending, pending->len - 1);
        visit(&builder, group);
    }
    frames_link(layout);
}

void frames_link(FlameLayout *layout)
{
    for (FrameId id = 0; id < layout->frames->len; id++)
        flame_frame(layout, id)->end = id + 1;
    layout->drawn_width = layout->is_over_time ? layout->request->width : 0;
    for (FrameId id = layout->frames->len; id-- > 0;) {
        const FlameFrame *frame = flame_frame(layout, id);
        if (frame->parent != NO_FRAME) {
            FlameFrame *parent = flame_frame(layout, frame->parent);
            parent->end = MAX(parent->end, frame->end);
        } else if (!layout->is_over_time) {
            layout->drawn_width += frame->width;
        }
    }
}

void frames_cut(FlameLayout *layout, uint32_t depth)
{
    g_autofree FrameId *moved_to = g_new(FrameId, layout->frames->len + 1);
    FrameId count = 0;
    for (FrameId id = 0; id < layout->frames->len; id++) {
        FlameFrame frame = *flame_frame(layout, id);
        if (frame.depth >= depth)
            continue;
        frame.is_cut |= frame.depth + 1 == depth && frame.end > id + 1;
        frame.parent = frame.parent == NO_FRAME ? NO_FRAME : moved_to[frame.parent];
        moved_to[id] = count;
        *flame_frame(layout, count++) = frame;
    }
    g_array_set_size(layout->frames, count);
    frames_link(layout);
}

double frames_top(const FlameLayout *layout)
{
    double level = 0;
    for (FrameId id = 0; id < layout->frames->len; id++) {
        const FlameFrame *frame = flame_frame(layout, id);
        level = MAX(level, frame_top(frame) + frame_mark_height(layout, frame));
    }
    return level;
}
