#include "parsers/perf/report/notes.h"

#include "parsers/perf/report/roots.h"

#define MIN_NOTED_SHARE 5

typedef struct {
    double callers; /* the share of the stacks that lack some */
    double callees; /* of the others, the share that lacks its last frames */
} Gaps;

static Gaps measure_gaps(const Report *report, const CallTree *shares)
{
    Gaps gaps = {0};
    for (TreeWalk walk = tree_walk(shares); tree_walk_next(&walk);) {
        const Node *node = &walk.nodes[walk.node];
        if (walk.leaving ||
            (node->symbol != report->truncated && node->symbol != report->not_listed))
            continue;
        const bool is_placed =
            node->symbol == report->not_listed && node->parent != ROOT &&
            report->names->items[walk.nodes[node->parent].symbol].kind != KIND_COMMAND;
        *(is_placed ? &gaps.callees : &gaps.callers) += node->total;
        tree_walk_skip(&walk);
    }
    return gaps;
}

/* A small program may have no branch that perf would prune. */
static bool lacks_rows_or_their_chains(const Report *report)
{
    for (size_t i = 0; i < report->rows->len; i++) {
        if (!row_has_chains(report_row(report, i)))
            return true;
    }
    return report_lacks_rows(report);
}

static void note_pruning(Profile *profile, const Report *report)
{
    const double least = least_printed_value(report);
    if (least >= USUAL_THRESHOLD - ROUNDING && least < 2 * USUAL_THRESHOLD)
        profile_note(profile, NOTE_LIMIT, 0, "perf left out branches under 0.5%%.");
    else
        profile_note(profile, NOTE_LIMIT, 0, "perf left out small branches.");
}

void note_limits(Profile *profile, const Report *report, Style style, const CallTree *shares)
{
    if (report->cut_line)
        profile_note(profile, NOTE_DAMAGE, report->cut_line,
                     "The input breaks off inside a call chain.");
    if (style.mode == MODE_NONE)
        return;
    if (style.mode == MODE_FRACTAL && style.order == ORDER_CALLER)
        profile_note(profile, NOTE_LIMIT, 0,
                     "Widths are estimates: fractal chains leave out a caller’s own time.");
    const Gaps gaps = measure_gaps(report, shares);
    if (report_is_pruned(report, style) &&
        (gaps.callers + gaps.callees > 0 || lacks_rows_or_their_chains(report)))
        note_pruning(profile, report);
    if (gaps.callers >= MIN_NOTED_SHARE)
        profile_note(profile, NOTE_LIMIT, 0, "Callers are missing for %s of the total.",
                     number_percent(gaps.callers).text);
}
