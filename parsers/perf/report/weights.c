#include "parsers/perf/report/weights.h"

#include "parsers/perf/report/rounding.h"

#include <math.h>

/* What a link's forks are weighed against. */
typedef struct {
    double sum;      /* of their values */
    double scale;    /* a fork's weight is its value times this, */
    double shift;    /* plus this */
    bool has_forked; /* a value stands here or above */
    bool is_own;     /* the chain starts at the row's symbol */
} Fork;

typedef struct {
    Report *report;
    Style style;
    double samples;
    Fork *forks;
    bool is_consistent;
} Scales;

/* A fractal fork leaves out its parent's own time, of which only the parent's row gives an idea. */
static double share_of_callees(const Scales *scales, const Row *row, LinkId id)
{
    const Link *link = report_link(scales->report, id);
    const Fork *fork = &scales->forks[id];
    if (!fork->has_forked || scales->style.order == ORDER_CALLEE || !scales->style.rows_overlap ||
        !(fork->is_own || link->is_subject))
        return 1;
    const Node *function = report_find(scales->report, row->command, link->name);
    return function && function->total > 0 ? fmax(1 - function->self / function->total, 0) : 1;
}

/* Whether stacks may really end at a link that has forks. If not, a small rest is rounding. */
static bool may_end_at(const Scales *scales, const Link *link)
{
    return link->name != NO_SYMBOL && (scales->style.order == ORDER_CALLER &&
                                       (scales->style.rows_overlap || link->is_subject));
}

static void settle_fork(Scales *scales, const Row *row, LinkId id)
{
    Link *link = report_link(scales->report, id);
    Fork *fork = &scales->forks[id];
    const bool is_fractal = scales->style.mode == MODE_FRACTAL;
    const double whole = is_fractal ? 100 : link->weight;
    const double shortfall = whole - fork->sum;
    const bool is_rounding = fabs(shortfall) <= (link->forks + 1) * ROUNDING;
    fork->scale = is_fractal ? link->weight * share_of_callees(scales, row, id) / 100 : 1;
    if (is_rounding &&
        (shortfall < 0 || is_fractal || (scales->samples == 0 && !may_end_at(scales, link)))) {
        fork->shift = shortfall / link->forks * fork->scale;
    } else if (shortfall < 0) {
        fork->scale *= whole / fork->sum;
        scales->is_consistent = false;
    }
}

static void weigh_link(Scales *scales, const Row *row, LinkId id)
{
    Link *link = report_link(scales->report, id);
    Link *parent = report_link(scales->report, link->parent);
    const Fork *above = &scales->forks[link->parent];
    Fork *fork = &scales->forks[id];
    link->weight =
        isnan(link->value) ? parent->weight : fmax(link->value * above->scale + above->shift, 0);
    link->weight = link->rest = fmin(link->weight, parent->rest);
    parent->rest -= link->weight;
    fork->has_forked = above->has_forked || !isnan(link->value);
    fork->is_own = parent->name == NO_SYMBOL ? link->is_subject : above->is_own;
    if (fork->sum > 0)
        settle_fork(scales, row, id);
}

bool weigh_chains(Report *report, Style style, double samples)
{
    g_autofree Fork *forks = g_new0(Fork, report->links->len);
    Scales scales = {report, style, samples, forks, true};
    for (LinkId id = 0; id < report->links->len; id++) {
        Link *link = report_link(report, id);
        if (isnan(link->value))
            continue;
        if (samples > 0 && style.mode != MODE_FRACTAL)
            link->value = share_in_whole_samples(link->value, samples);
        forks[link->parent].sum += link->value;
    }
    for (size_t i = 0; i < report->rows->len; i++) {
        const Row *row = report_row(report, i);
        Link *head = report_link(report, row->head);
        head->weight = head->rest =
            style.rows_overlap && style.mode != MODE_NONE ? row->children : row->self;
        forks[row->head].is_own = head->is_subject;
        if (forks[row->head].sum > 0)
            settle_fork(&scales, row, row->head);
        for (LinkId id = row->head + 1; id < row->end; id++)
            weigh_link(&scales, row, id);
    }
    return scales.is_consistent;
}
