/* Flame graphs and icicles: decides how much is shown, and calls the stages in turn. */
#include "layout/common/axis.h"
#include "layout/common/wording.h"
#include "layout/flame/callouts.h"
#include "layout/flame/captions.h"
#include "layout/flame/frames.h"
#include "model/error.h"

#include <math.h>

enum { MAX_CALLOUTS = 6 };

/* A frame of this many ems would surely have a label. */
#define LABELLED_WIDTH 6

/* Tried in turn until the rows suffice. The last is only for reaching a highlight. */
static const Compaction COMPACTIONS[] = {
    {.kept = 2},    {.kept = 0.97, .keeps_kinds = true},     {.kept = 0.96},
    {.kept = 0.88}, {.kept = 0.88, .reaches_matches = true},
};

typedef struct {
    bool labels;
    bool matches;
} Hidden;

static Hidden hidden_above(const Stage *stage)
{
    Hidden hidden = {0};
    for (guint i = 0; i < stage->cells->len; i++) {
        const Cell *cell = stage_cell(stage, i);
        if (cell->row < stage->row_count || cell_is_pale(cell))
            continue;
        hidden.labels |=
            cell->weight * stage->scale >= LABELLED_WIDTH * stage->request->style->font_size;
        hidden.matches |= stage->matches && stage->matches->is_essential[cell->first];
    }
    return hidden;
}

static double least_weight(const Stage *stage)
{
    const ChartRequest *request = stage->request;
    const double thinnest = (request->style->theme->is_grey ? 3 : 2) * request->style->hairline;
    return fmax(thinnest / stage->scale, stage->profile->total * request->options.min_share / 100);
}

/* Builds one row more than can be shown, which tells what a cut would hide. */
static void choose_cells(Stage *stage)
{
    const ChartRequest *request = stage->request;
    const Compacting compacting = request->options.compacting;
    CellPlan plan = {stage->profile,
                     stage->matches,
                     request->options.order,
                     least_weight(stage),
                     LABELLED_WIDTH * request->style->font_size / stage->scale,
                     .row_count = stage->row_count + 1};
    size_t level = compacting == COMPACT_ALWAYS ||
                           (compacting == COMPACT_AS_NEEDED && request->style->size.is_compacted)
                       ? 2
                       : 0;
    for (;; level++) {
        plan.compaction = COMPACTIONS[level];
        g_clear_pointer(&stage->cells, g_array_unref);
        stage->cells = cells_build(&plan);
        if (level + 1 == G_N_ELEMENTS(COMPACTIONS) || compacting == COMPACT_NEVER)
            return;
        const Hidden hidden = hidden_above(stage);
        if (!hidden.matches && (!hidden.labels || COMPACTIONS[level + 1].reaches_matches))
            return;
    }
}

/* Towers with nothing to read in them stop a few rows above the last label or highlight. */
static uint32_t rows_worth_showing(const Stage *stage)
{
    uint32_t all = 1;
    uint32_t telling = 1;
    for (guint i = 0; i < stage->cells->len; i++) {
        const Cell *cell = stage_cell(stage, i);
        if (!cell_is_pale(cell) || cell->weight >= least_weight(stage))
            all = MAX(all, cell->row + 1);
        if (stage->texts[i].label || stage_is_match(stage, cell))
            telling = MAX(telling, cell->row + 1);
    }
    /* In a paper, every row costs a line of text. */
    const Size *size = &stage->request->style->size;
    const uint32_t spare = size->is_compacted ? 1 : size->is_captioned ? 2 : 3;
    const bool is_cut = all > telling + spare + 1 && !stage->request->fills;
    return MIN(is_cut ? telling + spare : all, stage->row_count);
}

static double frames_top(const Stage *stage)
{
    for (guint i = 0; i < stage->cells->len; i++) {
        if (stage_is_cut(stage, i))
            return stage->row_count + CUT_MARK_ROWS;
    }
    return stage->row_count;
}

static double axis_span(const ChartRequest *request)
{
    const double weight = tree_total(request->input.profiles[0]->tree);
    const double total = request->input.profiles[0]->total;
    /* What perf's rounding loses or adds should not make an axis end at 99.9%. */
    const double span = weight > 0.98 * total ? fmax(weight, total) : weight;
    return request->options.axis_max > 0 ? request->options.axis_max : span;
}

static void draw_scale(const Stage *stage, Drawing *drawing, double top)
{
    const ChartRequest *request = stage->request;
    const Box box = {0, top, request->width, 0};
    const double share = profile_share(stage->profile, axis_span(request));
    if (request->options.axis_max > 0)
        draw_axis(drawing, request->style, box, request->options.axis_max, stage->profile->unit,
                  stage->hangs);
    else
        draw_axis(drawing, request->style, box, fabs(share - 100) < 1 ? 100 : share, UNIT_PERCENT,
                  stage->hangs);
}

/* Explains the count in a label only where there is one to be seen. */
static void note_runs(const Stage *stage, Plot *plot)
{
    const char *note = NULL;
    for (guint i = 0; i < stage->cells->len; i++) {
        const Cell *cell = stage_cell(stage, i);
        const char *label = stage->texts[i].label;
        if (cell->row >= stage->row_count || cell_is_pale(cell) || cell->count == 1)
            continue;
        if (label && !strstr(label, " › "))
            note = "3›\u00A0skips three frames.";
        else if (!note)
            note = "Runs of callers share a row.";
    }
    if (note)
        plot_note(plot, "%s", note);
}

static void add_notes(const Stage *stage, size_t callout_count, Plot *plot)
{
    const Profile *profile = stage->profile;
    const ChartRequest *request = stage->request;
    const double shown = profile_share(profile, tree_total(profile->tree));
    if (shown < 98 && !wording_has_selection(profile))
        plot_note(plot, "These stacks are %s of the total.", number_percent(shown).text);
    if (request->options.min_share > 0.001)
        plot_note(plot, "Frames under %s%% are summed in pale blocks.",
                  number_grouped(request->options.min_share).text);
    if (stage->matches && stage->matches->functions->len > callout_count) {
        plot_note(plot, "%s functions are highlighted; stacks through them are %s.",
                  number_grouped(stage->matches->functions->len).text,
                  number_percent(profile_share(profile, stage->matches->total)).text);
    }
    if (hidden_above(stage).matches)
        plot_note(plot, "Some highlighted frames lie past the last row.");
    note_runs(stage, plot);
}

static void draw_stage(Stage *stage, size_t callout_count, Plot *plot)
{
    const ChartRequest *request = stage->request;
    const Style *style = request->style;
    g_autoptr(GArray) callouts = callouts_place(stage, callout_count);
    const double top = fmax(frames_top(stage), callouts_top(callouts));
    const double room = request->height - axis_height(style);
    const double pixel = style_snap(style, 0);
    if (request->fills)
        stage->row_height = CLAMP(floor(room / top / pixel) * pixel, style->row,
                                  style_snap(style, 1.6 * style->row));
    const double height =
        fmin(request->fills ? room : ceil(top * stage->row_height / pixel - 0.01) * pixel, room);
    stage->base = stage->hangs ? axis_height(style) : height;

    Drawing *drawing = plot_add_part(plot);
    drawing->height = height + axis_height(style);
    add_notes(stage, callout_count, plot);
    frames_draw(stage, drawing, plot);
    callouts_draw(stage, callouts, drawing);
    draw_scale(stage, drawing, stage->hangs ? 0 : height);
}

static bool hides_matches_under(Stage *stage, double rows, size_t callout_count)
{
    stage->row_count = (uint32_t)fmax(rows - (double)callout_count * CALLOUT_ROWS, 1);
    choose_cells(stage);
    return hidden_above(stage).matches;
}

/* Shares the rows between frames and callouts, and returns the number of callouts. All but one give
 * way if that keeps a highlighted frame from being cut. */
static size_t share_rows(Stage *stage, double rows)
{
    const size_t wanted =
        stage->matches ? MIN(stage->matches->functions->len, (size_t)fmin(rows / 3.5, MAX_CALLOUTS))
                       : 0;
    for (size_t count = wanted; count > 0; count--) {
        if (!hides_matches_under(stage, rows, count))
            return count;
    }
    hides_matches_under(stage, rows, MIN(wanted, 2));
    return MIN(wanted, 2);
}

static void draw_rows(const ChartRequest *request, bool hangs, Plot *plot)
{
    const Style *style = request->style;
    g_autoptr(GStringChunk) strings = g_string_chunk_new(4096);
    Stage stage = {request,
                   request->input.profiles[0],
                   .hangs = hangs,
                   .scale = request->width / axis_span(request),
                   .strings = strings,
                   .row_height = style->row};
    g_autoptr(Matches) matches =
        matches_find(stage.profile, request->options.highlight, least_weight(&stage));
    stage.matches = matches;

    const double rows = (request->height - axis_height(style)) / style->row - CUT_MARK_ROWS;
    const size_t callout_count = share_rows(&stage, rows);
    captions_choose(&stage);
    stage.row_count = rows_worth_showing(&stage);
    draw_stage(&stage, callout_count, plot);
    g_array_unref(stage.cells);
    g_free(stage.texts);
}

static bool check_flame(const ChartInput *input, const ChartOptions *options, GError **error)
{
    if (!chart_check_stacks(input, options, error))
        return false;
    if (input->comparison && options->color_by != COLOR_BY_DEFAULT)
        return fail(error, ERROR_USAGE,
                    "in a comparison colour shows the change; leave out --color-by");
    for (size_t i = 0; i < input->count && options->axis_max > 0; i++) {
        const Profile *profile = input->profiles[i];
        if (tree_total(profile->tree) > options->axis_max * (1 + 1e-9)) {
            return fail(error, ERROR_INPUT,
                        "%s: has %s %s, which would not fit; raise --axis-max to that",
                        profile->name, number_plain(tree_total(profile->tree)).text, profile->unit);
        }
    }
    return true;
}

static void draw_flame(const ChartRequest *request, Plot *plot)
{
    draw_rows(request, false, plot);
}

static void draw_icicle(const ChartRequest *request, Plot *plot)
{
    draw_rows(request, true, plot);
}

#define FLAME_OPTIONS (SUPPORTS_COLOR_BY | SUPPORTS_SORT | SUPPORTS_COMPACT | SUPPORTS_AXIS_MAX)

const Chart flame_chart = {
    .name = "flame",
    .summary = "flame graph, with the root at the bottom",
    .supported_options = FLAME_OPTIONS,
    .check = check_flame,
    .draw = draw_flame,
};

const Chart icicle_chart = {
    .name = "icicle",
    .summary = "the same with the root at the top",
    .supported_options = FLAME_OPTIONS,
    .check = check_flame,
    .draw = draw_icicle,
};
