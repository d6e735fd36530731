#include "layout/flame/callouts.h"

#include <math.h>

/* In ems. */
#define ELBOW 0.9
#define NAME_GAP 0.6
#define CLEARANCE 0.5

enum { TRIED_PLACES = 16 };

static double em(const Stage *stage)
{
    return stage->request->style->font_size;
}

static const char *figures_of(const Stage *stage, FunctionWeight function)
{
    const Profile *profile = stage->profile;
    const Comparison *comparison = stage->request->input.comparison;
    g_autoptr(GString) text =
        g_string_new(number_percent(profile_share(profile, function.total)).text);
    const Symbol *symbol = profile_symbol(profile, function.symbol);
    if (comparison) {
        const SymbolId old = symbols_find(comparison->before->symbols, symbol_name(symbol),
                                          symbol->kind == KIND_COMMAND);
        g_autofree FunctionWeight *weights = functions_by_symbol(comparison->before);
        const double before = old == NO_SYMBOL ? 0 : weights[old].total;
        g_string_append_printf(
            text, " (%s)",
            number_change(comparison_change(comparison, before, function.total)).text);
    } else if (function.self > 0 && function.self < function.total * 0.995 &&
               !profile->is_reversed) {
        g_string_append_printf(text, " (%s self)",
                               number_percent(profile_share(profile, function.self)).text);
    }
    return g_string_chunk_insert(stage->strings, text->str);
}

static Callout worded_callout(const Stage *stage, FunctionWeight function)
{
    const ChartRequest *request = stage->request;
    Callout callout = {.figures = figures_of(stage, function)};
    const double figures_width =
        NAME_GAP * em(stage) + text_width(request->style, callout.figures, FACE_REGULAR);
    callout.name = label_symbol(request->labeler, profile_symbol(stage->profile, function.symbol),
                                FACE_BOLD, request->width - figures_width);
    callout.name = callout.name ? callout.name : "…";
    callout.width = text_width(request->style, callout.name, FACE_BOLD) + figures_width;
    return callout;
}

static const Cell *widest_cell(const Stage *stage, SymbolId symbol)
{
    const Cell *widest = NULL;
    for (guint i = 0; i < stage->cells->len; i++) {
        const Cell *cell = stage_cell(stage, i);
        if (cell->row < stage->row_count && !cell_is_pale(cell) &&
            profile_node(stage->profile, cell->last)->symbol == symbol &&
            (!widest || cell->weight > widest->weight))
            widest = cell;
    }
    return widest;
}

/* The highest level that frames reach between two places. */
static double skyline(const Stage *stage, double left, double right)
{
    double level = 0;
    for (guint i = 0; i < stage->cells->len; i++) {
        const Cell *cell = stage_cell(stage, i);
        if (cell->row < stage->row_count && cell->start * stage->scale < right &&
            (cell->start + cell->weight) * stage->scale > left)
            level = fmax(level, cell->row + 1 + (stage_is_cut(stage, i) ? CUT_MARK_ROWS : 0));
    }
    return level;
}

static bool leader_hits_text(const Stage *stage, const Callout *callout)
{
    const double x = callout->leader_x;
    for (guint i = 0; i < stage->cells->len; i++) {
        const Cell *cell = stage_cell(stage, i);
        const double left = cell->start * stage->scale + stage->texts[i].inset * 0.8;
        if (cell->row >= callout->leader_level && cell->row < stage->row_count &&
            stage->texts[i].label && x > left && x < (cell->start + cell->weight) * stage->scale)
            return true;
    }
    return false;
}

/* From the leader to the far end of the text. */
static void reach_of(const Stage *stage, const Callout *callout, double *left, double *right)
{
    const double x = callout->has_leader ? callout->leader_x : callout->left;
    *left = fmin(callout->left, x) - CLEARANCE * em(stage);
    *right = fmax(callout->left + callout->width, x) + CLEARANCE * em(stage);
}

static bool has_elbow(const Stage *stage, const Callout *callout)
{
    return callout->leader_x < callout->left - 0.5 * em(stage) ||
           callout->leader_x > callout->left + callout->width + 0.5 * em(stage);
}

/* Frames that start at one edge are all on the line along it. */
static bool can_share_leader(const Stage *stage, const Callout *callout, const Callout *other)
{
    return other->has_leader && other->leader_x == callout->leader_x && has_elbow(stage, other);
}

/* Lifts `callout` over the frames and over the callouts so far. Returns false if its leader would
 * then run through one of them. */
static bool lift_clear(const Stage *stage, const GArray *placed, Callout *callout)
{
    double left = 0;
    double right = 0;
    reach_of(stage, callout, &left, &right);
    callout->level = fmax(skyline(stage, left, right), callout->leader_level + 0.3) + 0.05;
    for (guint i = 0; i < placed->len; i++) {
        const Callout *other = &g_array_index(placed, Callout, i);
        double other_left = 0;
        double other_right = 0;
        reach_of(stage, other, &other_left, &other_right);
        if (left < other_right && other_left < right)
            callout->level = fmax(callout->level, other->level + 1);
        if (callout->has_leader && callout->leader_x > other_left &&
            callout->leader_x < other_right && !can_share_leader(stage, callout, other))
            return false;
    }
    return true;
}

/* Height that the figure would not otherwise have costs most, then frames that the line crosses. */
static double cost_of(const Stage *stage, const Callout *callout)
{
    const double crossed =
        skyline(stage, callout->leader_x - 1, callout->leader_x + 1) - callout->leader_level;
    const bool is_under_text =
        callout->leader_x > callout->left && callout->leader_x < callout->left + callout->width;
    return 3 * fmax(callout->level + 1 - stage->row_count, 0) + 2 * fmax(crossed, 0) +
           0.5 * (callout->level - callout->leader_level) + (is_under_text ? 0.6 : 0) +
           (callout->left < callout->leader_x ? 0.2 : 0);
}

typedef struct {
    Callout callout;
    double cost;
} Choice;

static void try_leader(const Stage *stage, const GArray *placed, Callout callout, double penalty,
                       Choice *best)
{
    if (leader_hits_text(stage, &callout))
        return;
    const double x = callout.leader_x;
    const double most_left = stage->request->width - callout.width;
    const double lefts[] = {x + ELBOW * em(stage), x - ELBOW * em(stage) - callout.width,
                            CLAMP(x - em(stage), 0, most_left),
                            CLAMP(x + em(stage) - callout.width, 0, most_left)};
    for (size_t i = 0; i < G_N_ELEMENTS(lefts); i++) {
        callout.left = lefts[i];
        if (callout.left < 0 || callout.left > most_left || !lift_clear(stage, placed, &callout))
            continue;
        const double cost = cost_of(stage, &callout) + penalty;
        if (cost < best->cost)
            *best = (Choice){callout, cost};
    }
}

static Choice place_one(const Stage *stage, const GArray *placed, Callout callout, const Cell *cell)
{
    /* With no way free for a line, it stands over its frame, so as to name no other tower. */
    if (cell)
        callout.left = fmax(fmin(cell->start * stage->scale + ELBOW * em(stage),
                                 stage->request->width - callout.width),
                            0);
    Choice best = {callout, 1000};
    lift_clear(stage, placed, &best.callout);
    if (!cell)
        return best;
    const double left = cell->start * stage->scale;
    const double width = cell->weight * stage->scale;
    callout.has_leader = true;
    callout.leader_level = cell->row + 1;
    for (int i = 1; i < TRIED_PLACES; i++) {
        const double along = (double)i / TRIED_PLACES;
        callout.leader_x = left + along * width;
        try_leader(stage, placed, callout, fabs(along - 0.4), &best);
    }
    /* Labels start a padding from the edge, so along it the way is always free. */
    callout.leader_x = left + fmin(width / 2, stage->request->style->hairline / 2);
    try_leader(stage, placed, callout, 1, &best);
    return best;
}

typedef struct {
    Callout callout;
    const Cell *cell;
} Wanted;

static int compare_places(gconstpointer left, gconstpointer right)
{
    const Wanted *a = left;
    const Wanted *b = right;
    const double a_start = a->cell ? a->cell->start : (double)INFINITY;
    const double b_start = b->cell ? b->cell->start : (double)INFINITY;
    if (a_start != b_start)
        return a_start > b_start ? 1 : -1;
    /* Cells lie depth first, so the callouts of one tower keep the order of its frames. */
    return a->cell ? (a->cell > b->cell) - (a->cell < b->cell)
                   : strcmp(a->callout.name, b->callout.name);
}

static double place_in_order(const Stage *stage, const GArray *wanted, bool from_right,
                             GArray *placed)
{
    double cost = 0;
    for (guint i = 0; i < wanted->len; i++) {
        const Wanted *next = &g_array_index(wanted, Wanted, from_right ? wanted->len - 1 - i : i);
        const Choice choice = place_one(stage, placed, next->callout, next->cell);
        g_array_append_val(placed, choice.callout);
        cost += choice.cost;
    }
    return cost;
}

GArray *callouts_place(const Stage *stage, size_t count)
{
    g_autoptr(GArray) wanted = g_array_new(false, false, sizeof(Wanted));
    for (size_t i = 0; i < count; i++) {
        const FunctionWeight function = g_array_index(stage->matches->functions, FunctionWeight, i);
        const Wanted next = {worded_callout(stage, function), widest_cell(stage, function.symbol)};
        g_array_append_val(wanted, next);
    }
    g_array_sort(wanted, compare_places);
    g_autoptr(GArray) from_left = g_array_new(false, false, sizeof(Callout));
    g_autoptr(GArray) from_right = g_array_new(false, false, sizeof(Callout));
    const bool left_is_better = place_in_order(stage, wanted, false, from_left) <=
                                place_in_order(stage, wanted, true, from_right);
    return g_array_ref(left_is_better ? from_left : from_right);
}

double callouts_top(const GArray *callouts)
{
    double top = 0;
    for (guint i = 0; i < callouts->len; i++)
        top = fmax(top, g_array_index(callouts, Callout, i).level + 1);
    return top;
}

static void draw_leader(const Stage *stage, const Callout *callout, Drawing *drawing)
{
    const Style *style = stage->request->style;
    const double x = callout->leader_x;
    const double right = callout->left + callout->width;
    const bool bends = has_elbow(stage, callout);
    const double start = stage_y(stage, callout->leader_level - 0.1);
    const double end = stage_y(stage, callout->level + (bends ? 0.5 : 0.05));
    const double half = style->hairline / 2;
    draw_vertical_rule(drawing, style, fmax(x, half), fmin(start, end) - half,
                       fmax(start, end) + half, style->theme->highlight);
    if (bends) {
        const double near =
            x < callout->left ? callout->left - 0.3 * em(stage) : right + 0.3 * em(stage);
        draw_horizontal_rule(drawing, style, fmin(x, near), fmax(x, near), end,
                             style->theme->highlight);
    }
}

void callouts_draw(const Stage *stage, const GArray *callouts, Drawing *drawing)
{
    const Style *style = stage->request->style;
    for (guint i = 0; i < callouts->len; i++) {
        const Callout *callout = &g_array_index(callouts, Callout, i);
        const Point at = {callout->left, stage_y(stage, callout->level + 0.5)};
        const ItemId name = draw_text(
            drawing, style, at, (Pen){style->theme->highlight, .face = FACE_BOLD}, callout->name);
        draw_text(drawing, style, (Point){text_right(drawing, name) + NAME_GAP * em(stage), at.y},
                  (Pen){.color = style->theme->ink}, callout->figures);
        if (callout->has_leader)
            draw_leader(stage, callout, drawing);
    }
}
