#include "layout/flame/roles.h"

#include "analysis/names/libraries.h"
#include "analysis/names/plumbing.h"
#include "layout/flame/frames.h"

/* In percent of what is drawn. */
#define MIN_MAIN_SHARE 5.0
#define MIN_FORKED_SHARE 33.0 /* what a branch this wide forks into are main branches */
#define MIN_SPLIT_SHARE 50.0  /* and from here on those are emphasized in its place */
#define MIN_EMPHASIZED_SHARE 10.0
#define MIN_SHARED_SHARE 90.0
#define MIN_WAITING_SHARE 2.0

/* A frame under a call that waited is only the way to the wait if this much of it is waiting. */
#define MIN_WAITING_PART 0.8

/* In ems: on the way to a wait, a frame this wide is named if it is where the waiting began. */
#define MIN_WAIT_SITE_WIDTH 14

/* Where every stack starts with more frames than this, as in main;run;loop;serve, only the last
 * keeps its row and the others become stripes. */
enum { MAX_SHARED_ROWS = 3 };

static void find_branches(const FlameLayout *layout)
{
    for (FrameId id = 0; id < layout->frames->len; id++) {
        FlameFrame *frame = flame_frame(layout, id);
        const FlameFrame *caller = frame_caller(layout, frame);
        const bool forks = !caller || frame->width < FORK_RATIO * caller->width ||
                           frame->width < BRANCH_RATIO * flame_frame(layout, caller->branch)->width;
        frame->branch = forks ? id : caller->branch;
        frame->role = ROLE_PLAIN;
        frame->is_emphasized = false;
    }
}

/* The next frame of its branch, or NULL. */
static FlameFrame *next_in_branch(const FlameLayout *layout, const FlameFrame *frame)
{
    FlameFrame *callee = frames_widest_callee(layout, frame);
    return callee && callee->branch == frame->branch ? callee : NULL;
}

static void mark_plumbing(const FlameLayout *layout)
{
    static const FrameRole roles[] = {[PLUMBING_NONE] = ROLE_PLAIN,
                                      [PLUMBING_START_UP] = ROLE_START_UP,
                                      [PLUMBING_KERNEL_ENTRY] = ROLE_PASSAGE,
                                      [PLUMBING_SCHEDULER] = ROLE_SCHEDULER};
    for (FrameId id = 0; id < layout->frames->len; id++) {
        FlameFrame *frame = flame_frame(layout, id);
        /* Stacks are reversed to learn which functions they end in. */
        if (!frame->symbol || !frame_has_room_for_text(layout, frame) ||
            (layout->profile->is_reversed && frame->depth == 0))
            continue;
        const FlameFrame *callee = frames_widest_callee(layout, frame);
        frame->role = roles[plumbing_of(frame->symbol, callee ? callee->symbol : NULL)];
    }
}

static bool is_own_code(const FlameFrame *frame)
{
    return frame->role == ROLE_PLAIN && symbol_is_own_code(frame->symbol);
}

/* What leads from a root to the program's own code with no fork on the way only starts it: a thread
 * pool, a test harness, a module loader. */
static void mark_start_up(const FlameLayout *layout, FlameFrame *root)
{
    FlameFrame *own = root;
    while (own && !is_own_code(own))
        own = next_in_branch(layout, own);
    for (FlameFrame *frame = root; own && frame != own; frame = next_in_branch(layout, frame)) {
        if (frame->symbol->kind != KIND_COMMAND && frame->symbol->kind != KIND_PLACEHOLDER)
            frame->role = ROLE_START_UP;
    }
}

static bool is_shared(const FlameLayout *layout, const FlameFrame *frame)
{
    return frame && flame_share(layout, frame->width) >= MIN_SHARED_SHARE;
}

/* Where the user chose the stacks, or where there is hardly more than one, the path that they share
 * is what the figure is for. */
static void mark_shared(const FlameLayout *layout, FlameFrame *root)
{
    FlameFrame *last = root;
    unsigned count = 0;
    for (FlameFrame *at = root; is_shared(layout, at); at = frames_widest_callee(layout, at)) {
        count += at->role == ROLE_PLAIN;
        last = at->role == ROLE_PLAIN && kind_is_function(at->symbol->kind) ? at : last;
        if (at->self > at->weight / 2)
            return;
    }
    if (count <= MAX_SHARED_ROWS || layout->profile->is_filtered)
        return;
    for (FlameFrame *at = root; at != last; at = frames_widest_callee(layout, at)) {
        if (at->role == ROLE_PLAIN && at->symbol->kind != KIND_COMMAND)
            at->role = ROLE_SHARED;
    }
}

/* The frame that a branch goes by: its thread, else its first function of the program's own, else
 * its first function. NULL if it has none. */
static FlameFrame *head_of(const FlameLayout *layout, FlameFrame *first)
{
    FlameFrame *head = NULL;
    for (FlameFrame *at = first; at; at = next_in_branch(layout, at)) {
        if (at->symbol->kind == KIND_COMMAND || is_own_code(at))
            return at;
        if (!head && at->role == ROLE_PLAIN && kind_is_function(at->symbol->kind))
            head = at;
    }
    return head;
}

static bool starts_wide_branch(const FlameLayout *layout, FrameId id)
{
    const FlameFrame *frame = flame_frame(layout, id);
    return frame->branch == id && frame->symbol &&
           flame_share(layout, frame->width) >= MIN_MAIN_SHARE;
}

/* Whether what the branch of `first` forks into is emphasized in its place. A thread is no cost
 * that anyone could cut, so it gives way sooner. */
static bool gives_way(const FlameLayout *layout, const FlameFrame *first)
{
    const bool is_thread = first->symbol->kind == KIND_COMMAND;
    return flame_share(layout, first->width) >= (is_thread ? MIN_FORKED_SHARE : MIN_SPLIT_SHARE);
}

/* The main branches are the split that a person would tell: of a server with 75% in `run_query`,
 * not that, but its planning, executing and committing, beside the 15% of reading the socket. */
static void mark_main_branches(const FlameLayout *layout)
{
    const guint count = layout->frames->len;
    g_autofree uint32_t *fork_counts = g_new0(uint32_t, count + 1); /* the last is the roots' */
    for (FrameId id = 0; id < count; id++) {
        const FlameFrame *caller = frame_caller(layout, flame_frame(layout, id));
        fork_counts[caller ? caller->branch : count] += starts_wide_branch(layout, id);
    }
    for (FrameId id = 0; id < count; id++) {
        FlameFrame *frame = flame_frame(layout, id);
        const FlameFrame *caller = frame_caller(layout, frame);
        const FlameFrame *trunk = caller ? flame_frame(layout, caller->branch) : NULL;
        if (!starts_wide_branch(layout, id) || fork_counts[caller ? caller->branch : count] < 2 ||
            (trunk && flame_share(layout, trunk->width) < MIN_FORKED_SHARE))
            continue;
        FlameFrame *head = head_of(layout, frame);
        if (!head)
            continue;
        head->role = ROLE_MAIN;
        head->is_emphasized = flame_share(layout, frame->width) >= MIN_EMPHASIZED_SHARE &&
                              (!trunk || gives_way(layout, trunk)) &&
                              !(fork_counts[id] >= 2 && gives_way(layout, frame));
    }
}

/* The frame of the program's call that `wait` belongs to, or NO_FRAME. Joined frames may stand for
 * other nodes than the wait's own callers, so it goes by the symbol. */
static FrameId waiting_frame(const FlameLayout *layout, const FlameFrame *wait)
{
    const NodeId call = waiting_call(layout->profile, wait->node);
    FrameId id = call == NO_NODE ? NO_FRAME : wait->parent;
    while (id != NO_FRAME &&
           flame_frame(layout, id)->symbol != profile_frame(layout->profile, call))
        id = flame_frame(layout, id)->parent;
    return id;
}

/* Of `usleep;__nanosleep;do_syscall_64;do_nanosleep` the first tells what the program asked for,
 * and the last what the kernel did. */
static bool is_only_a_passage(const FlameLayout *layout, const FlameFrame *frame)
{
    const FlameFrame *callee = frames_widest_callee(layout, frame);
    const bool is_site = callee && (frame_is_wait(callee) || callee->role == ROLE_SCHEDULER) &&
                         frame->width >= flame_ems(layout, MIN_WAIT_SITE_WIDTH);
    return !is_site && frame->role != ROLE_SCHEDULER &&
           frame_caller(layout, frame)->role != ROLE_WAITING_CALL;
}

static void mark_waiting(const FlameLayout *layout)
{
    /* By FrameId, the width of the waits that are its own, and of those that it only leads to. */
    g_autofree double *waited = g_new0(double, layout->frames->len + 1);
    g_autofree double *passed = g_new0(double, layout->frames->len + 1);
    for (FrameId id = 0; id < layout->frames->len; id++) {
        const FlameFrame *wait = flame_frame(layout, id);
        const FrameId call = frame_is_wait(wait) ? waiting_frame(layout, wait) : NO_FRAME;
        if (call == NO_FRAME)
            continue;
        /* No call is to blame for a wait for a CPU. */
        waited[call] += wait->symbol->kind == KIND_RUNNABLE ? 0 : wait->width;
        for (FrameId at = wait->parent; at != call; at = flame_frame(layout, at)->parent)
            passed[at] += wait->width;
    }
    for (FrameId id = 0; id < layout->frames->len; id++) {
        FlameFrame *frame = flame_frame(layout, id);
        if (flame_share(layout, waited[id]) >= MIN_WAITING_SHARE && waited[id] > frame->width / 2) {
            frame->role = ROLE_WAITING_CALL;
            frame->is_emphasized = true;
        } else if (passed[id] > MIN_WAITING_PART * frame->width &&
                   is_only_a_passage(layout, frame)) {
            frame->role = ROLE_PASSAGE;
            frame->is_emphasized = false;
        }
    }
}

static void drop_emphasis(FlameFrame *frame)
{
    if (!frame->is_emphasized)
        return;
    frame->is_emphasized = false;
    frame->role = ROLE_MAIN;
}

/* Bold shares do not overlap, so that a reader can add them up. The call that waited takes the
 * place of the branch that it fills; any other frame leaves it to the outermost. */
static void keep_emphasis_apart(const FlameLayout *layout)
{
    for (FrameId id = 0; id < layout->frames->len;) {
        FlameFrame *frame = flame_frame(layout, id);
        double waiting = 0;
        for (FrameId in = id + 1; frame->is_emphasized && in < frame->end; in++) {
            const FlameFrame *inner = flame_frame(layout, in);
            waiting += inner->role == ROLE_WAITING_CALL && inner->is_emphasized ? inner->width : 0;
        }
        if (frame->is_emphasized && waiting <= frame->width / 2) {
            for (FrameId in = id + 1; in < frame->end; in++)
                drop_emphasis(flame_frame(layout, in));
            id = frame->end;
        } else {
            drop_emphasis(frame);
            id++;
        }
    }
}

void roles_assign(const FlameLayout *layout)
{
    const bool is_reversed = layout->profile->is_reversed;
    find_branches(layout);
    mark_plumbing(layout);
    for (FrameId id = 0; id < layout->frames->len; id = flame_frame(layout, id)->end) {
        if (flame_frame(layout, id)->symbol && !is_reversed) {
            mark_start_up(layout, flame_frame(layout, id));
            mark_shared(layout, flame_frame(layout, id));
        }
    }
    if (!layout->is_over_time)
        mark_main_branches(layout);
    if (!is_reversed)
        mark_waiting(layout);
    for (FrameId id = 0; id < layout->frames->len; id++) {
        FlameFrame *frame = flame_frame(layout, id);
        const bool is_hot =
            flame_share(layout, frame_own_width(layout, frame)) >= MIN_EMPHASIZED_SHARE &&
            frame->symbol->kind < KIND_COMMAND && frame->role != ROLE_SCHEDULER &&
            frame->self > frame->weight / 2;
        /* With --highlight or in a comparison, bold type marks the matches or the cause, and a hot
         * leaf in bold would pass for one. */
        frame->is_emphasized = (frame->is_emphasized || is_hot) && !layout->matches &&
                               !layout->comparison && !layout->is_over_time;
    }
    keep_emphasis_apart(layout);
}
