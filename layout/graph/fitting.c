#include "layout/graph/fitting.h"

#include "layout/graph/boxes.h"
#include "layout/graph/cycles.h"
#include "layout/graph/ranks.h"

#include <math.h>

/* In ems. Labels are long only if that costs no function its place. */
#define LONG_LABEL 28
#define SHORT_LABEL 15

/* How many functions are tried one by one, after the first that does not fit. */
enum { MOST_LATE_TRIES = 16 };

/* A long run of rows saves arrows but makes its whole rank tall, so there is no one best limit. */
static const size_t ROW_LIMITS[] = {10, 4, 2};

/* Ranks that leave some of the width free let arrows run straighter. */
static const double WIDTH_PARTS[] = {0.85, 1};

typedef struct {
    const ChartRequest *request;
    const Shortlist *shortlist;
    const BoxText *texts; /* one for each function of the shortlist */
    bool *is_shown;       /* the same */
    Fit best;
} Fitting;

void fit_clear(Fit *fit)
{
    g_clear_pointer(&fit->diagram, diagram_free);
    g_clear_pointer(&fit->texts, g_free);
    g_clear_pointer(&fit->graph, call_graph_free);
}

/* NULL if the boxes do not fit in the width. */
static Diagram *rank_boxes(const ChartRequest *request, const Fit *fit, size_t most_rows,
                           double width_part)
{
    const double axis_max = request->options.axis_max;
    g_autoptr(Diagram) diagram = g_new(Diagram, 1);
    *diagram =
        (Diagram){fit->graph, fit->texts, request->style, request->width,
                  .full_weight = axis_max > 0 ? axis_max : tree_total(fit->graph->profile->tree)};
    boxes_make(diagram, most_rows);
    cycles_break(diagram);
    boxes_make_room(diagram);
    const double width =
        fit->graph->function_count > 1 ? width_part * request->width : (double)INFINITY;
    return ranks_assign(diagram, width) ? g_steal_pointer(&diagram) : NULL;
}

/* The lowest way to rank the boxes, or NULL if none fits. */
static Diagram *rank_within(const ChartRequest *request, const Fit *fit)
{
    Diagram *best = NULL;
    for (size_t part = 0; part < G_N_ELEMENTS(WIDTH_PARTS) && !best; part++) {
        for (size_t limit = 0; limit < G_N_ELEMENTS(ROW_LIMITS); limit++) {
            g_autoptr(Diagram) diagram =
                rank_boxes(request, fit, ROW_LIMITS[limit], WIDTH_PARTS[part]);
            if (diagram &&
                diagram_height(diagram) <= (best ? diagram_height(best) - 1 : request->height)) {
                g_clear_pointer(&best, diagram_free);
                best = g_steal_pointer(&diagram);
            }
        }
    }
    return best;
}

/* If the functions that are marked as shown fit, they become the best. */
static bool try_shown(Fitting *fitting)
{
    g_auto(Fit) fit = {.graph = call_graph_new(fitting->shortlist, fitting->is_shown)};
    fit.texts = g_new(BoxText, fit.graph->function_count);
    for (size_t i = 0, shown = 0; i < fitting->shortlist->functions->len; i++) {
        if (fitting->is_shown[i])
            fit.texts[shown++] = fitting->texts[i];
    }
    fit.diagram = rank_within(fitting->request, &fit);
    if (!fit.diagram)
        return false;
    fit_clear(&fitting->best);
    fitting->best = fit;
    fit = (Fit){0};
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

/* A function may be passed over for one that fits, but never for one that is less hot: a reader
 * takes the darkest boxes for the hottest functions. */
static void add_late(Fitting *fitting, size_t first)
{
    const Shortlist *shortlist = fitting->shortlist;
    double hottest_refused = 0;
    size_t tries = 0;
    show_first(fitting, first);
    for (size_t i = first; i < shortlist->functions->len && tries < MOST_LATE_TRIES; i++) {
        const double self = shortlist_function(shortlist, i)->weight.self;
        if (self > 0.25 * shortlist_function(shortlist, i)->weight.total && self < hottest_refused)
            continue;
        tries++;
        fitting->is_shown[i] = true;
        fitting->is_shown[i] = try_shown(fitting);
        hottest_refused = fitting->is_shown[i] ? hottest_refused : fmax(hottest_refused, self);
    }
}

static BoxText *write_texts(const ChartRequest *request, const Shortlist *shortlist, double ems,
                            double part)
{
    const double type = request->style->type;
    return box_texts_new(request, shortlist,
                         fmin(ems * type, fmax(part * request->width, 8 * type)));
}

Fit fit_graph(const ChartRequest *request, const Shortlist *shortlist)
{
    const size_t count = shortlist->functions->len;
    g_autofree bool *is_shown = g_new(bool, count);
    g_autofree BoxText *long_texts = write_texts(request, shortlist, LONG_LABEL, 0.7);
    Fitting fitting = {request, shortlist, long_texts, .is_shown = is_shown};
    if (try_first(&fitting, count))
        return fitting.best;

    g_autofree BoxText *short_texts = write_texts(request, shortlist, SHORT_LABEL, 0.42);
    fitting.texts = short_texts;
    size_t fits = 0;
    for (size_t too_many = count + 1; fits + 1 < too_many;) {
        const size_t middle = (fits + too_many) / 2;
        if (try_first(&fitting, middle))
            fits = middle;
        else
            too_many = middle;
    }
    add_late(&fitting, fits);
    return fitting.best;
}
