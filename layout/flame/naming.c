#include "layout/flame/naming.h"

#include "layout/flame/frame_text.h"
#include "layout/flame/frames.h"
#include "layout/flame/outside_labels.h"
#include "layout/flame/ranking.h"
#include "layout/flame/roles.h"
#include "layout/flame/towers.h"

#include <math.h>

/* The most of the height that one upright name may take, and in rows one that does not lead. A 6%
 * frame that is twelve rows tall is the first thing that a reader sees. */
#define MAX_UPRIGHT_PART 0.5
#define MAX_MINOR_UPRIGHT_ROWS 6.0
/* Names that fit across their frames go first. One that has to stand outside or upright gets its
 * turn as if it had only this part of its score. */
#define NARROW_DISCOUNT 0.7
/* Height draws the eye, so a narrow tower must not grow tall by names that the figure can do
 * without. Such names may raise a tower of 30% of the weight to the figure's full height, one of
 * 15% to three quarters of that, and a sliver to half. */
#define FULL_HEIGHT_SHARE 30.0
#define MIN_NAMED_PART 0.5
#define MIN_FILLED_PART 0.2 /* for those that only use up spare height */

/* What a plan is judged by, in rows of upright text: a name that is missing, and how much worse a
 * row is in a frame that does not lead. */
#define COST_OF_MISSING_NAME 20.0
#define COST_OF_MISSING_LEADER 100.0
#define COST_OF_MINOR_UPRIGHT 2.0
#define COST_OF_LINE 0.5 /* for each row that the line to a label rises */

/* With fewer rows than these, no share gets a line of its own. */
enum { MIN_ROWS_FOR_FIGURE_LINES = 10 };

/* More lines than these could not be followed. */
enum { MAX_OUTSIDE_LABELS = 20 };

/* When some labels found no place outside, all are chosen anew, in at most MAX_ROUNDS. Each round
 * gives up one such label in each of FIGURE_PARTS equal parts of the width. */
enum { MAX_ROUNDS = 8, FIGURE_PARTS = 2 };

typedef struct {
    FlameLayout *layout;
    double max_height;
    const GArray *candidates;
    LabelPlace *branch_labels; /* by FrameId: where the first name of a branch stands */
    bool *is_hemmed_in;        /* the same: an earlier round had no place for a label outside */
    Towers *towers;
    unsigned outside_count;
} Planner;

static const Candidate *candidate_at(const Planner *planner, guint index)
{
    return &g_array_index(planner->candidates, Candidate, index);
}

static bool is_met(const FlameFrame *frame, const Candidate *candidate,
                   const LabelPlace *branch_labels)
{
    return frame->place != LABEL_NONE ||
           (candidate->is_for_branch && branch_labels[frame->branch] != LABEL_NONE);
}

/* The name of a thread, or of the scheduler, does not say what a branch does. */
static void note_name(const FlameFrame *frame, LabelPlace *branch_labels)
{
    if (frame->symbol && kind_is_function(frame->symbol->kind) && frame->role != ROLE_SCHEDULER &&
        branch_labels[frame->branch] == LABEL_NONE)
        branch_labels[frame->branch] = frame->place;
}

static void accept_text(Planner *planner, FrameId id, const FlameFrame *labelled)
{
    *flame_frame(planner->layout, id) = *labelled;
    towers_settle(planner->towers, id, frame_claim(planner->layout, labelled));
    note_name(labelled, planner->branch_labels);
    planner->outside_count += labelled->place == LABEL_OUTSIDE;
}

/* The most height that the candidate's frame may take; 0 if it has no use for any. */
static double allowance(const Planner *planner, const Candidate *candidate)
{
    const FlameLayout *layout = planner->layout;
    const FlameFrame *frame = flame_frame(layout, candidate->frame);
    if (is_met(frame, candidate, planner->branch_labels) || frame->min_height > 0)
        return 0;
    const double spare = towers_spare_height(planner->towers, candidate->frame);
    if (candidate->is_needed || candidate->needs_figure || frame->is_match ||
        frame_is_wait(frame) || layout->is_over_time)
        return spare;
    if (planner->branch_labels[frame->branch] == LABEL_OUTSIDE)
        return 0; /* It would stand in the way of the line. */
    const double width = fmin(flame_share(layout, frame->width) / FULL_HEIGHT_SHARE, 1);
    const double least = candidate->is_filler ? MIN_FILLED_PART : MIN_NAMED_PART;
    return spare - (1 - least) * (1 - width) * planner->max_height;
}

static bool wants_figure(const Planner *planner, const Candidate *candidate)
{
    return candidate->needs_figure &&
           planner->max_height >= MIN_ROWS_FOR_FIGURE_LINES * planner->layout->style->row;
}

/* A second `sort` over the first says nothing new. Nor, in a comparison, does a callee that has
 * changed with its branch, and its name in the open would bury the cause. */
static bool is_told_by_a_caller(const FlameLayout *layout, const FlameFrame *frame,
                                bool in_the_open)
{
    for (const FlameFrame *at = frame; (at = frame_caller(layout, at));) {
        if ((at->symbol == frame->symbol && at->place != LABEL_NONE) ||
            (in_the_open && layout->comparison && at->role == ROLE_MAIN && !at->is_cause))
            return true;
        if (!in_the_open && at->symbol != frame->symbol)
            break;
    }
    return false;
}

/* A wait is a block even with no label, and in grey its pattern has to show around one. */
static double wait_height(const FlameLayout *layout, const FlameFrame *frame)
{
    const Style *style = layout->style;
    const double part = style_snap(style, 0.6 * style->row);
    if (frame->place == LABEL_NONE)
        return frame_has_room_for_text(layout, frame) ? style->row : part;
    return frame->min_height + (style->theme->is_grey ? part : 0);
}

static void try_level(Planner *planner, const Candidate *candidate)
{
    const FlameLayout *layout = planner->layout;
    const double height = allowance(planner, candidate);
    FlameFrame frame = *flame_frame(layout, candidate->frame);
    if (height < layout->style->row ||
        (!frame_leads(&frame) &&
         (frame.role == ROLE_SCHEDULER || is_told_by_a_caller(layout, &frame, false))))
        return;
    const bool fits = text_set_level(layout, &frame, candidate->max_lines, height,
                                     wants_figure(planner, candidate));
    flame_frame(layout, candidate->frame)->too_few_lines = frame.too_few_lines;
    if (frame_is_wait(&frame))
        frame.min_height = fmin(wait_height(layout, &frame), height);
    if (fits || frame_is_wait(&frame))
        accept_text(planner, candidate->frame, &frame);
}

static bool has_caller_labelled(const FlameLayout *layout, const FlameFrame *frame,
                                LabelPlace place)
{
    while (frame && frame->place != place)
        frame = frame_caller(layout, frame);
    return frame != NULL;
}

static bool try_outside(Planner *planner, const Candidate *candidate, double height)
{
    const FlameLayout *layout = planner->layout;
    FlameFrame frame = *flame_frame(layout, candidate->frame);
    if (!candidate->may_stand_outside || planner->outside_count == MAX_OUTSIDE_LABELS ||
        (!candidate->is_needed && has_caller_labelled(layout, &frame, LABEL_OUTSIDE)) ||
        !text_set_outside(layout, &frame, candidate->is_needed) ||
        frame_claim(layout, &frame) > height)
        return false;
    accept_text(planner, candidate->frame, &frame);
    return true;
}

static bool try_upright_or_cut(Planner *planner, const Candidate *candidate, double height)
{
    const FlameLayout *layout = planner->layout;
    const Style *style = layout->style;
    FlameFrame frame = *flame_frame(layout, candidate->frame);
    /* Two upright names, one on the other, would make a sliver the tallest thing in the figure. */
    const bool is_minor = !frame_leads(&frame) && candidate->may_stand_outside;
    if (!candidate->is_needed ||
        (!frame_leads(&frame) &&
         (frame.role == ROLE_SCHEDULER || has_caller_labelled(layout, &frame, LABEL_UPRIGHT))))
        return false;
    const double tallest = fmin(MAX_UPRIGHT_PART * planner->max_height,
                                is_minor ? MAX_MINOR_UPRIGHT_ROWS * style->row : height);
    const double lines = fmin(1 + (height - style->row) / style->label_line, 3);
    if (!text_set_upright(layout, &frame, fmin(height, tallest),
                          wants_figure(planner, candidate)) &&
        !text_set_cut(layout, &frame, (unsigned)lines))
        return false;
    accept_text(planner, candidate->frame, &frame);
    return true;
}

/* For a name that does not fit across its frame. One that was hemmed in tries outside again only if
 * it cannot stand upright, since its neighbours may have made room. */
static void try_other_places(Planner *planner, const Candidate *candidate)
{
    if (!candidate->is_needed && !candidate->may_stand_outside)
        return;
    const FlameLayout *layout = planner->layout;
    const FlameFrame *frame = flame_frame(layout, candidate->frame);
    const double height = allowance(planner, candidate);
    if (height < layout->style->row ||
        (!frame_leads(frame) && is_told_by_a_caller(layout, frame, true)))
        return;
    const bool is_hemmed_in = planner->is_hemmed_in[candidate->frame];
    if (!is_hemmed_in && try_outside(planner, candidate, height))
        return;
    if (!try_upright_or_cut(planner, candidate, height) && is_hemmed_in)
        try_outside(planner, candidate, height);
}

static void choose_labels(Planner *planner)
{
    const FlameLayout *layout = planner->layout;
    for (FrameId id = 0; id < layout->frames->len; id++) {
        text_clear(flame_frame(layout, id));
        planner->branch_labels[id] = LABEL_NONE;
    }
    g_autoptr(Towers) towers = planner->towers = towers_new(layout, planner->max_height);
    planner->outside_count = 0;
    guint waiting = 0;
    for (guint i = 0; i < planner->candidates->len; i++) {
        const Candidate *next = candidate_at(planner, i);
        while (NARROW_DISCOUNT * candidate_at(planner, waiting)->score > next->score)
            try_other_places(planner, candidate_at(planner, waiting++));
        try_level(planner, next);
    }
    while (waiting < planner->candidates->len)
        try_other_places(planner, candidate_at(planner, waiting++));
    towers_stack(towers);
    text_add_figures(layout);
}

/* Of the labels outside that could still turn upright, the lowest over `frame`; or NULL. */
static const FlameFrame *label_over(const Planner *planner, const FlameFrame *frame)
{
    const double middle = frame->x + frame->width / 2;
    const FlameFrame *lowest = NULL;
    for (FrameId id = 0; id < planner->layout->frames->len; id++) {
        const FlameFrame *other = flame_frame(planner->layout, id);
        const OutsideLabel *label = &other->outside;
        if (other->place == LABEL_OUTSIDE && label->is_placed && !planner->is_hemmed_in[id] &&
            label->left < middle && middle < label->left + label->width &&
            (!lowest || label->level < lowest->outside.level))
            lowest = other;
    }
    return lowest;
}

/* Takes back the labels that found no place. In each part of the figure only the widest is given
 * up, since that makes room for its neighbours; and for one that cannot stand upright, the label in
 * its way. Returns whether any was. */
static bool withdraw_unplaced(Planner *planner)
{
    const FlameLayout *layout = planner->layout;
    const FlameFrame *widest[FIGURE_PARTS] = {0};
    for (FrameId id = 0; id < layout->frames->len; id++) {
        FlameFrame *frame = flame_frame(layout, id);
        if (frame->place != LABEL_OUTSIDE || frame->outside.is_placed)
            continue;
        frame->place = LABEL_NONE;
        frame->figure = NULL;
        const FlameFrame *yielding = planner->is_hemmed_in[id] ? label_over(planner, frame) : frame;
        const size_t part =
            (size_t)(frame->x / layout->request->width * FIGURE_PARTS) % FIGURE_PARTS;
        if (frame->outside.is_needed && yielding &&
            (!widest[part] || yielding->width > widest[part]->width))
            widest[part] = yielding;
    }
    bool gives_up = false;
    for (size_t part = 0; part < FIGURE_PARTS; part++) {
        gives_up |= widest[part] != NULL;
        if (widest[part])
            planner->is_hemmed_in[widest[part] - flame_frame(layout, 0)] = true;
    }
    return gives_up;
}

static double cost_of_missing(const FlameLayout *layout, const GArray *candidates)
{
    g_autofree LabelPlace *branch_labels = g_new0(LabelPlace, layout->frames->len + 1);
    for (FrameId id = 0; id < layout->frames->len; id++)
        note_name(flame_frame(layout, id), branch_labels);
    double cost = 0;
    for (guint i = 0; i < candidates->len; i++) {
        const Candidate *candidate = &g_array_index(candidates, Candidate, i);
        const FlameFrame *frame = flame_frame(layout, candidate->frame);
        if (!candidate->is_needed)
            continue;
        cost += frame->is_emphasized && !frame->figure ? COST_OF_MISSING_NAME : 0;
        if (is_met(frame, candidate, branch_labels))
            continue;
        cost += frame_leads(frame) ? COST_OF_MISSING_LEADER : COST_OF_MISSING_NAME;
        if (candidate->is_for_branch)
            branch_labels[frame->branch] = LABEL_INSIDE; /* so that it counts once */
    }
    return cost;
}

bool naming_is_complete(const FlameLayout *layout, const GArray *candidates)
{
    return cost_of_missing(layout, candidates) == 0;
}

static double plan_cost(const FlameLayout *layout, const GArray *candidates)
{
    double cost = cost_of_missing(layout, candidates);
    for (FrameId id = 0; id < layout->frames->len; id++) {
        const FlameFrame *frame = flame_frame(layout, id);
        if (frame->place == LABEL_UPRIGHT)
            cost += frame->height / layout->style->row *
                    (frame_leads(frame) ? 1 : COST_OF_MINOR_UPRIGHT);
        if (frame->place == LABEL_OUTSIDE)
            cost += COST_OF_LINE * fabs(frame->outside.level - frame->level) / layout->style->row;
    }
    return cost;
}

/* Whether a label has a place outside is known only when all heights are. One that turns upright
 * takes the place of others, so a later round may be worse. */
void naming_plan(FlameLayout *layout, const GArray *candidates, double max_height)
{
    GArray *frames = layout->frames;
    g_autofree LabelPlace *branch_labels = g_new0(LabelPlace, frames->len + 1);
    g_autofree bool *is_hemmed_in = g_new0(bool, frames->len + 1);
    Planner planner = {layout, max_height, candidates, branch_labels, .is_hemmed_in = is_hemmed_in};
    g_autofree FlameFrame *best = NULL;
    double least = INFINITY;
    for (int round = 1;; round++) {
        choose_labels(&planner);
        outside_labels_place(layout, max_height);
        const bool is_last = !withdraw_unplaced(&planner) || round == MAX_ROUNDS;
        const double cost = plan_cost(layout, candidates);
        if (is_last && best && cost > least)
            memcpy(frames->data, best, frames->len * sizeof *best);
        if (is_last)
            return;
        if (cost <= least) {
            least = cost;
            g_free(best);
            best = g_memdup2(frames->data, frames->len * sizeof *best);
        }
    }
}
