/* Boxes here have a level in place of y. */
#include "layout/flame/outside_labels.h"

#include "layout/flame/roles.h"
#include "model/compare.h"

#include <math.h>

/* In ems. */
#define CELL_WIDTH 0.125
#define CLEARANCE 0.35
#define ELBOW 0.4    /* the level part of a line that turns */
#define LINE_GAP 0.2 /* between a line and its text */
#define LINE_WIDTH 0.05
#define FIGURE_GAP 0.35
#define MAX_REACH 4.0 /* of a level line */

/* In rows, how far a line may rise. That of a needed name may be longer by the height that the name
 * would take upright, and by twice that where so tall a frame would look more than it is. */
#define MAX_RISE 2.5
#define MAX_OPTIONAL_RISE 1.5

/* Costs are in rows of line. */
#define COST_OF_CROSSING 0.6 /* more for each row of frames that the line runs over */
#define COST_OF_HEIGHT 0.8   /* more for each row that the figure grows */
#define COST_OF_COVERING 8.0 /* a frame whose own line has yet to find its way out */
#define COST_OF_NO_FIGURE 4.0
#define COST_OF_FAILURE 14.0
#define COST_OF_UPRIGHT 2.5  /* more for each row, so that a short name gives way to a long one */
#define COST_OF_OMISSION 6.0 /* of a name that the figure can do without */

enum { TRIED_ANCHORS = 5, MAX_REPAIRS = 2 };

typedef struct {
    const FlameLayout *layout;
    double max_level;
    double frames_top;
    size_t cell_count;
    /* For each cell across the figure, the level that frames reach. Further rows have the highest
     * of 2, 4, 8 … cells from there on, so that any stretch takes two look-ups. */
    double *skyline;
    double *labelled; /* the first row of the same, for the frames that have a label inside */
    GArray *wanted;   /* FrameId, in the order in which they choose */
    int side;         /* 1 or -1 if texts should run to the right or to the left; else 0 */
    GArray *taken;    /* Box: the text and then the line of each label so far */
} LabelPlacer;

typedef struct {
    OutsideLabel label;
    double cost;       /* by which it is chosen */
    double drawn_cost; /* without what only steers the choice, so that strategies can be compared */
} Spot;

static size_t cell_at(const LabelPlacer *placer, double x)
{
    const double cell = x / flame_ems(placer->layout, CELL_WIDTH);
    return (size_t)CLAMP(cell, 0, (double)placer->cell_count - 1);
}

static void raise_cells(const LabelPlacer *placer, double *cells, const FlameFrame *frame,
                        double level)
{
    const double width = fmax(frame->width - placer->layout->style->hairline, 0);
    const size_t last = cell_at(placer, frame->x + width);
    for (size_t i = cell_at(placer, frame->x); i <= last; i++)
        cells[i] = MAX(cells[i], level);
}

static double highest(const LabelPlacer *placer, double left, double right)
{
    const size_t first = cell_at(placer, left);
    const size_t end = cell_at(placer, right) + 1;
    const guint row = g_bit_storage(end - first) - 1;
    const double *cells = placer->skyline + row * placer->cell_count;
    return MAX(cells[first], cells[end - ((size_t)1 << row)]);
}

static void fill_skyline_rows(const LabelPlacer *placer)
{
    const size_t count = placer->cell_count;
    double *cells = placer->skyline;
    for (size_t half = 1; 2 * half <= count; half *= 2, cells += count) {
        for (size_t i = 0; i + 2 * half <= count; i++)
            cells[count + i] = MAX(cells[i], cells[i + half]);
    }
}

static void survey(LabelPlacer *placer)
{
    const FlameLayout *layout = placer->layout;
    for (FrameId id = 0; id < layout->frames->len; id++) {
        const FlameFrame *frame = flame_frame(layout, id);
        const double top = frame_top(frame) + frame_mark_height(layout, frame);
        /* A frame under a callee of its own width adds nothing, which keeps deep stacks cheap. */
        if (frame->end == id + 1 || frame[1].width < frame->width)
            raise_cells(placer, placer->skyline, frame, top);
        if (frame->place == LABEL_INSIDE || frame->place == LABEL_UPRIGHT ||
            (frame_is_wait(frame) && frame->figure))
            raise_cells(placer, placer->labelled, frame, top);
        /* The line of its callout can always leave along the left edge of its frame. */
        if (frame->is_cause)
            placer->skyline[cell_at(placer, frame->x)] = INFINITY;
        placer->frames_top = MAX(placer->frames_top, top);
    }
    fill_skyline_rows(placer);
}

static Box label_box(const FlameLayout *layout, OutsideLabel label)
{
    return (Box){label.left, label.level, label.width, layout->style->line};
}

static Box line_box(const FlameLayout *layout, OutsideLabel label)
{
    const double middle = label.level + layout->style->line / 2;
    if (label.rises)
        return (Box){label.anchor.x, label.anchor.y, 0, middle - label.anchor.y};
    const double near = CLAMP(label.anchor.x, label.left, label.left + label.width);
    return (Box){fmin(near, label.anchor.x), middle, fabs(near - label.anchor.x), 0};
}

/* One of those taken that lies within `clearance` to the side of `box`, or NULL. */
static const Box *in_the_way(const LabelPlacer *placer, Box box, double clearance)
{
    for (guint i = 0; i < placer->taken->len; i++) {
        const Box *other = &g_array_index(placer->taken, Box, i);
        if (box.x - clearance < other->x + other->width &&
            other->x < box.x + box.width + clearance && box.y < other->y + other->height - 1e-6 &&
            other->y < box.y + box.height - 1e-6)
            return other;
    }
    return NULL;
}

static double covering_cost(const LabelPlacer *placer, Box text)
{
    double cost = 0;
    for (guint i = placer->taken->len / 2 + 1; i < placer->wanted->len; i++) {
        const FlameFrame *frame =
            flame_frame(placer->layout, g_array_index(placer->wanted, FrameId, i));
        const double covered =
            MIN(text.x + text.width, frame->x + frame->width) - MAX(text.x, frame->x);
        cost += covered > 0.7 * frame->width && frame->outside.is_needed ? COST_OF_COVERING : 0;
    }
    return cost;
}

static void consider(const LabelPlacer *placer, OutsideLabel label, double cost, Spot *best)
{
    const FlameLayout *layout = placer->layout;
    const Box text = label_box(layout, label);
    const double added = fmax(text.y + text.height - placer->frames_top, 0) / layout->style->row;
    const double lean = text.x + text.width / 2 - label.anchor.x;
    cost += COST_OF_HEIGHT * added;
    if (cost >= best->cost || text.x < 0 || text.x + text.width > layout->request->width ||
        text.y + text.height > placer->max_level)
        return;
    const double steered =
        cost + covering_cost(placer, text) + (lean * placer->side < 0 ? COST_OF_COVERING : 0);
    if (steered < best->cost && !in_the_way(placer, text, flame_ems(layout, 2 * CLEARANCE)) &&
        !in_the_way(placer, line_box(layout, label), flame_ems(layout, CLEARANCE))) {
        *best = (Spot){label, steered, cost};
        best->label.is_placed = true;
    }
}

/* Level with the frame, past any lower steps of its tower that stand too close. */
static void try_beside(const LabelPlacer *placer, const FlameFrame *frame, int side, Spot *best)
{
    const FlameLayout *layout = placer->layout;
    const double clearance = flame_ems(layout, CLEARANCE);
    const double middle = frame->level + frame->height / 2;
    const double edge = side > 0 ? frame->x + frame->width - layout->style->hairline : frame->x;
    const double start = edge + side * (layout->style->hairline + flame_ems(layout, CELL_WIDTH));
    OutsideLabel label = frame->outside;
    label.anchor = (Point){edge, middle};
    label.level = middle - layout->style->line / 2;
    label.rises = false;
    for (int step = 0; 2 * CLEARANCE + step <= MAX_REACH; step++) {
        const double reach = flame_ems(layout, 2 * CLEARANCE + step);
        const double near = edge + side * reach;
        label.left = side > 0 ? near : near - label.width;
        if (highest(placer, fmin(start, near), fmax(start, near)) >
            middle - layout->style->hairline)
            return;
        if (highest(placer, label.left - clearance, label.left + label.width + clearance) <=
            label.level)
            consider(placer, label, 0.5 * reach / layout->style->row + (side < 0 ? 0.1 : 0), best);
    }
}

/* The rows that the name would take upright, counted twice for a frame that does not lead. */
static double upright_rows(const FlameLayout *layout, const FlameFrame *frame)
{
    const double lines = frame->width >= 2 * layout->style->label_line ? 2 : 1;
    return (frame_leads(frame) ? 1 : 2) * frame->label.width / lines / layout->style->row;
}

/* The line rises from `x` until the text, which starts at `left`, is clear of all under it. */
static void try_above(const LabelPlacer *placer, const FlameFrame *frame, double x, double left,
                      Spot *best)
{
    const FlameLayout *layout = placer->layout;
    const double row = layout->style->row;
    const double clearance = flame_ems(layout, CLEARANCE);
    if (left < 0 || left + frame->outside.width > layout->request->width)
        return;
    const double ground = highest(placer, fmin(left - clearance, x),
                                  fmax(left + frame->outside.width + clearance, x));
    OutsideLabel label = frame->outside;
    label.anchor = (Point){x, frame->level + frame->height / 2};
    label.left = left;
    label.level = fmax(ground, frame_top(frame)) + flame_ems(layout, LINE_GAP);
    label.rises = true;
    if ((label.level - frame_top(frame)) / row >= best->cost)
        return;
    for (const Box *other; (other = in_the_way(placer, label_box(layout, label), 2 * clearance));)
        label.level = other->y + other->height;
    const double rise = (label.level - frame_top(frame)) / row;
    const double crossed = (highest(placer, x, x) - frame_top(frame)) / row;
    const double off_centre = fabs((x - frame->x) / frame->width - 0.5);
    const bool is_straight = x > left && x < left + label.width;
    if (rise <= (label.is_needed ? MAX_RISE + upright_rows(layout, frame) : MAX_OPTIONAL_RISE))
        consider(placer, label,
                 0.8 + rise + COST_OF_CROSSING * crossed + off_centre + (is_straight ? 0.5 : 0),
                 best);
}

/* For a text as wide as `frame->outside` says. */
static Spot find_spot(const LabelPlacer *placer, const FlameFrame *frame)
{
    const FlameLayout *layout = placer->layout;
    const double width = frame->outside.width;
    const double gap = flame_ems(layout, ELBOW + LINE_GAP);
    const double inset = flame_ems(layout, CLEARANCE);
    const double failure = frame->outside.is_needed
                               ? COST_OF_FAILURE + COST_OF_UPRIGHT * upright_rows(layout, frame)
                               : COST_OF_OMISSION;
    Spot best = {frame->outside, failure, failure};
    best.label.is_placed = false;
    try_beside(placer, frame, 1, &best);
    try_beside(placer, frame, -1, &best);
    for (int i = 0; i <= TRIED_ANCHORS; i++) {
        const double room = frame->width - layout->style->hairline - 2 * inset;
        const double x = frame->x + inset + room * i / TRIED_ANCHORS;
        if (fmax(placer->labelled[cell_at(placer, x - inset / 2)],
                 placer->labelled[cell_at(placer, x + inset / 2)]) > frame_top(frame))
            continue;
        try_above(placer, frame, x, x + gap, &best);
        try_above(placer, frame, x, x - gap - width, &best);
        try_above(placer, frame, x, fmax(fmin(x - width / 2, layout->request->width - width), 0),
                  &best);
    }
    return best;
}

/* A name in the open looks as large as any, so it gets its share: `flush 2%`. Where that has no
 * good spot, a frame that leads no branch takes the name alone. */
static Spot choose_spot(const LabelPlacer *placer, FlameFrame *frame)
{
    const FlameLayout *layout = placer->layout;
    frame->outside.width = frame->label.width;
    if (frame->figure)
        frame->outside.width += flame_ems(layout, FIGURE_GAP) +
                                text_width(layout->style, frame->figure, figure_face(frame));
    const Spot whole = find_spot(placer, frame);
    if (!frame->figure || frame_leads(frame) || whole.cost <= COST_OF_NO_FIGURE)
        return whole;
    frame->outside.width = frame->label.width;
    Spot bare = find_spot(placer, frame);
    bare.cost += COST_OF_NO_FIGURE;
    bare.drawn_cost += COST_OF_NO_FIGURE;
    return bare.cost < whole.cost ? bare : whole;
}

typedef enum { FROM_LEFT, FROM_RIGHT, FROM_TOP } PlacingOrder;

typedef struct {
    const FlameLayout *layout;
    PlacingOrder order;
} Ordering;

static int compare_wanted(gconstpointer left, gconstpointer right, gpointer data)
{
    const Ordering *by = data;
    const FlameFrame *a = flame_frame(by->layout, *(const FrameId *)left);
    const FlameFrame *b = flame_frame(by->layout, *(const FrameId *)right);
    const int orders[] = {
        [FROM_LEFT] = COMPARE(2 * a->x + a->width, 2 * b->x + b->width),
        [FROM_RIGHT] = COMPARE(2 * b->x + b->width, 2 * a->x + a->width),
        [FROM_TOP] = COMPARE(b->level, a->level),
    };
    if (a->outside.is_needed != b->outside.is_needed)
        return a->outside.is_needed ? -1 : 1;
    return orders[by->order] ? orders[by->order] : COMPARE(b, a);
}

static double place_wanted(const LabelPlacer *placer)
{
    const FlameLayout *layout = placer->layout;
    g_array_set_size(placer->taken, 0);
    double cost = 0;
    for (guint i = 0; i < placer->wanted->len; i++) {
        FlameFrame *frame = flame_frame(layout, g_array_index(placer->wanted, FrameId, i));
        const Spot spot = choose_spot(placer, frame);
        const Box nowhere = {.y = -1};
        const Box boxes[] = {spot.label.is_placed ? label_box(layout, spot.label) : nowhere,
                             spot.label.is_placed ? line_box(layout, spot.label) : nowhere};
        g_array_append_vals(placer->taken, boxes, G_N_ELEMENTS(boxes));
        frame->outside = spot.label;
        cost += spot.drawn_cost * (frame_leads(frame) ? 2 : 1) *
                sqrt(flame_share(layout, frame->width));
    }
    return cost;
}

/* The index in `wanted` of the first needed label that has no place; or its length. */
static guint first_failure(const LabelPlacer *placer)
{
    guint index = 0;
    for (; index < placer->wanted->len; index++) {
        const OutsideLabel *label =
            &flame_frame(placer->layout, g_array_index(placer->wanted, FrameId, index))->outside;
        if (label->is_needed && !label->is_placed)
            break;
    }
    return index;
}

/* Each label takes the best spot that is left, so the order matters: texts that run to the right
 * make a staircase if the rightmost goes first, and block each other's lines if it goes last. A
 * label that finds no spot goes first in the next try. */
static void place_in_best_order(LabelPlacer *placer)
{
    static const struct {
        PlacingOrder order;
        int side;
    } strategies[] = {
        {FROM_LEFT, 0}, {FROM_RIGHT, 0}, {FROM_TOP, 0}, {FROM_LEFT, -1}, {FROM_RIGHT, 1}};
    GArray *wanted = placer->wanted;
    const size_t size = wanted->len * sizeof(FrameId);
    g_autofree FrameId *best = g_memdup2(wanted->data, size);
    int best_side = 0;
    double least = INFINITY;
    bool is_solved = false;
    for (size_t i = 0; i < G_N_ELEMENTS(strategies) && !(is_solved && strategies[i].side); i++) {
        g_array_sort_with_data(wanted, compare_wanted,
                               &(Ordering){placer->layout, strategies[i].order});
        placer->side = strategies[i].side;
        for (int repair = 0; repair <= MAX_REPAIRS; repair++) {
            const double cost = place_wanted(placer);
            if (cost < least) {
                least = cost;
                best_side = placer->side;
                memcpy(best, wanted->data, size);
            }
            const guint failed = first_failure(placer);
            is_solved |= failed == wanted->len;
            if (failed == 0 || failed == wanted->len)
                break;
            const FrameId id = g_array_index(wanted, FrameId, failed);
            g_array_prepend_val(g_array_remove_index(wanted, failed), id);
        }
    }
    memcpy(wanted->data, best, size);
    placer->side = best_side;
    place_wanted(placer);
}

unsigned outside_labels_place(const FlameLayout *layout, double max_level)
{
    g_autoptr(GArray) wanted = g_array_new(false, false, sizeof(FrameId));
    for (FrameId id = 0; id < layout->frames->len; id++) {
        if (flame_frame(layout, id)->place == LABEL_OUTSIDE)
            g_array_append_val(wanted, id);
    }
    if (wanted->len == 0)
        return 0;
    const size_t count = (size_t)(layout->request->width / flame_ems(layout, CELL_WIDTH)) + 1;
    g_autofree double *cells = g_new0(double, (g_bit_storage(count) + 1) * count);
    g_autoptr(GArray) taken = g_array_new(false, false, sizeof(Box));
    LabelPlacer placer = {layout, max_level, 0, count, cells + count, cells, wanted, 0, taken};
    survey(&placer);
    place_in_best_order(&placer);
    unsigned failures = 0;
    for (guint i = 0; i < wanted->len; i++)
        failures += !flame_frame(layout, g_array_index(wanted, FrameId, i))->outside.is_placed;
    return failures;
}

double outside_labels_top(const FlameLayout *layout)
{
    double top = 0;
    for (FrameId id = 0; id < layout->frames->len; id++) {
        const FlameFrame *frame = flame_frame(layout, id);
        if (frame->place == LABEL_OUTSIDE)
            top = fmax(top, frame->outside.level + layout->style->line);
    }
    return top;
}

static void draw_label_line(const FlameLayout *layout, OutsideLabel label, Drawing *drawing)
{
    const Style *style = layout->style;
    const Color color = style->theme->muted;
    const double x = label.anchor.x;
    const double gap = flame_ems(layout, LINE_GAP);
    const double near = CLAMP(x, label.left - gap, label.left + label.width + gap);
    const double start = flame_y(layout, label.anchor.y);
    const double end = flame_y(layout, label.level + (near == x ? 0 : style->line / 2));
    const double width = fmax(flame_ems(layout, LINE_WIDTH), style_pixel(style));
    const PathStep steps[] = {
        {STEP_MOVE, .to = {x, start}}, {STEP_LINE, .to = {x, end}}, {STEP_LINE, .to = {near, end}}};
    drawing_add_path(drawing, steps, G_N_ELEMENTS(steps), (Stroke){.width = width}, color);
    if (label.rises)
        draw_dot(drawing, (Point){x, start}, flame_ems(layout, 0.13), color);
}

ItemId outside_label_draw(const FlameLayout *layout, const FlameFrame *frame, Drawing *drawing)
{
    const Style *style = layout->style;
    const OutsideLabel label = frame->outside;
    const double y = flame_y(layout, label.level + style->line / 2);
    /* A name in the open is seen first, so only one that matters most gets the full ink. */
    const Color color = frame_leads(frame) ? style->theme->ink : style->theme->muted;
    draw_label_line(layout, label, drawing);
    const ItemId name = draw_text(drawing, style, (Point){label.left, y},
                                  (Pen){color, .face = frame_face(frame)}, frame->label.text);
    if (label.width > frame->label.width)
        draw_text(drawing, style, (Point){label.left + label.width, y},
                  (Pen){color, figure_face(frame), .align = ALIGN_RIGHT}, frame->figure);
    return name;
}
