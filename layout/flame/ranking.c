#include "layout/flame/ranking.h"

#include "layout/flame/frames.h"
#include "layout/flame/roles.h"
#include "model/compare.h"

#include <math.h>

/* In percent of the figure's weight. */
#define MIN_FIGURE_SHARE 10.0
#define MIN_NEEDED_SHARE 3.9
#define MIN_OUTSIDE_SHARE 2.9
#define MIN_WRAPPED_SHARE 1.0

/* In ems: a narrower frame is not worth a name outside that the figure can do without. */
#define MIN_OUTSIDE_WIDTH 1.3

/* In ems: a narrower wait is drawn as a stripe, and not as a block of a row's height. */
#define MIN_WAIT_WIDTH 0.3

/* A score is one of these times the square root of a share. Height that a wide frame takes is lost
 * to every tower above it, so its score grows more slowly than its width. */
#define SCORE_CAUSE 100.0
#define SCORE_MATCH 10.0
#define SCORE_WAIT 4.0
#define SCORE_MAIN 3.0
#define SCORE_HOT 2.0
#define SCORE_BRANCH 1.2
#define SCORE_THREAD 0.8
#define SCORE_LAST_OWN 0.45
#define SCORE_BRANCH_END 0.25
#define SCORE_FIRST_OF_KIND 0.15
#define SCORE_OTHER 0.04

/* Far more than any page has room for. */
enum { MAX_CANDIDATES = 6000 };

/* A shorter name lies within another by chance. */
enum { MIN_ECHOED_LENGTH = 8 };

typedef struct {
    const FlameLayout *layout;
    GHashTable *areas; /* Symbol to the summed width (double) of its frames */
    GArray *candidates;
    const FlameFrame
        *busiest_scheduler; /* the frame of the scheduler with most weight of its own */
} Ranker;

static void survey_frames(Ranker *ranker)
{
    const FlameLayout *layout = ranker->layout;
    for (FrameId id = 0; id < layout->frames->len; id++) {
        const FlameFrame *frame = flame_frame(layout, id);
        if (!frame_has_room_for_text(layout, frame))
            continue;
        const FlameFrame *busiest = ranker->busiest_scheduler;
        if (frame->role == ROLE_SCHEDULER && (!busiest || frame->self > busiest->self))
            ranker->busiest_scheduler = frame;
        double *area = g_hash_table_lookup(ranker->areas, frame->symbol);
        if (!area)
            g_hash_table_insert(ranker->areas, (gpointer)frame->symbol, area = g_new0(double, 1));
        *area += frame->width;
    }
}

static bool is_program_code(const FlameFrame *frame)
{
    return frame->symbol->kind == KIND_PROGRAM || frame->symbol->kind == KIND_JIT;
}

static bool is_named(const FlameFrame *frame)
{
    return frame->symbol &&
           (kind_is_function(frame->symbol->kind) || frame->symbol->kind == KIND_COMMAND);
}

/* From 0 to 1. A function that stands in many places, such as the entry of a system call or an
 * interpreter's loop, says little about any one of them. */
static double distinctness(const Ranker *ranker, const FlameFrame *frame)
{
    const double *area = g_hash_table_lookup(ranker->areas, frame->symbol);
    return ranker->layout->is_over_time ? 1 : pow(frame->width / *area, 0.2);
}

/* A frame that nearly every stack passes through says little about where the weight goes, so main's
 * 99% ranks as 15% would. Nor does a caller of 80% rank before its callee of 45%. */
static double capped_share(double share)
{
    enum { MIN_SHARED = 95, AS_IF_SHARED = 15, MAX_SHARE = 40 };
    return share > MIN_SHARED ? AS_IF_SHARED : fmin(share, MAX_SHARE);
}

/* The size of a change that stands out from noise, else 0. */
static double change_share(const FlameLayout *layout, const FlameFrame *frame)
{
    const Change change = layout->comparison && frame->symbol
                              ? comparison_of_node(layout->comparison, frame->node)
                              : (Change){0};
    return change.stands_out ? fmin(fabs(change.percent), 100) : 0;
}

/* A figure with highlights or a comparison is about those, so there only the main branches get
 * names that draw the eye. */
static bool is_beside_the_point(const FlameLayout *layout, const FlameFrame *frame)
{
    return (layout->matches || (layout->comparison && change_share(layout, frame) == 0)) &&
           !frame->is_match && !frame->is_cause && frame->role != ROLE_MAIN;
}

/* `share` is what the reason rests on: the frame's width, or its own part of that. */
static void add_candidate(Ranker *ranker, Candidate candidate, double share)
{
    const FlameLayout *layout = ranker->layout;
    const FlameFrame *frame = flame_frame(layout, candidate.frame);
    candidate.score *=
        sqrt(candidate.needs_figure && !candidate.is_for_branch ? share : capped_share(share));
    candidate.max_lines = share >= MIN_WRAPPED_SHARE ? candidate.max_lines : 1;
    /* Stacks are reversed to learn which functions they end in. */
    const bool is_large = share >= MIN_NEEDED_SHARE || frame->role == ROLE_WAITING_CALL ||
                          (layout->profile->is_reversed && frame->depth == 0);
    const bool is_visible =
        share >= MIN_OUTSIDE_SHARE && frame->width >= flame_ems(layout, MIN_OUTSIDE_WIDTH);
    candidate.is_needed &= !is_beside_the_point(layout, frame) || share >= MIN_FIGURE_SHARE;
    /* Free space is for the callouts of highlights and of a cause, and for what changed. */
    candidate.may_stand_outside = candidate.is_needed && (is_large || is_visible) &&
                                  !layout->matches && !frame->is_cause &&
                                  (!layout->comparison || change_share(layout, frame) > 0);
    candidate.is_needed &= is_large;
    candidate.needs_figure &= is_large;
    g_array_append_val(ranker->candidates, candidate);
}

/* What a frame's place in its stack makes its name worth, even where its branch has one already. */
static double place_score(const FlameLayout *layout, const FlameFrame *frame,
                          const FlameFrame *callee, bool is_end)
{
    const FlameFrame *caller = frame_caller(layout, frame);
    if (frame->symbol->kind == KIND_COMMAND && frame->depth == 0)
        return layout->is_over_time ? SCORE_OTHER : SCORE_THREAD; /* The panel names it. */
    /* A stripped program calls the C library through functions that have no name. */
    while (callee && callee->symbol->kind == KIND_NO_SYMBOL && frames_widest_callee(layout, callee))
        callee = frames_widest_callee(layout, callee);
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

/* Whether its branch has no frame before it that could be named. */
static bool is_first_in_branch(const FlameLayout *layout, const FlameFrame *frame)
{
    const FlameFrame *caller = frame_caller(layout, frame);
    if (!caller) /* Every thread starts in the same few functions. */
        return layout->profile->is_reversed ||
               (!layout->is_over_time && frame->width < FORK_RATIO * layout->request->width);
    return caller->branch != frame->branch ||
           (caller == flame_frame(layout, frame->branch) && !is_named(caller));
}

/* A branch that starts only because many small callees have left, one by one, is no new subject,
 * and nor is the library's function that a waiting call went into. */
static bool tells_a_new_branch(const FlameLayout *layout, const FlameFrame *frame)
{
    const FlameFrame *first = flame_frame(layout, frame->branch);
    const FlameFrame *trunk = frame_caller(layout, first);
    if (frame->role == ROLE_PASSAGE || frame->width < FORK_RATIO * first->width ||
        (frame->depth > 0 && frame_caller(layout, frame)->role == ROLE_WAITING_CALL))
        return false;
    return !trunk || first->width < FORK_RATIO * trunk->width;
}

/* `do_syscall_64` is better than no name for a wide branch of its own. */
static bool may_name_branch(const FlameLayout *layout, const FlameFrame *frame)
{
    if (frame->role == ROLE_PASSAGE)
        return flame_share(layout, frame->width) >= MIN_FIGURE_SHARE &&
               flame_frame(layout, frame->branch)->depth > 0;
    return kind_is_function(frame->symbol->kind) && frame->role != ROLE_SHARED;
}

/* A branch that is nearly as wide as its caller needs no figure, since the caller's says as much.
 */
static bool is_far_from_caller(const FlameLayout *layout, const FlameFrame *frame)
{
    const FlameFrame *caller = frame_caller(layout, flame_frame(layout, frame->branch));
    return caller && frame->width < BRANCH_RATIO * caller->width;
}

static bool calls_itself(const FlameLayout *layout, const FlameFrame *frame)
{
    return frame->depth > 0 && frame_caller(layout, frame)->symbol == frame->symbol;
}

/* As `CommitTransaction` under `CommitTransactionCommand`, or `__distance` under `distance`. */
static bool echoes_caller(const FlameLayout *layout, const FlameFrame *frame)
{
    const FlameFrame *caller = frame_caller(layout, frame);
    if (!caller || caller->branch != frame->branch || role_is_stripe(caller->role) ||
        !kind_is_function(caller->symbol->kind) ||
        MIN(caller->symbol->length, frame->symbol->length) < MIN_ECHOED_LENGTH)
        return false;
    return strstr(caller->symbol->name, frame->symbol->name) ||
           strstr(frame->symbol->name, caller->symbol->name);
}

static void add_function(Ranker *ranker, FrameId id, double share)
{
    const FlameLayout *layout = ranker->layout;
    const FlameFrame *frame = flame_frame(layout, id);
    const FlameFrame *callee = frames_widest_callee(layout, frame);
    const bool is_first = is_first_in_branch(layout, frame);
    const bool is_last = !callee || callee->branch != frame->branch;
    const bool is_passage = frame->role == ROLE_PASSAGE;
    const double boost = distinctness(ranker, frame) * (is_program_code(frame) ? 1.15 : 1) *
                         sqrt(1 + change_share(layout, frame) / share);
    const double preference = is_passage ? 0.3 : is_first ? 1 : is_last ? 0.85 : 0.75;
    const bool is_needed = tells_a_new_branch(layout, frame);
    const bool needs_figure =
        is_needed && share >= MIN_FIGURE_SHARE && is_far_from_caller(layout, frame);
    if (may_name_branch(layout, frame))
        add_candidate(ranker,
                      (Candidate){id, SCORE_BRANCH * preference * boost, .max_lines = 3,
                                  .is_for_branch = true, .is_needed = is_needed,
                                  .needs_figure = needs_figure},
                      share);
    const double score = place_score(layout, frame, callee, is_first || is_last);
    if (is_passage || calls_itself(layout, frame) ||
        (score < SCORE_LAST_OWN && (frame->role == ROLE_SHARED || echoes_caller(layout, frame))))
        return;
    add_candidate(ranker,
                  (Candidate){id, score * boost, .max_lines = score >= SCORE_BRANCH_END ? 3 : 1,
                              .is_needed = score >= SCORE_LAST_OWN,
                              .is_filler = score <= SCORE_OTHER},
                  share);
}

/* A frame that would else be a stripe needs more weight of its own to be named for it. */
static bool is_hot(const Ranker *ranker, const FlameFrame *frame, double own_share)
{
    const FlameLayout *layout = ranker->layout;
    /* Every stack of an off-CPU profile ends in the scheduler, which is worth saying once. */
    if (frame->role == ROLE_SCHEDULER && frame != ranker->busiest_scheduler)
        return false;
    if (own_share < MIN_WRAPPED_SHARE || frame->symbol->kind == KIND_PLACEHOLDER)
        return false;
    if (!is_named(frame))
        return own_share >= MIN_NEEDED_SHARE && 3 * frame_own_width(layout, frame) > frame->width;
    return own_share >= MIN_NEEDED_SHARE ||
           (frame->role == ROLE_PLAIN && !calls_itself(layout, frame));
}

/* The reason to give a frame its name and its figure, if it has one. */
static void add_leading(Ranker *ranker, FrameId id, double share)
{
    const FlameLayout *layout = ranker->layout;
    const FlameFrame *frame = flame_frame(layout, id);
    const double own_share = flame_share(layout, frame_own_width(layout, frame));
    Candidate leading = {id, .max_lines = 3, .is_needed = true, .needs_figure = true};
    if (frame->is_match || frame->is_cause) {
        leading.score = frame->is_cause ? SCORE_CAUSE : SCORE_MATCH;
        add_candidate(ranker, leading, share);
    } else if (frame_is_wait(frame)) {
        /* Its colour says what it is. */
        add_candidate(
            ranker,
            (Candidate){id, SCORE_WAIT, share >= MIN_FIGURE_SHARE ? 2 : 1, .needs_figure = true},
            share);
    } else if (frame->role == ROLE_MAIN || frame->role == ROLE_WAITING_CALL) {
        leading.score = frame->role == ROLE_MAIN ? SCORE_MAIN : SCORE_WAIT;
        leading.max_lines = 4;
        add_candidate(ranker, leading, share);
    } else if (is_hot(ranker, frame, own_share)) {
        leading.score = SCORE_HOT;
        leading.is_needed = !g_str_equal(frame->symbol->name, NAME_UNKNOWN);
        add_candidate(ranker, leading, own_share);
    }
}

static void add_frame(Ranker *ranker, FrameId id)
{
    const FlameLayout *layout = ranker->layout;
    const FlameFrame *frame = flame_frame(layout, id);
    const double share = flame_share(layout, frame->width);
    add_leading(ranker, id, share);
    if (frame->role == ROLE_START_UP || frame->role == ROLE_SCHEDULER ||
        (calls_itself(layout, frame) && frame->branch != id))
        return;
    if (is_named(frame)) {
        add_function(ranker, id, share);
    } else if (frame->end == id + 1) {
        /* A block that is the last in its tower takes height from nothing else. */
        add_candidate(ranker,
                      (Candidate){id, SCORE_BRANCH_END, .max_lines = 1,
                                  .needs_figure = share >= MIN_FIGURE_SHARE},
                      share);
    } else if (frame->symbol->kind == KIND_PLACEHOLDER) {
        add_candidate(ranker, (Candidate){id, SCORE_FIRST_OF_KIND, .max_lines = 1}, share);
    }
}

static int compare_candidates(gconstpointer left, gconstpointer right)
{
    const Candidate *a = left;
    const Candidate *b = right;
    return a->score != b->score ? COMPARE(b->score, a->score) : COMPARE(a->frame, b->frame);
}

GArray *rank_frames(const FlameLayout *layout)
{
    g_autoptr(GHashTable) areas = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    Ranker ranker = {layout, areas, g_array_new(false, false, sizeof(Candidate)), NULL};
    survey_frames(&ranker);
    for (FrameId id = 0; id < layout->frames->len; id++) {
        const FlameFrame *frame = flame_frame(layout, id);
        if (frame_has_room_for_text(layout, frame) ||
            (frame_is_wait(frame) && frame->width >= flame_ems(layout, MIN_WAIT_WIDTH)))
            add_frame(&ranker, id);
    }
    g_array_sort(ranker.candidates, compare_candidates);
    return g_array_set_size(ranker.candidates, MIN(ranker.candidates->len, MAX_CANDIDATES));
}
