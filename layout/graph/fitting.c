/* A graph fits if its ranks do, and if few edges have to wind past other ranks to reach their box.
 * Both can be told without the later stages, so many choices of functions can be tried. */
#include "layout/graph/fitting.h"

#include "layout/graph/boxes.h"
#include "layout/graph/curves.h"
#include "layout/graph/order.h"
#include "layout/graph/positions.h"
#include "layout/graph/ranks.h"

#include <math.h>

/* Edges may pass a rank this often for each function, and SPARE_PASSES times more. */
#define PASSES_FOR_EACH 0.55
#define SPARE_PASSES 4

/* In ems of height. */
#define COST_OF_PASS 2.5
#define COST_OF_FULL_RANKS 10

/* How many functions are tried one by one, after the first that does not fit. */
enum { MAX_LATE_TRIES = 12 };

/* From the easiest to read to the narrowest. A later one is used only if it shows far more. */
static const TextLimits TEXT_LIMITS[] = {
    {.label = 28, .label_part = 0.7, .line = 32},
    {.label = 15, .label_part = 0.42, .line = 21},
    {.label = 13, .label_part = 0.38, .line = 10},
};

/* A tall pile saves edges but makes its whole rank tall, and full ranks save height but leave no
 * room to keep edges straight. So no one way is best. */
typedef struct {
    size_t max_rows;
    double width_part;
    RankAim aim;
} Strategy;

static const Strategy STRATEGIES[] = {
    {10, 0.88, RANKS_LOW}, {10, 0.88, RANKS_CLOSE}, {3, 0.88, RANKS_LOW},
    {10, 1, RANKS_LOW},    {4, 1, RANKS_CLOSE},     {2, 1, RANKS_LOW},
};

typedef struct {
    const ChartRequest *request;
    const Shortlist *shortlist;
    BoxText *texts; /* one for each function of the shortlist */
    bool *is_shown; /* the same */
    Fit best;
} Fitting;

void fit_clear(Fit *fit)
{
    g_clear_pointer(&fit->layout, layout_free);
    g_clear_pointer(&fit->texts, g_free);
    g_clear_pointer(&fit->graph, call_graph_free);
}

/* NULL if the boxes do not fit in the width. One box alone is never refused. */
static GraphLayout *rank_boxes(const ChartRequest *request, const Fit *fit, const EdgeEnds *ends,
                               Strategy strategy)
{
    const double axis_max = request->options.axis_max;
    g_autoptr(GraphLayout) layout = g_new(GraphLayout, 1);
    *layout = (GraphLayout){fit->graph, fit->texts, request->style, request->width,
                            .full_weight =
                                axis_max > 0 ? axis_max : tree_total(fit->graph->profile->tree)};
    boxes_make(layout, ends, strategy.max_rows);
    const double width =
        fit->graph->function_count > 1 ? strategy.width_part * request->width : G_MAXDOUBLE;
    return ranks_assign(layout, width, request->height, strategy.aim) ? g_steal_pointer(&layout)
                                                                      : NULL;
}

/* INFINITY if it does not fit. The limit on passes is waived for the functions that --top or
 * --highlight asked for. */
static double cost_of(const ChartRequest *request, const GraphLayout *layout, Strategy strategy)
{
    const size_t count = layout->graph->function_count;
    const double passes = (double)(layout->segment_count - layout->edge_count);
    const bool is_asked_for =
        request->options.top > 0 || layout->graph->functions[count - 1].is_highlighted;
    if (count > 1 && (layout_height(layout) > request->height ||
                      (passes > PASSES_FOR_EACH * (double)count + SPARE_PASSES && !is_asked_for)))
        return INFINITY;
    return layout_height(layout) +
           layout_ems(layout,
                      COST_OF_PASS * passes + (strategy.width_part < 1 ? 0 : COST_OF_FULL_RANKS));
}

/* Leaves `fit->layout` NULL if there is no way. */
static void rank_best_strategy(const ChartRequest *request, Fit *fit)
{
    g_autofree EdgeEnds *ends = cycles_break(fit->graph);
    double min_cost = INFINITY;
    for (size_t i = 0; i < G_N_ELEMENTS(STRATEGIES); i++) {
        g_autoptr(GraphLayout) layout = rank_boxes(request, fit, ends, STRATEGIES[i]);
        if (layout && cost_of(request, layout, STRATEGIES[i]) < min_cost) {
            min_cost = cost_of(request, layout, STRATEGIES[i]);
            g_clear_pointer(&fit->layout, layout_free);
            fit->layout = g_steal_pointer(&layout);
        }
    }
}

/* If the functions that are marked as shown fit, they become the best. */
static bool try_shown(Fitting *fitting)
{
    Fit fit = {.graph = call_graph_new(fitting->shortlist, fitting->is_shown)};
    fit.texts = g_new(BoxText, fit.graph->function_count);
    for (size_t i = 0, shown = 0; i < fitting->shortlist->functions->len; i++) {
        if (fitting->is_shown[i])
            fit.texts[shown++] = fitting->texts[i];
    }
    rank_best_strategy(fitting->request, &fit);
    if (!fit.layout) {
        fit_clear(&fit);
        return false;
    }
    fit_clear(&fitting->best);
    fitting->best = fit;
    return true;
}

static void show_first(Fitting *fitting, size_t count)
{
    for (size_t i = 0; i < fitting->shortlist->functions->len; i++)
        fitting->is_shown[i] = i < count;
}

static bool try_first(Fitting *fitting, size_t count)
{
    show_first(fitting, count);
    return try_shown(fitting);
}

/* How many of the first functions fit; 0 if that is less than `min_count`. More may fit where fewer
 * do not, so the search comes down in steps before it halves. */
static size_t count_fitting(Fitting *fitting, size_t min_count)
{
    size_t fits = fitting->shortlist->functions->len;
    size_t too_many = fits + 1;
    while (fits >= min_count && !try_first(fitting, fits)) {
        too_many = fits;
        fits = fits > min_count ? MAX(fits * 3 / 4, min_count) : 0;
    }
    if (fits < min_count)
        return 0;
    while (fits + 1 < too_many) {
        const size_t middle = (fits + too_many) / 2;
        if (try_first(fitting, middle))
            fits = middle;
        else
            too_many = middle;
    }
    return fits;
}

/* No function is shown for its self weight after one with more was refused, since a
 * reader takes the darkest boxes for the hottest functions. */
static void add_late(Fitting *fitting, size_t first)
{
    const Shortlist *shortlist = fitting->shortlist;
    double hottest_refused = 0;
    size_t tries = 0;
    show_first(fitting, first);
    for (size_t i = first; i < shortlist->functions->len && tries < MAX_LATE_TRIES; i++) {
        const FunctionWeight weight = shortlist_function(shortlist, i)->weight;
        if (weight.self > weight.total / 4 && weight.self < hottest_refused)
            continue;
        tries++;
        fitting->is_shown[i] = true;
        fitting->is_shown[i] = try_shown(fitting);
        hottest_refused = fmax(hottest_refused, fitting->is_shown[i] ? 0 : weight.self);
    }
}

Fit fit_graph(const ChartRequest *request, const Shortlist *shortlist)
{
    const size_t count = shortlist->functions->len;
    g_autofree bool *is_shown = g_new(bool, count);
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    Fitting fitting = {request, shortlist, .is_shown = is_shown};
    BoxText *best_texts = NULL;
    size_t shown = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(TEXT_LIMITS) && shown < count; i++) {
        fitting.texts = box_texts_new(request, shortlist, TEXT_LIMITS[i]);
        g_ptr_array_add(texts, fitting.texts);
        const size_t worthwhile = shown < shortlist->counts.highlights ? 1 : 1 + shown / 5;
        const size_t fits = count_fitting(&fitting, shown + worthwhile);
        best_texts = fits > 0 ? fitting.texts : best_texts;
        shown = MAX(shown, fits);
    }
    fitting.texts = best_texts;
    add_late(&fitting, shown);
    return fitting.best;
}

void layout_finish(GraphLayout *layout, double height, bool fills)
{
    segments_make(layout);
    order_choose(layout);
    positions_assign(layout);
    ports_assign(layout);
    curves_assign(layout, height, fills);
}
