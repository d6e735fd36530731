#include "layout/flame/ranking.h"

#include "layout/flame/frames.h"
#include "model/compare.h"

#include <math.h>

/* A callee starts a branch if it has less than these parts of its caller, or of its branch. */
#define FORK_RATIO 0.85
#define BRANCH_RATIO 0.7

/* In percent of the figure's weight. */
#define MIN_NEEDED_SHARE 3.5
#define MIN_BESIDE_SHARE 2.0
#define MIN_WRAPPED_SHARE 1.0

/* A score is one of these times the square root of a share. Height that a wide frame takes is lost
 * to every tower above it, so its score grows more slowly than its width. */
#define SCORE_CAUSE 100.0
#define SCORE_MATCH 10.0
#define SCORE_HOT 2.0
#define SCORE_BRANCH 1.2
#define SCORE_THREAD 0.8
#define SCORE_LAST_OWN 0.45
#define SCORE_BRANCH_END 0.25
#define SCORE_FIRST_OF_KIND 0.15
#define SCORE_OTHER 0.04

/* Far more than any page has room for. */
enum { MAX_CANDIDATES = 6000 };

typedef struct {
    const FlameLayout *layout;
    const FrameId *branches;
    double width;      /* of which a frame has its share */
    GHashTable *areas; /* Symbol to the summed width (double) of its frames */
    GArray *candidates;
} Ranker;

static void find_branches(const FlameLayout *layout, FrameId *branches)
{
    for (FrameId id = 0; id < layout->frames->len; id++) {
        const FlameFrame *frame = flame_frame(layout, id);
        const bool forks =
            frame->parent == NO_FRAME ||
            frame->width < FORK_RATIO * flame_frame(layout, frame->parent)->width ||
            frame->width < BRANCH_RATIO * flame_frame(layout, branches[frame->parent])->width;
        branches[id] = forks ? id : branches[frame->parent];
    }
}

static bool has_room_for_text(const FlameLayout *layout, const FlameFrame *frame)
{
    return frame->width >= fmax(flame_ems(layout, 0.8), frames_min_width(layout->style));
}

static void sum_widths(Ranker *ranker)
{
    const FlameLayout *layout = ranker->layout;
    for (FrameId id = 0; id < layout->frames->len; id++) {
        const FlameFrame *frame = flame_frame(layout, id);
        ranker->width += frame->parent == NO_FRAME ? frame->width : 0;
        if (!has_room_for_text(layout, frame))
            continue;
        double *area = g_hash_table_lookup(ranker->areas, frame->symbol);
        if (!area)
            g_hash_table_insert(ranker->areas, (gpointer)frame->symbol, area = g_new0(double, 1));
        *area += frame->width;
    }
}

static double share_of(const Ranker *ranker, double width)
{
    return 100 * width / ranker->width;
}

static const FlameFrame *widest_callee(const FlameLayout *layout, FrameId id)
{
    const FlameFrame *widest = NULL;
    for (FrameId at = id + 1; at < flame_frame(layout, id)->end;
         at = flame_frame(layout, at)->end) {
        const FlameFrame *callee = flame_frame(layout, at);
        widest = callee->symbol && (!widest || callee->width > widest->width) ? callee : widest;
    }
    return widest;
}

static bool is_program_code(const FlameFrame *frame)
{
    return frame->symbol->kind == KIND_PROGRAM || frame->symbol->kind == KIND_JIT;
}

static bool is_named(const FlameFrame *frame)
{
    return kind_is_function(frame->symbol->kind) || frame->symbol->kind == KIND_COMMAND;
}

/* From 0 to 1. A function that stands in many places, such as the entry of a system call or an
 * interpreter's loop, says little about any one of them. */
static double distinctness(const Ranker *ranker, const FlameFrame *frame)
{
    const double *area = g_hash_table_lookup(ranker->areas, frame->symbol);
    return ranker->layout->is_over_time ? 1 : pow(frame->width / *area, 0.2);
}

/* A frame that nearly every stack passes through says little about where the weight goes. */
static double capped_share(double share)
{
    return share > 95 ? 15 : fmin(share, 40);
}

/* The size of a change that stands out from noise, else 0. */
static double change_share(const FlameLayout *layout, const FlameFrame *frame)
{
    const Change change =
        layout->comparison ? comparison_of_node(layout->comparison, frame->node) : (Change){0};
    return change.stands_out ? fmin(fabs(change.percent), 100) : 0;
}

/* Free space is for the callouts of what is highlighted, and in a comparison for what changed. */
static bool may_draw_attention(const FlameLayout *layout, const FlameFrame *frame)
{
    return !layout->matches && !frame->is_cause &&
           (!layout->comparison || change_share(layout, frame) > 0);
}

/* `share` is what the reason rests on: the frame's width, or its own part of that. */
static void add_candidate(Ranker *ranker, Candidate candidate, double share)
{
    const FlameFrame *frame = flame_frame(ranker->layout, candidate.frame);
    /* A label beside a frame may be withdrawn, so a frame that needs a name cannot rely on one. */
    const double min_beside =
        share_of(ranker, frame->width) >= MIN_NEEDED_SHARE ? MIN_NEEDED_SHARE : MIN_BESIDE_SHARE;
    candidate.score *= sqrt(candidate.is_hot ? share : capped_share(share));
    candidate.max_lines = share >= MIN_WRAPPED_SHARE ? candidate.max_lines : 1;
    candidate.may_stand_beside =
        candidate.is_needed && share >= min_beside && may_draw_attention(ranker->layout, frame);
    /* Stacks are reversed to learn which functions they end in. */
    candidate.is_needed &=
        share >= MIN_NEEDED_SHARE || (candidate.is_hot && ranker->layout->profile->is_reversed);
    g_array_append_val(ranker->candidates, candidate);
}

/* Its place among its neighbours, whether or not its branch has a name yet. */
static double role_score(const Ranker *ranker, FrameId id, const FlameFrame *callee, bool is_end)
{
    const FlameFrame *frame = flame_frame(ranker->layout, id);
    const FlameFrame *caller =
        frame->parent == NO_FRAME ? NULL : flame_frame(ranker->layout, frame->parent);
    if (frame->symbol->kind == KIND_COMMAND && frame->depth == 0)
        return ranker->layout->is_over_time ? SCORE_OTHER : SCORE_THREAD; /* The panel names it. */
    if (is_program_code(frame) && callee && !is_program_code(callee) &&
        callee->width > frame->width / 2)
        return SCORE_LAST_OWN;
    if (is_end)
        return SCORE_BRANCH_END;
    if (caller && caller->symbol->kind != frame->symbol->kind)
        return SCORE_FIRST_OF_KIND;
    /* The outermost frames only start a thread. */
    return SCORE_OTHER * fmin(0.5 + 0.1 * frame->depth, 1);
}

static bool starts_stack(const FlameLayout *layout, const FlameFrame *frame)
{
    return frame->parent == NO_FRAME &&
           (layout->is_over_time || frame->width > FORK_RATIO * layout->request->width) &&
           !layout->profile->is_reversed;
}

static bool is_inside_recursion(const FlameLayout *layout, const FlameFrame *frame,
                                const FlameFrame *callee)
{
    return frame->parent != NO_FRAME &&
           flame_frame(layout, frame->parent)->symbol == frame->symbol && callee &&
           callee->symbol == frame->symbol;
}

static void add_function(Ranker *ranker, FrameId id, double share)
{
    const FlameLayout *layout = ranker->layout;
    const FlameFrame *frame = flame_frame(layout, id);
    const FlameFrame *callee = widest_callee(layout, id);
    const FrameId branch = ranker->branches[id];
    const bool is_last = !callee || ranker->branches[callee - flame_frame(layout, 0)] != branch;
    const double boost = distinctness(ranker, frame) * (is_program_code(frame) ? 1.15 : 1) *
                         sqrt(1 + change_share(layout, frame) / share);
    /* Every thread starts in the same few functions. */
    const bool is_first = id == branch && !starts_stack(layout, frame);
    const double preference = is_first ? 1 : is_last ? 0.85 : 0.75;
    if (kind_is_function(frame->symbol->kind))
        add_candidate(ranker,
                      (Candidate){id, SCORE_BRANCH * preference * boost, .max_lines = 3,
                                  .branch = branch, .is_needed = true},
                      share);
    const double role = role_score(ranker, id, callee, is_first || is_last);
    if (role <= SCORE_OTHER && is_inside_recursion(layout, frame, callee))
        return;
    add_candidate(ranker,
                  (Candidate){id, role * boost, .max_lines = role >= SCORE_BRANCH_END ? 3 : 1,
                              .branch = NO_FRAME, .is_needed = role >= SCORE_LAST_OWN},
                  share);
}

static void add_frame(Ranker *ranker, FrameId id)
{
    const FlameFrame *frame = flame_frame(ranker->layout, id);
    const double share = share_of(ranker, frame->width);
    const double own_share = share_of(ranker, frame_own_width(ranker->layout, frame));
    Candidate hot = {id, .max_lines = 3, .branch = NO_FRAME, .is_needed = true, .is_hot = true};
    if (frame->is_match || frame->is_cause) {
        hot.score = frame->is_cause ? SCORE_CAUSE : SCORE_MATCH;
        add_candidate(ranker, hot, share);
    } else if (own_share >= MIN_WRAPPED_SHARE && frame->symbol->kind != KIND_PLACEHOLDER) {
        hot.score = SCORE_HOT;
        hot.is_needed = !g_str_equal(frame->symbol->name, NAME_UNKNOWN);
        add_candidate(ranker, hot, own_share);
    }
    if (frame->symbol && is_named(frame)) {
        add_function(ranker, id, share);
    } else if (!frame->is_joined) {
        /* A block that is the last in its tower takes height from nothing else. */
        const double score = frame->end == id + 1 ? SCORE_BRANCH_END : SCORE_OTHER / 2;
        add_candidate(ranker, (Candidate){id, score, .max_lines = 1, .branch = NO_FRAME}, share);
    }
}

static int compare_candidates(gconstpointer left, gconstpointer right)
{
    const Candidate *a = left;
    const Candidate *b = right;
    return a->score != b->score ? COMPARE(b->score, a->score) : COMPARE(a->frame, b->frame);
}

GArray *rank_frames(const FlameLayout *layout, FrameId *branches)
{
    g_autoptr(GHashTable) areas = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    Ranker ranker = {layout, branches, 0, areas, g_array_new(false, false, sizeof(Candidate))};
    find_branches(layout, branches);
    sum_widths(&ranker);
    ranker.width = layout->is_over_time ? layout->request->width : ranker.width;

    for (FrameId id = 0; id < layout->frames->len; id++) {
        if (has_room_for_text(layout, flame_frame(layout, id)))
            add_frame(&ranker, id);
    }
    g_array_sort(ranker.candidates, compare_candidates);
    return g_array_set_size(ranker.candidates, MIN(ranker.candidates->len, MAX_CANDIDATES));
}
