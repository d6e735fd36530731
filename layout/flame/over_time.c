#include "layout/flame/over_time.h"

#include "layout/common/heading.h"
#include "layout/common/scale.h"
#include "layout/flame/frames.h"
#include "layout/flame/heights.h"
#include "layout/flame/paint.h"
#include "model/compare.h"
#include "model/error.h"

#include <math.h>

/* A thread with less than this part of the busiest one's weight gets no panel. */
#define MIN_BUSY_PART 0.03
/* A pause of more than this many sampling periods is a time when the thread did not run. */
#define MAX_PERIODS 2.5

/* The most of a frame's weight that the interruptions which it spans may have. */
#define MAX_SPANNED_PART 0.1

enum { MIN_PANEL_ROWS = 6, MAX_SPANNED_SAMPLES = 16 };

typedef struct {
    const Sample *samples; /* in the order of time */
    size_t count;
    double weight;
} Thread;

/* Goes through a thread's samples, with the frames of the last one still open. */
typedef struct {
    FlameLayout *layout;
    const Scale *scale;
    GArray *open; /* OpenFrame, from the root */
    GArray *path; /* NodeId: the frames of a sample that are not open, the innermost first */
    FrameId last_root;
    const Sample *end;
} Sweep;

/* A sample adds only to its innermost frame, which hands its weight and its end to its caller when
 * it closes. So a step costs what it opens and closes, however deep the stack under that is. */
typedef struct {
    FrameId id;
    FrameId last_callee;
    double spanned; /* the weight of other calls that came in between, too briefly to see */
} OpenFrame;

bool over_time_check(const ChartInput *input, const ChartOptions *options, GError **error)
{
    if (options->axis_max > 0)
        return fail(error, ERROR_USAGE,
                    "with --sort time the axis is in seconds; use --time in place of --axis-max");
    if (options->min_share > 0)
        return fail(error, ERROR_USAGE,
                    "with --sort time every call keeps its place; leave out --min-share");
    for (size_t i = 0; i < input->count; i++) {
        const Profile *profile = input->profiles[i];
        if (!profile_has_times(profile) || profile->times->samples->len == 0) {
            return fail(
                error, ERROR_INPUT,
                "%s: does not say when its stacks ran; draw it with `flame` and no --sort time",
                profile->input->name);
        }
        if (profile->times->has_snapshots) {
            return fail(error, ERROR_INPUT,
                        "%s: has snapshots, not calls along time; draw it with `timeline`",
                        profile->input->name);
        }
    }
    return true;
}

static int compare_samples(gconstpointer left, gconstpointer right)
{
    const Sample *a = left;
    const Sample *b = right;
    return a->thread != b->thread ? COMPARE(a->thread, b->thread) : COMPARE(a->seconds, b->seconds);
}

static int compare_threads(gconstpointer left, gconstpointer right)
{
    const Thread *a = left;
    const Thread *b = right;
    return a->weight != b->weight ? COMPARE(b->weight, a->weight) : COMPARE(a->samples, b->samples);
}

/* Sorts `samples`, into which the result points. The busiest comes first. */
static GArray *split_by_thread(GArray *samples)
{
    GArray *threads = g_array_new(false, false, sizeof(Thread));
    g_array_sort(samples, compare_samples);
    for (guint i = 0; i < samples->len; i++) {
        const Sample *sample = &g_array_index(samples, Sample, i);
        if (i == 0 || sample->thread != sample[-1].thread)
            g_array_append_vals(threads, &(Thread){sample, 0, 0}, 1);
        Thread *thread = &g_array_index(threads, Thread, threads->len - 1);
        thread->count++;
        thread->weight += sample->weight;
    }
    g_array_sort(threads, compare_threads);
    return threads;
}

/* The median time from one sample to the next. */
static double sampling_period(const Thread *thread)
{
    g_autoptr(GArray) pauses = g_array_new(false, false, sizeof(double));
    for (size_t i = 1; i < thread->count; i++)
        g_array_append_vals(
            pauses, &(double){thread->samples[i].seconds - thread->samples[i - 1].seconds}, 1);
    g_array_sort(pauses, compare_doubles);
    return pauses->len > 0 ? g_array_index(pauses, double, (pauses->len - 1) / 2) : 0;
}

static double frame_right(const FlameFrame *frame)
{
    return frame->x + frame->width;
}

static void extend_frame(FlameFrame *frame, double right, double weight)
{
    frame->width = fmax(frame->width, right - frame->x);
    frame->weight += weight;
}

static FrameId *last_sibling(Sweep *sweep)
{
    GArray *open = sweep->open;
    return open->len > 0 ? &g_array_index(open, OpenFrame, open->len - 1).last_callee
                         : &sweep->last_root;
}

/* A pale block of no width, so that the weights in the picture still add up. */
static void add_spanned(FlameLayout *layout, const OpenFrame *open)
{
    const FlameFrame *frame = flame_frame(layout, open->id);
    const FlameFrame pale = {.node = NO_NODE,
                             .thin_count = 1,
                             .depth = frame->depth,
                             .parent = frame->parent,
                             .weight = open->spanned,
                             .x = frame_right(frame)};
    g_array_append_val(layout->frames, pale);
}

/* A frame too thin to see loses its callees and becomes a pale block, or joins the one before. */
static void close_frame(Sweep *sweep)
{
    FlameLayout *layout = sweep->layout;
    const double min_width = frames_min_width(layout->style);
    const OpenFrame open = g_array_index(sweep->open, OpenFrame, sweep->open->len - 1);
    const FrameId id = open.id;
    g_array_set_size(sweep->open, sweep->open->len - 1);
    FlameFrame *frame = flame_frame(layout, id);
    if (frame->parent != NO_FRAME)
        extend_frame(flame_frame(layout, frame->parent), frame_right(frame), frame->weight);
    FrameId *last = last_sibling(sweep);
    FlameFrame *before = *last == NO_FRAME ? NULL : flame_frame(layout, *last);
    if (frame->width < min_width && before && !before->symbol &&
        frame->x - frame_right(before) < min_width) {
        before->width = frame_right(frame) - before->x;
        before->weight += frame->weight + open.spanned;
        before->thin_count++;
        g_array_set_size(layout->frames, id);
        return;
    }
    if (frame->width < min_width) {
        frame->symbol = NULL;
        frame->is_match = false;
        frame->thin_count = 1;
        g_array_set_size(layout->frames, id + 1);
    }
    *last = id;
    if (open.spanned > 0)
        add_spanned(layout, &open);
}

static void open_frame(Sweep *sweep, NodeId node, double x)
{
    FlameLayout *layout = sweep->layout;
    GArray *open = sweep->open;
    const FrameId before = *last_sibling(sweep);
    const FlameFrame frame = {
        .symbol = profile_frame(layout->profile, node),
        .node = node,
        .depth = open->len,
        .parent = open->len > 0 ? g_array_index(open, OpenFrame, open->len - 1).id : NO_FRAME,
        .x = before == NO_FRAME ? x : fmax(x, frame_right(flame_frame(layout, before))),
        .is_match = layout->matches &&
                    layout->matches->is_match[profile_node(layout->profile, node)->symbol],
    };
    g_array_append_vals(open, &(OpenFrame){layout->frames->len, NO_FRAME, 0}, 1);
    g_array_append_val(layout->frames, frame);
}

static FlameFrame *open_frame_at(const Sweep *sweep, guint depth)
{
    return flame_frame(sweep->layout, g_array_index(sweep->open, OpenFrame, depth).id);
}

/* Whether `seconds` follows the end at `right` with no pause that could be seen. */
static bool follows_closely(const Sweep *sweep, double right, double seconds)
{
    return scale_position(sweep->scale, seconds) - right < frames_min_width(sweep->layout->style);
}

static bool passes_through(const CallTree *tree, NodeId stack, NodeId node)
{
    while (stack > node)
        stack = tree->nodes[stack].parent;
    return stack == node;
}

/* An open frame with what its open callees have yet to hand to it. */
typedef struct {
    double right;
    double weight;
} Extent;

/* An interrupt or a stray stack should not split a long call in two. */
static bool resumes_at_once(const Sweep *sweep, guint depth, Extent extent, const Sample *sample)
{
    const OpenFrame *open = &g_array_index(sweep->open, OpenFrame, depth);
    const NodeId node = flame_frame(sweep->layout, open->id)->node;
    double spanned = open->spanned;
    for (int i = 0; i < MAX_SPANNED_SAMPLES && sample < sweep->end; i++, sample++) {
        if (spanned > MAX_SPANNED_PART * extent.weight ||
            !follows_closely(sweep, extent.right, sample->seconds))
            return false;
        if (passes_through(sweep->layout->profile->tree, sample->stack, node))
            return true;
        spanned += sample->weight;
    }
    return false;
}

/* The number of open frames that go on in `sample`. Puts its other frames in `sweep->path`, and
 * sets `ending` to the extent of the outermost frame that does not go on. */
static guint count_continued(Sweep *sweep, const Sample *sample, Extent *ending)
{
    const Node *nodes = sweep->layout->profile->tree->nodes;
    NodeId node = sample->stack;
    guint count = sweep->open->len;
    g_array_set_size(sweep->path, 0);
    *ending = (Extent){-INFINITY, 0};
    for (; count > 0; count--) {
        const FlameFrame *frame = open_frame_at(sweep, count - 1);
        for (; node > frame->node; node = nodes[node].parent)
            g_array_append_val(sweep->path, node);
        const Extent extent = {fmax(ending->right, frame_right(frame)),
                               ending->weight + frame->weight};
        if (node == frame->node && follows_closely(sweep, extent.right, sample->seconds))
            return count;
        *ending = extent;
    }
    for (; node != ROOT; node = nodes[node].parent)
        g_array_append_val(sweep->path, node);
    return 0;
}

static void add_sample(Sweep *sweep, const Sample *sample, double end)
{
    const GArray *path = sweep->path;
    Extent ending;
    guint depth = count_continued(sweep, sample, &ending);
    const bool is_spanned =
        depth < sweep->open->len && resumes_at_once(sweep, depth, ending, sample);
    if (is_spanned && path->len > 0)
        g_array_index(sweep->open, OpenFrame, depth).spanned += sample->weight;
    while (!is_spanned && sweep->open->len > depth)
        close_frame(sweep);
    const double left = scale_position(sweep->scale, sample->seconds);
    for (guint i = is_spanned ? 0 : path->len; i-- > 0; depth++)
        open_frame(sweep, g_array_index(path, NodeId, i),
                   depth > 0 ? fmax(left, open_frame_at(sweep, depth - 1)->x) : left);
    if (depth == 0)
        return;
    FlameFrame *frame = open_frame_at(sweep, depth - 1);
    extend_frame(frame, scale_position(sweep->scale, end), sample->weight);
    frame->self += frame->node == sample->stack ? sample->weight : 0;
}

static void frames_from_thread(FlameLayout *layout, const Scale *scale, const Thread *thread)
{
    g_autoptr(GArray) open = g_array_new(false, false, sizeof(OpenFrame));
    g_autoptr(GArray) path = g_array_new(false, false, sizeof(NodeId));
    Sweep sweep = {layout, scale, open, path, NO_FRAME, thread->samples + thread->count};
    const double period = sampling_period(thread);
    g_array_set_size(layout->frames, 0);
    for (size_t i = 0; i < thread->count; i++) {
        const Sample *sample = &thread->samples[i];
        const double pause = i + 1 < thread->count ? sample[1].seconds - sample->seconds : period;
        const double inferred = pause <= MAX_PERIODS * period ? pause : period;
        add_sample(&sweep, sample,
                   sample->seconds + (sample->duration > 0 ? sample->duration : inferred));
    }
    while (open->len > 0)
        close_frame(&sweep);
    frames_link(layout);
}

static Scale time_scale(const ChartRequest *request)
{
    const ChartInput *input = request->panels ? request->panels : &request->input;
    Scale scale = {INFINITY, -INFINITY, input->profiles[0]->times->clock_unit,
                   .length = request->width};
    for (size_t i = 0; i < input->count; i++) {
        scale.low = fmin(scale.low, input->profiles[i]->times->start);
        scale.high = fmax(scale.high, input->profiles[i]->times->end);
    }
    scale.high = fmax(scale.high, scale.low + 1e-9);
    return scale;
}

static void draw_thread_name(const FlameLayout *layout, const Thread *thread, Drawing *drawing)
{
    const Profile *profile = layout->profile;
    const SymbolId id = thread->samples[0].thread;
    draw_panel_title(drawing, layout->request, drawing->height + layout->style->row / 2,
                     id == NO_SYMBOL ? "unnamed threads" : profile_symbol(profile, id)->name,
                     number_percent(profile_share(profile, thread->weight)).text);
    drawing->height += layout->style->row;
}

static guint count_panels(const FlameLayout *layout, const GArray *threads, double room, Plot *plot)
{
    const Thread *all = (const Thread *)(void *)threads->data;
    guint count = 1;
    while (count < threads->len && all[count].weight >= MIN_BUSY_PART * all[0].weight &&
           (count + 1) * MIN_PANEL_ROWS * layout->style->row <= room)
        count++;
    double rest = 0;
    for (guint i = count; i < threads->len; i++)
        rest += all[i].weight;
    if (count < threads->len) {
        plot_note(plot, "Not shown: %s more %s with %s.", number_grouped(threads->len - count).text,
                  count + 1 == threads->len ? "thread" : "threads",
                  number_percent(profile_share(layout->profile, rest)).text);
    }
    return count;
}

static void note_short_calls(const FlameLayout *layout, Plot *plot)
{
    bool has_name = false;
    for (FrameId id = 0; id < layout->frames->len; id++) {
        const FlameFrame *frame = flame_frame(layout, id);
        has_name |= frame->place != LABEL_NONE;
        if (!frame->symbol && frame->width >= flame_ems(layout, 1))
            plot_explain(plot, "Pale blocks are calls too short to draw; --time zooms in.");
    }
    if (!has_name)
        plot_explain(plot, "Stripes are calls too short to name; --time zooms in.");
}

void over_time_draw(FlameLayout *layout, Plot *plot)
{
    const Style *style = layout->style;
    const Times *times = layout->profile->times;
    const Scale scale = time_scale(layout->request);
    const double axis = scale_axis_height(style);
    const double bottom = layout->request->height - (layout->is_icicle ? 0 : axis);
    g_autoptr(GArray) samples = g_array_copy(times->samples);
    g_autoptr(GArray) threads = split_by_thread(samples);
    const guint count = count_panels(layout, threads, layout->request->height - axis, plot);

    Drawing *drawing = plot_add_part(plot);
    drawing->height = layout->is_icicle ? axis : 0;
    chart_begin_tooltips(drawing, layout->is_icicle ? "icicle" : "flame", layout->profile);
    for (guint i = 0; i < count; i++) {
        const Thread *thread = &g_array_index(threads, Thread, i);
        drawing->height += i > 0 ? style_snap(style, 0.5 * style->font_size) : 0;
        const double panel_bottom = drawing->height + (bottom - drawing->height) / (count - i);
        if (threads->len > 1)
            draw_thread_name(layout, thread, drawing);
        frames_from_thread(layout, &scale, thread);
        const double height =
            heights_assign(layout, panel_bottom - drawing->height, layout->request->fills);
        layout->root_y = drawing->height + (layout->is_icicle ? 0 : height);
        drawing->height += height;
        paint_frames(layout, drawing, plot);
        note_short_calls(layout, plot);
    }
    scale_draw_axis(&scale, drawing, style, layout->is_icicle ? axis : drawing->height,
                    layout->is_icicle ? AXIS_BEFORE : AXIS_AFTER);
    drawing->height += layout->is_icicle ? 0 : axis;
    if (times->is_thinned)
        plot_note(plot, "Samples were thinned, so short stretches are estimates; --time zooms in.");
}
