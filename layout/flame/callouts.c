#include "layout/flame/callouts.h"

#include "analysis/comparison/verdict_text.h"
#include "model/compare.h"

#include <math.h>

/* In ems. */
#define ELBOW 0.9
#define NAME_GAP 0.6
#define CLEARANCE 0.5
#define FIGURES_CLEARANCE 2.0

enum { TRIED_PLACES = 16 };

/* What a callout must clear: a frame or a label. No leader may run through a label. */
typedef struct {
    double left;
    double right;
    double top;
    bool is_label;
} Obstacle;

typedef struct {
    const FlameLayout *layout;
    const GArray *obstacles;
    const GArray *wanted; /* Callout */
    GArray *placed;       /* those of them that have their place */
} Placer;

static Callout worded_callout(const FlameLayout *layout, SymbolId symbol, const char *figures,
                              Color color)
{
    const ChartRequest *request = layout->request;
    Callout callout = {.figures = g_string_chunk_insert(layout->strings, figures), .color = color};
    const double figures_width =
        flame_ems(layout, NAME_GAP) + text_width(request->style, figures, FACE_REGULAR);
    callout.name = label_symbol(request->labeler, profile_symbol(layout->profile, symbol),
                                FACE_BOLD, request->width - figures_width);
    callout.name = callout.name ? callout.name : "…";
    callout.width = text_width(request->style, callout.name, FACE_BOLD) + figures_width;
    callout.height = request->style->row;
    return callout;
}

static Callout stacked(const FlameLayout *layout, Callout callout)
{
    const Style *style = layout->style;
    callout.is_stacked = true;
    callout.width = fmax(text_width(style, callout.name, FACE_BOLD),
                         text_width(style, callout.figures, FACE_REGULAR));
    callout.height += style->label_line;
    return callout;
}

static FrameId widest_frame(const FlameLayout *layout, SymbolId symbol)
{
    FrameId widest = NO_FRAME;
    for (FrameId id = 0; id < layout->frames->len; id++) {
        const FlameFrame *frame = flame_frame(layout, id);
        if (frame->symbol == profile_symbol(layout->profile, symbol) &&
            (widest == NO_FRAME || frame->width > flame_frame(layout, widest)->width))
            widest = id;
    }
    return widest;
}

static Callout match_callout(const FlameLayout *layout, FunctionWeight function)
{
    const Profile *profile = layout->profile;
    g_autoptr(GString) figures =
        g_string_new(number_percent(profile_share(profile, function.total)).text);
    if (layout->comparison) {
        const Change change =
            comparison_of_function(layout->comparison, function.symbol, RANK_BY_TOTAL);
        g_string_append_printf(figures, " (%s%s)",
                               comparison_change_text(layout->comparison, change).text,
                               change.stands_out ? "" : ", within noise");
    } else if (profile_share(profile, function.self) >= 0.05 &&
               function.self < function.total * 0.995 && !profile->is_reversed) {
        g_string_append_printf(figures, " (%s self)",
                               number_percent(profile_share(profile, function.self)).text);
    }
    Callout callout =
        worded_callout(layout, function.symbol, figures->str, layout->style->theme->highlight);
    callout.frame = widest_frame(layout, function.symbol);
    return callout;
}

static Callout cause_callout(const FlameLayout *layout, FrameId frame)
{
    const Cause *cause = verdict_cause(layout->comparison);
    const Change here = comparison_of_node(layout->comparison, cause->node);
    const NumberText in_all = comparison_change_text(layout->comparison, cause->change);
    const bool is_elsewhere_too =
        fabs(cause->change.percent) > fabs(here.percent) &&
        !g_str_equal(in_all.text, comparison_change_text(layout->comparison, here).text);
    g_autofree char *figures = g_strconcat(in_all.text, is_elsewhere_too ? " in all" : "",
                                           cause->is_new ? ", a new call" : "", NULL);
    Callout callout = worded_callout(layout, cause->function, figures,
                                     theme_change_ink(layout->style->theme, cause->change.percent));
    callout.frame = frame;
    return callout;
}

/* A frame under a callee of its own width adds nothing, which keeps deep stacks cheap. */
static GArray *find_obstacles(const FlameLayout *layout)
{
    GArray *obstacles = g_array_new(false, false, sizeof(Obstacle));
    for (FrameId id = 0; id < layout->frames->len; id++) {
        const FlameFrame *frame = flame_frame(layout, id);
        const double top = frame_top(frame);
        const Obstacle body = {frame->x, frame->x + frame->width,
                               top + frame_mark_height(layout, frame), false};
        if (frame->end == id + 1 || frame[1].width < frame->width || frame[1].x > frame->x)
            g_array_append_val(obstacles, body);
        Obstacle label = {body.left + layout->style->hairline, body.right, top, true};
        if (frame->place == LABEL_OUTSIDE) {
            const OutsideLabel outside = frame->outside;
            label = (Obstacle){fmin(outside.left, outside.anchor.x) - 1,
                               fmax(outside.left + outside.width, outside.anchor.x) + 1,
                               outside.level + layout->style->line, true};
        }
        if (frame->place != LABEL_NONE)
            g_array_append_val(obstacles, label);
    }
    return obstacles;
}

/* The highest level between two places. */
static double skyline(const Placer *placer, double left, double right, bool of_labels)
{
    double level = 0;
    for (guint i = 0; i < placer->obstacles->len; i++) {
        const Obstacle *obstacle = &g_array_index(placer->obstacles, Obstacle, i);
        if (obstacle->left < right && obstacle->right > left && (obstacle->is_label || !of_labels))
            level = MAX(level, obstacle->top);
    }
    return level;
}

/* From the leader to the far end of the text. */
static void reach_of(const FlameLayout *layout, const Callout *callout, double *left, double *right)
{
    const double x = callout->has_leader ? callout->leader_x : callout->left;
    *left = fmin(callout->left, x) - flame_ems(layout, CLEARANCE);
    *right = fmax(callout->left + callout->width, x) + flame_ems(layout, CLEARANCE);
    /* Figures alone on a line would pass for those of a frame right beside them. */
    if (callout->is_stacked)
        *left = fmin(*left, callout->left - flame_ems(layout, FIGURES_CLEARANCE));
}

static bool has_elbow(const FlameLayout *layout, const Callout *callout)
{
    return callout->leader_x < callout->left - flame_ems(layout, 0.5) ||
           callout->leader_x > callout->left + callout->width + flame_ems(layout, 0.5);
}

/* Frames that start at one edge are all on the line along it. */
static bool can_share_leader(const FlameLayout *layout, const Callout *callout,
                             const Callout *other)
{
    return other->has_leader && other->leader_x == callout->leader_x && has_elbow(layout, other);
}

/* Lifts `callout` over the frames and over the callouts so far. Returns false if its leader would
 * then run through one of them. */
static bool lift_clear(const Placer *placer, Callout *callout)
{
    const FlameLayout *layout = placer->layout;
    double left = 0;
    double right = 0;
    reach_of(layout, callout, &left, &right);
    callout->level =
        fmax(skyline(placer, left, right, false), callout->leader_level + flame_ems(layout, 0.5));
    for (guint i = 0; i < placer->placed->len; i++) {
        const Callout *other = &g_array_index(placer->placed, Callout, i);
        double other_left = 0;
        double other_right = 0;
        reach_of(layout, other, &other_left, &other_right);
        if (left < other_right && other_left < right)
            callout->level = fmax(callout->level, other->level + other->height);
        if (callout->has_leader && callout->leader_x > other_left &&
            callout->leader_x < other_right && !can_share_leader(layout, callout, other))
            return false;
    }
    return true;
}

/* Whether its text would leave no way out for the line of a callout that has no place yet. */
static bool covers_another(const Placer *placer, const Callout *callout)
{
    for (guint i = 0; i < placer->wanted->len; i++) {
        const FrameId id = g_array_index(placer->wanted, Callout, i).frame;
        bool is_waiting = id != NO_FRAME && id != callout->frame;
        for (guint done = 0; done < placer->placed->len; done++)
            is_waiting &= g_array_index(placer->placed, Callout, done).frame != id;
        if (!is_waiting)
            continue;
        const FlameFrame *frame = flame_frame(placer->layout, id);
        if (callout->left < frame->x + flame_ems(placer->layout, CLEARANCE) &&
            callout->left + callout->width > frame->x + frame->width)
            return true;
    }
    return false;
}

/* Height that the figure would not otherwise have costs most, then frames that the line crosses. */
static double cost_of(const Placer *placer, const Callout *callout)
{
    const double crossed = skyline(placer, callout->leader_x - 1, callout->leader_x + 1, false) -
                           callout->leader_level;
    const bool is_under_text =
        callout->leader_x > callout->left && callout->leader_x < callout->left + callout->width;
    const double row = placer->layout->style->row;
    const double added =
        callout->level + callout->height - skyline(placer, -INFINITY, INFINITY, false);
    const double lengths =
        3 * fmax(added, 0) + 2 * fmax(crossed, 0) + 0.5 * (callout->level - callout->leader_level);
    return lengths / row + (is_under_text ? 0.6 : 0) + (covers_another(placer, callout) ? 20 : 0) +
           (callout->left < callout->leader_x ? 0.2 : 0);
}

typedef struct {
    Callout callout;
    double cost;
} Choice;

static void try_leader(const Placer *placer, Callout callout, double penalty, Choice *best)
{
    const FlameLayout *layout = placer->layout;
    const double x = callout.leader_x;
    if (skyline(placer, x, x, true) > callout.leader_level + 0.01)
        return;
    const double max_left = layout->request->width - callout.width;
    const double lefts[] = {x + flame_ems(layout, ELBOW),
                            x - flame_ems(layout, ELBOW) - callout.width,
                            CLAMP(x - flame_ems(layout, 1), 0, max_left),
                            CLAMP(x + flame_ems(layout, 1) - callout.width, 0, max_left)};
    for (size_t i = 0; i < G_N_ELEMENTS(lefts); i++) {
        callout.left = lefts[i];
        if (callout.left < 0 || callout.left > max_left || !lift_clear(placer, &callout))
            continue;
        const double cost = cost_of(placer, &callout) + penalty;
        if (cost < best->cost)
            *best = (Choice){callout, cost};
    }
}

static Choice place_one(const Placer *placer, Callout callout)
{
    const FlameLayout *layout = placer->layout;
    const FlameFrame *frame = callout.frame == NO_FRAME ? NULL : flame_frame(layout, callout.frame);
    /* With no way free for a line, it stands over its frame, so as to name no other tower. */
    if (frame)
        callout.left = fmax(
            fmin(frame->x + flame_ems(layout, ELBOW), layout->request->width - callout.width), 0);
    Choice best = {callout, 1000};
    lift_clear(placer, &best.callout);
    if (!frame)
        return best;
    const double left = frame->x;
    const double width = frame->width;
    callout.has_leader = true;
    callout.leader_level = frame_top(frame);
    for (int i = 1; i < TRIED_PLACES; i++) {
        const double along = (double)i / TRIED_PLACES;
        callout.leader_x = left + along * width;
        try_leader(placer, callout, fabs(along - 0.4), &best);
        try_leader(placer, stacked(layout, callout), fabs(along - 0.4) + 0.5, &best);
    }
    /* Labels start a padding from the edge, so along it the way is always free. */
    callout.leader_x = left + fmin(width / 2, layout->style->hairline / 2);
    try_leader(placer, callout, 1, &best);
    try_leader(placer, stacked(layout, callout), 1.5, &best);
    return best;
}

/* Frames lie depth first, so this is from left to right, and up each tower. */
static int compare_places(gconstpointer left, gconstpointer right)
{
    const Callout *a = left;
    const Callout *b = right;
    return a->frame != b->frame ? COMPARE(a->frame, b->frame) : strcmp(a->name, b->name);
}

static double place_in_order(const Placer *placer, bool from_right)
{
    const GArray *wanted = placer->wanted;
    double cost = 0;
    for (guint i = 0; i < wanted->len; i++) {
        const guint next = from_right ? wanted->len - 1 - i : i;
        const Choice choice = place_one(placer, g_array_index(wanted, Callout, next));
        g_array_append_val(placer->placed, choice.callout);
        cost += choice.cost;
    }
    return cost;
}

GArray *callouts_place(const FlameLayout *layout, size_t match_count)
{
    g_autoptr(GArray) wanted = g_array_new(false, false, sizeof(Callout));
    for (size_t i = 0; i < match_count; i++) {
        const FunctionWeight function =
            g_array_index(layout->matches->functions, FunctionWeight, i);
        const Callout callout = match_callout(layout, function);
        g_array_append_val(wanted, callout);
    }
    for (FrameId id = 0; !layout->matches && id < layout->frames->len; id++) {
        if (flame_frame(layout, id)->is_cause) {
            const Callout callout = cause_callout(layout, id);
            g_array_append_val(wanted, callout);
        }
    }
    g_array_sort(wanted, compare_places);
    g_autoptr(GArray) from_left = g_array_new(false, false, sizeof(Callout));
    g_autoptr(GArray) from_right = g_array_new(false, false, sizeof(Callout));
    g_autoptr(GArray) obstacles = find_obstacles(layout);
    const bool left_is_better =
        place_in_order(&(Placer){layout, obstacles, wanted, from_left}, false) <=
        place_in_order(&(Placer){layout, obstacles, wanted, from_right}, true);
    return g_array_ref(left_is_better ? from_left : from_right);
}

double callouts_top(const GArray *callouts)
{
    double top = 0;
    for (guint i = 0; i < callouts->len; i++) {
        const Callout *callout = &g_array_index(callouts, Callout, i);
        top = fmax(top, callout->level + callout->height);
    }
    return top;
}

/* The middle of the line that has the name, which is the upper one. */
static double name_y(const FlameLayout *layout, const Callout *callout)
{
    return flame_y(layout, callout->level + (layout->is_icicle ? 0 : callout->height)) +
           layout->style->row / 2;
}

static void draw_leader(const FlameLayout *layout, const Callout *callout, Drawing *drawing)
{
    const Style *style = layout->style;
    const double x = callout->leader_x;
    const double right = callout->left + callout->width;
    const bool bends = has_elbow(layout, callout);
    const double start = flame_y(layout, callout->leader_level - style->hairline);
    const double end =
        bends ? name_y(layout, callout) : flame_y(layout, callout->level + style->hairline);
    const double half = style->hairline / 2;
    draw_vertical_rule(drawing, style, fmax(x, half), fmin(start, end) - half,
                       fmax(start, end) + half, callout->color);
    if (bends) {
        const double near = x < callout->left ? callout->left - flame_ems(layout, 0.3)
                                              : right + flame_ems(layout, 0.3);
        draw_horizontal_rule(drawing, style, fmin(x, near), fmax(x, near), end, callout->color);
    }
}

void callouts_draw(const FlameLayout *layout, const GArray *callouts, Drawing *drawing)
{
    const Style *style = layout->style;
    for (guint i = 0; i < callouts->len; i++) {
        const Callout *callout = &g_array_index(callouts, Callout, i);
        const Point at = {callout->left, name_y(layout, callout)};
        const ItemId name =
            draw_text(drawing, style, at, (Pen){callout->color, .face = FACE_BOLD}, callout->name);
        const Point after = {text_right(drawing, name) + flame_ems(layout, NAME_GAP), at.y};
        draw_text(drawing, style,
                  callout->is_stacked ? (Point){at.x, at.y + style->label_line} : after,
                  (Pen){.color = callout->is_stacked ? callout->color : style->theme->ink},
                  callout->figures);
        if (callout->has_leader)
            draw_leader(layout, callout, drawing);
    }
}
