#include "analysis/comparison/cause_line.h"

#include "analysis/comparison/changes.h"
#include "analysis/names/libraries.h"
#include "analysis/names/projection.h"
#include "model/compare.h"

#include <math.h>

enum { MAX_LINES = 100 }; /* the heaviest of a function */

/* What it costs to pair lines with other numbers, as a part of the lighter one's weight. It is
 * about their noise, so that lines which kept their numbers pair with each other. */
#define RENUMBERING_COST 0.2

/* How near a line's weight must be to that of a call, to be the line that makes it. */
#define CALL_TOLERANCE 0.1

typedef struct {
    const Symbol *symbol;
    double weight;
} WeighedLine;

static int compare_numbers(gconstpointer left, gconstpointer right)
{
    const Symbol *a = ((const WeighedLine *)left)->symbol;
    const Symbol *b = ((const WeighedLine *)right)->symbol;
    return a->line != b->line ? COMPARE(a->line, b->line) : COMPARE(a, b);
}

static GArray *lines_in_order(const Profile *profile, SymbolId function, double scale)
{
    g_autoptr(GArray) heaviest = function_lines(profile, function);
    GArray *lines = g_array_new(false, false, sizeof(WeighedLine));
    for (guint i = 0; i < MIN(heaviest->len, MAX_LINES); i++) {
        const FunctionWeight line = g_array_index(heaviest, FunctionWeight, i);
        g_array_append_vals(
            lines, &(WeighedLine){profile_symbol(profile, line.symbol), line.total * scale}, 1);
    }
    g_array_sort(lines, compare_numbers);
    return lines;
}

/* The best pairing of the first so many lines of each side. */
typedef struct {
    double cost;
    double largest;     /* change of a later line, in the direction that is looked for */
    const Symbol *line; /* that one */
} Alignment;

static Alignment extended(Alignment alignment, double cost, double change, const Symbol *line)
{
    alignment.cost += cost;
    return line && change > alignment.largest ? (Alignment){alignment.cost, change, line}
                                              : alignment;
}

static Alignment cheaper(Alignment a, Alignment b)
{
    return b.cost < a.cost ? b : a;
}

/* An edit renumbers the lines after it, but keeps their order. So lines pair as in a diff, by the
 * order-keeping alignment in which their weights differ least. `sign` is that of the change. */
static const Symbol *most_changed(const GArray *before, const GArray *after, double sign)
{
    Alignment row[MAX_LINES + 1] = {{0}};
    for (guint j = 0; j < before->len; j++)
        row[j + 1] = extended(row[j], g_array_index(before, WeighedLine, j).weight, 0, NULL);
    for (guint i = 0; i < after->len; i++) {
        const WeighedLine line = g_array_index(after, WeighedLine, i);
        Alignment diagonal = row[0];
        row[0] = extended(row[0], line.weight, sign * line.weight, line.symbol);
        for (guint j = 0; j < before->len; j++) {
            const WeighedLine old = g_array_index(before, WeighedLine, j);
            const double renumbering = old.symbol->line == line.symbol->line
                                           ? 0
                                           : RENUMBERING_COST * fmin(old.weight, line.weight);
            const Alignment paired =
                extended(diagonal, fabs(line.weight - old.weight) + renumbering,
                         sign * (line.weight - old.weight), line.symbol);
            diagonal = row[j + 1];
            row[j + 1] = cheaper(
                paired, cheaper(extended(diagonal, line.weight, sign * line.weight, line.symbol),
                                extended(row[j], old.weight, 0, NULL)));
        }
    }
    return row[before->len].line;
}

static const Symbol *line_of_call(const GArray *lines, double weight)
{
    const Symbol *found = NULL;
    for (guint i = 0; i < lines->len; i++) {
        const WeighedLine line = g_array_index(lines, WeighedLine, i);
        if (fabs(line.weight - weight) > CALL_TOLERANCE * weight)
            continue;
        if (found)
            return NULL;
        found = line.symbol;
    }
    return found;
}

void find_cause_line(const Comparison *comparison, Cause *cause)
{
    const Profile *after = comparison->after;
    const bool is_call =
        cause->caller != NO_SYMBOL &&
        (cause->is_new || !symbol_is_own_code(profile_symbol(after, cause->function)));
    const SymbolId function = is_call || cause->is_gone ? cause->caller : cause->function;
    if (function == NO_SYMBOL)
        return;
    const Symbol *place = profile_symbol(after, function);
    if (place->line == 0 && !cause->is_gone) {
        const double scale = baseline_scale(comparison);
        g_autoptr(GArray) old_lines = lines_in_order(comparison->before, function, scale);
        g_autoptr(GArray) lines = lines_in_order(after, function, 1);
        const Symbol *line = is_call ? line_of_call(lines, cause->change.after) : NULL;
        line = line ? line : most_changed(old_lines, lines, cause->change.percent > 0 ? 1 : -1);
        place = line ? line : place;
    }
    cause->file = symbol_source(place);
    cause->line = place->line;
}
