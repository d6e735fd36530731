#include "layout/flame/heights.h"

#include "layout/flame/frame_text.h"
#include "layout/flame/frames.h"
#include "layout/flame/ranking.h"
#include "layout/flame/towers.h"

#include <math.h>

/* The most of the height that one upright name may take. */
#define MAX_UPRIGHT_PART 0.5
/* Equal rows stay if this much of their area has a label. */
#define MIN_LABELLED_PART 0.7
/* An upright name waits for the level names that have this much of its score. */
#define UPRIGHT_DISCOUNT 0.7
#define MAX_ROW_GROWTH 1.5

/* With fewer rows than these, no share gets a line of its own. */
enum { MIN_ROWS_FOR_FIGURE_LINES = 10 };

typedef struct {
    FlameLayout *layout;
    double max_height;
    const GArray *candidates;
    const FrameId *branches;
    bool *branch_has_name; /* by FrameId */
    Towers *towers;
    GArray *side_labels; /* SideLabel, the most deserving first */
} Planner;

typedef struct {
    FrameId id;
    FlameFrame otherwise; /* what it becomes if there is no free space beside it */
} SideLabel;

static const Candidate *candidate_at(const Planner *planner, guint index)
{
    return &g_array_index(planner->candidates, Candidate, index);
}

static void clear_text(FlameFrame *frame)
{
    frame->place = LABEL_NONE;
    frame->label = (Label){0};
    frame->figure_has_line = false;
    frame->text_height = 0;
}

static double stack_frames(const FlameLayout *layout)
{
    for (FrameId id = 0; id < layout->frames->len; id++) {
        FlameFrame *frame = flame_frame(layout, id);
        frame->level =
            frame->parent == NO_FRAME ? 0 : frame_top(flame_frame(layout, frame->parent));
    }
    return frames_skyline(layout, -INFINITY, INFINITY);
}

static double set_equal_rows(const FlameLayout *layout, bool cuts_names)
{
    for (FrameId id = 0; id < layout->frames->len; id++) {
        FlameFrame *frame = flame_frame(layout, id);
        clear_text(frame);
        if (frame->width > flame_ems(layout, 1) && !text_set_level(layout, frame, 1, false) &&
            cuts_names)
            text_set_cut(layout, frame, 1);
        frame->height = layout->style->row;
    }
    return stack_frames(layout);
}

static bool is_met(const Planner *planner, const Candidate *candidate)
{
    return candidate->branch == NO_FRAME
               ? flame_frame(planner->layout, candidate->frame)->place != LABEL_NONE
               : planner->branch_has_name[candidate->branch];
}

static void note_name(Planner *planner, FrameId id)
{
    const Symbol *symbol = flame_frame(planner->layout, id)->symbol;
    /* A thread's name does not say what the thread does. */
    planner->branch_has_name[planner->branches[id]] |= symbol && kind_is_function(symbol->kind);
}

static bool equal_rows_suffice(Planner *planner)
{
    const FlameLayout *layout = planner->layout;
    for (FrameId id = 0; id < layout->frames->len; id++) {
        if ((flame_frame(layout, id)->depth + 1) * layout->style->row > planner->max_height)
            return false;
    }
    const double height = set_equal_rows(layout, false);
    double labelled_height = 0;
    double area = 0;
    double labelled = 0;
    for (FrameId id = 0; id < layout->frames->len; id++) {
        const FlameFrame *frame = flame_frame(layout, id);
        area += frame->width;
        if (frame->place != LABEL_NONE) {
            labelled += frame->width;
            labelled_height = fmax(labelled_height, frame_top(frame));
            note_name(planner, id);
        }
    }
    for (guint i = 0; i < planner->candidates->len; i++) {
        const Candidate *candidate = candidate_at(planner, i);
        if (candidate->is_needed && !is_met(planner, candidate) &&
            flame_frame(layout, candidate->frame)->place == LABEL_NONE)
            return false;
    }
    return labelled >= MIN_LABELLED_PART * area &&
           height <= max_useful_height(layout->style, labelled_height);
}

static void accept_text(Planner *planner, FrameId id, const FlameFrame *labelled)
{
    *flame_frame(planner->layout, id) = *labelled;
    towers_settle(planner->towers, id, labelled->text_height);
    note_name(planner, id);
}

static bool can_take_label(const Planner *planner, const Candidate *candidate)
{
    return flame_frame(planner->layout, candidate->frame)->place == LABEL_NONE &&
           !is_met(planner, candidate) &&
           towers_spare_height(planner->towers, candidate->frame) >= planner->layout->style->row;
}

static void try_level(Planner *planner, const Candidate *candidate)
{
    if (!can_take_label(planner, candidate))
        return;
    const Style *style = planner->layout->style;
    const double spare_lines =
        (towers_spare_height(planner->towers, candidate->frame) - style->row) / style->label_line;
    const bool is_low = planner->max_height < MIN_ROWS_FOR_FIGURE_LINES * style->row;
    FlameFrame frame = *flame_frame(planner->layout, candidate->frame);
    if (text_set_level(planner->layout, &frame,
                       (unsigned)fmin(candidate->max_lines, 1 + spare_lines),
                       candidate->is_hot && candidate->is_needed && !is_low))
        accept_text(planner, candidate->frame, &frame);
}

static bool repeats_a_caller(const FlameLayout *layout, const FlameFrame *frame)
{
    for (FrameId id = frame->parent; id != NO_FRAME; id = flame_frame(layout, id)->parent) {
        const FlameFrame *caller = flame_frame(layout, id);
        if (caller->symbol == frame->symbol && caller->place != LABEL_NONE)
            return true;
    }
    return false;
}

/* For a name that does not fit across its frame. Whether there is space beside the frame is known
 * only when all heights are, so it first gets the height for what it would otherwise be. */
static void try_other_places(Planner *planner, const Candidate *candidate)
{
    if (!(candidate->is_needed || candidate->may_stand_beside) ||
        !can_take_label(planner, candidate))
        return;
    const FlameLayout *layout = planner->layout;
    if (!candidate->is_hot && repeats_a_caller(layout, flame_frame(layout, candidate->frame)))
        return;
    const double spare = towers_spare_height(planner->towers, candidate->frame);
    const double lines = fmin(1 + (spare - layout->style->row) / layout->style->label_line, 3);
    SideLabel side = {candidate->frame, *flame_frame(layout, candidate->frame)};
    FlameFrame beside = side.otherwise;
    const bool fits_beside = candidate->may_stand_beside && text_set_beside(layout, &beside);
    const bool has_fallback =
        candidate->is_needed &&
        (text_set_upright(layout, &side.otherwise,
                          fmin(spare, MAX_UPRIGHT_PART * planner->max_height)) ||
         (!fits_beside && text_set_cut(layout, &side.otherwise, (unsigned)lines)));
    if (!has_fallback && !fits_beside)
        return;
    accept_text(planner, side.id, has_fallback ? &side.otherwise : &beside);
    /* A name that may yet be dropped must not keep a shorter one from standing upright. */
    if (!has_fallback && candidate->is_needed && beside.width > layout->style->row)
        planner->branch_has_name[planner->branches[side.id]] = false;
    if (fits_beside) {
        *flame_frame(layout, side.id) = beside;
        g_array_append_val(planner->side_labels, side);
    }
}

static void choose_labels(Planner *planner)
{
    guint waiting = 0;
    for (guint i = 0; i < planner->candidates->len; i++) {
        const Candidate *next = candidate_at(planner, i);
        while (UPRIGHT_DISCOUNT * candidate_at(planner, waiting)->score > next->score)
            try_other_places(planner, candidate_at(planner, waiting++));
        try_level(planner, next);
    }
    while (waiting < planner->candidates->len)
        try_other_places(planner, candidate_at(planner, waiting++));
}

static bool side_is_free(const Planner *planner, guint index)
{
    const FlameLayout *layout = planner->layout;
    const FlameFrame *frame =
        flame_frame(layout, g_array_index(planner->side_labels, SideLabel, index).id);
    const double x = side_label_x(layout, frame);
    const double clearance = flame_ems(layout, SIDE_GAP);
    const double left = x - clearance + 0.01;
    const double right = x + frame->label.width + clearance - 0.01;
    if (x < 0 || x + frame->label.width > layout->request->width ||
        frames_skyline(layout, x - clearance / 3, x + frame->label.width + clearance / 3) >
            frame->level + layout->style->hairline ||
        frames_skyline(layout, left, right) > frame->level + frame->height / 3)
        return false;
    for (guint i = 0; i < index; i++) {
        const FlameFrame *other =
            flame_frame(layout, g_array_index(planner->side_labels, SideLabel, i).id);
        const double other_x = side_label_x(layout, other);
        if (fabs(other->level - frame->level) < frame->height - 0.01 &&
            other_x - clearance < right && other_x + other->label.width + clearance > left)
            return false;
    }
    return true;
}

/* Takes back one label that has no space on either side. False if all have. */
static bool withdraw_side_label(Planner *planner)
{
    for (guint i = 0; i < planner->side_labels->len; i++) {
        const SideLabel *side = &g_array_index(planner->side_labels, SideLabel, i);
        FlameFrame *frame = flame_frame(planner->layout, side->id);
        frame->place = LABEL_AT_RIGHT;
        if (side_is_free(planner, i))
            continue;
        frame->place = LABEL_AT_LEFT;
        if (side_is_free(planner, i))
            continue;
        *frame = side->otherwise;
        g_array_remove_index(planner->side_labels, i);
        return true;
    }
    return false;
}

static double set_compact_rows(Planner *planner)
{
    const FlameLayout *layout = planner->layout;
    for (FrameId id = 0; id < layout->frames->len; id++) {
        clear_text(flame_frame(layout, id));
        planner->branch_has_name[id] = false;
    }
    g_autoptr(Towers) towers = planner->towers = towers_new(layout, planner->max_height);
    choose_labels(planner);
    double height = towers_stack(towers);
    while (withdraw_side_label(planner))
        height = towers_stack(towers);
    return height;
}

static double plan_heights(FlameLayout *layout, double max_height)
{
    const guint count = layout->frames->len + 1;
    g_autofree FrameId *branches = g_new(FrameId, count);
    g_autoptr(GArray) candidates = rank_frames(layout, branches);
    g_autofree bool *branch_has_name = g_new0(bool, count);

    g_autoptr(GArray) side_labels = g_array_new(false, false, sizeof(SideLabel));
    Planner planner = {layout,          max_height, candidates, branches,
                       branch_has_name, NULL,       side_labels};
    const bool may_be_equal = layout->request->options.compacting == COMPACT_AS_NEEDED;
    return may_be_equal && equal_rows_suffice(&planner) ? stack_frames(layout)
                                                        : set_compact_rows(&planner);
}

static double grow_rows(const FlameLayout *layout, double factor)
{
    const double pixel = style_pixel(layout->style);
    for (FrameId id = 0; id < layout->frames->len; id++) {
        FlameFrame *frame = flame_frame(layout, id);
        frame->height = fmax(floor(frame->height * factor / pixel) * pixel, frame->height);
    }
    return stack_frames(layout);
}

double heights_assign(FlameLayout *layout, double max_height, bool fills)
{
    const bool is_equal = layout->request->options.compacting == COMPACT_NEVER;
    if (is_equal)
        frames_cut(layout,
                   (uint32_t)fmax((max_height - cut_mark_height(layout)) / layout->style->row, 1));
    const double height =
        is_equal ? set_equal_rows(layout, true) : plan_heights(layout, max_height);
    text_add_figures(layout);
    return fills && height > 0 ? grow_rows(layout, fmin(max_height / height, MAX_ROW_GROWTH))
                               : height;
}
