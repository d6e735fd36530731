#include "layout/report/findings.h"

#include "layout/short_names.h"
#include "layout/wording.h"
#include "model/waits.h"

#include <math.h>

/* In characters. Longer names are given in full by the tables. */
enum { LONGEST_NAME = 72 };

/* In percent. */
#define WORTH_A_WORD 1.0
#define MUCH_UNNAMED 5.0

typedef struct {
    const Profile *profile;
    const Comparison *comparison;
    GString *lead;
    GString *rest;
    GStringChunk *names;
    NodeId path;
} Telling;

static const char *brief(const Telling *telling, const Symbol *symbol)
{
    g_autofree char *name =
        g_utf8_substring(symbol->name, 0, MIN(g_utf8_strlen(symbol->name, -1), 100 * LONGEST_NAME));
    g_autoptr(GPtrArray) forms = short_names(name);
    const guint count = telling->profile->table ? 1 : forms->len;
    for (guint i = 0; i < count; i++) {
        if (g_utf8_strlen(forms->pdata[i], -1) <= LONGEST_NAME)
            return g_string_chunk_insert(telling->names, forms->pdata[i]);
    }
    g_autofree char *start = g_utf8_substring(name, 0, LONGEST_NAME);
    g_autofree char *cut = g_strconcat(start, "…", NULL);
    return g_string_chunk_insert(telling->names, cut);
}

static const char *name_of(const Telling *telling, SymbolId symbol)
{
    return brief(telling, profile_symbol(telling->profile, symbol));
}

static NumberText share_of(const Profile *profile, double weight)
{
    return profile->total > 0 ? number_percent(profile_share(profile, weight))
                              : number_with_unit(weight, profile->unit);
}

static const char *quantity_of(const Profile *profile)
{
    return g_str_equal(profile->unit, UNIT_PERCENT) ? "total" : wording_quantity(profile);
}

G_GNUC_PRINTF(2, 3) static void say(GString *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_string_append(text, text->len > 0 ? " " : "");
    g_string_append_vprintf(text, format, arguments);
    va_end(arguments);
}

static void tell_runners_up(Telling *telling, const GArray *ranked)
{
    const FunctionWeight *next = &g_array_index(ranked, FunctionWeight, 1);
    const Profile *profile = telling->profile;
    if (ranked->len > 2 && next[1].self > 0) {
        say(telling->rest, "Next come %s (%s) and %s (%s).", name_of(telling, next[0].symbol),
            share_of(profile, next[0].self).text, name_of(telling, next[1].symbol),
            share_of(profile, next[1].self).text);
    } else if (ranked->len > 1 && next[0].self > 0) {
        say(telling->rest, "Next comes %s (%s).", name_of(telling, next[0].symbol),
            share_of(profile, next[0].self).text);
    }
}

/* How much a call path accounts for: its own weight, or how far that moved. */
static double importance_of(const Telling *telling, NodeId node, double direction)
{
    const Comparison *comparison = telling->comparison;
    const double self = profile_node(telling->profile, node)->self;
    if (!comparison)
        return self;
    const NodeId old = comparison->node_before[node];
    const double before = old == NO_NODE ? 0 : profile_node(comparison->before, old)->self;
    return direction * comparison_difference(comparison, before, self);
}

static NodeId main_path_to(const Telling *telling, SymbolId function, double direction)
{
    NodeId best = NO_NODE;
    double most = 0;
    for (NodeId node = 1; node < telling->profile->tree->count; node++) {
        if (profile_node(telling->profile, node)->symbol == function &&
            importance_of(telling, node, direction) > most) {
            most = importance_of(telling, node, direction);
            best = node;
        }
    }
    return best;
}

/* Names the command that most of a function's own weight lies under, where there are others. */
static void tell_command(Telling *telling, FunctionWeight function)
{
    const CallTree *tree = telling->profile->tree;
    NodeId root = telling->path;
    while (tree->nodes[root].parent != ROOT)
        root = tree->nodes[root].parent;
    if (profile_frame(telling->profile, root)->kind != KIND_COMMAND ||
        tree->nodes[root].total > 0.99 * tree_total(tree))
        return;
    g_autofree bool *is_under = g_new0(bool, tree->count);
    double under = 0;
    for (NodeId node = root; node < tree->count; node++) {
        is_under[node] = node == root || is_under[tree->nodes[node].parent];
        under += is_under[node] && tree->nodes[node].symbol == function.symbol
                     ? tree->nodes[node].self
                     : 0;
    }
    if (under > 0.5 * function.self) {
        g_string_append_printf(telling->lead, ", %s%s %s",
                               under > 0.99 * function.self ? "" : "mostly ",
                               profile_has_calls(telling->profile) ? "reached from" : "in",
                               name_of(telling, tree->nodes[root].symbol));
    }
}

typedef struct {
    double no_symbol;
    double unlisted; /* counted in the total, but in no function that the input gives */
} Unnamed;

static Unnamed unnamed_in(const Profile *profile)
{
    g_autofree FunctionWeight *weights = functions_by_symbol(profile);
    Unnamed unnamed = {0, profile->total};
    for (SymbolId symbol = 0; symbol < profile->symbols->count; symbol++) {
        const FrameKind kind = profile_symbol(profile, symbol)->kind;
        unnamed.no_symbol += kind == KIND_NO_SYMBOL ? weights[symbol].self : 0;
        unnamed.unlisted -= kind != KIND_PLACEHOLDER ? weights[symbol].self : 0;
    }
    return unnamed;
}

/* Either may hide something hotter than the functions that were named. */
static void tell_unnamed(Telling *telling, Unnamed unnamed)
{
    const Profile *profile = telling->profile;
    if (profile_share(profile, unnamed.no_symbol) >= MUCH_UNNAMED)
        say(telling->rest, "Code with no symbol takes %s.",
            share_of(profile, unnamed.no_symbol).text);
    if (profile_share(profile, unnamed.unlisted) >= MUCH_UNNAMED && !wording_has_selection(profile))
        say(telling->rest, "For %s, the input names no function.",
            share_of(profile, unnamed.unlisted).text);
}

/* A total that is mostly the function's own is the figure that a flame graph shows for it. */
static void tell_weight(Telling *telling, FunctionWeight function)
{
    const Profile *profile = telling->profile;
    const NumberText self = share_of(profile, function.self);
    const NumberText total = share_of(profile, function.total);
    const bool gives_both = profile_share(profile, function.total - function.self) >= WORTH_A_WORD;
    const bool leads_with_total = gives_both && function.self > 0.8 * function.total;
    const bool is_counted =
        g_str_equal(profile->unit, UNIT_BYTES) || g_str_equal(profile->unit, "events");
    say(telling->lead, "%s %s %s of the %s", name_of(telling, function.symbol),
        is_counted ? "accounts for" : "takes", leads_with_total ? total.text : self.text,
        quantity_of(profile));
    if (gives_both) {
        g_string_append_printf(telling->lead, " (%s %s)", leads_with_total ? self.text : total.text,
                               leads_with_total ? "in its own code" : "with its callees");
    }
}

static void tell_stacks(Telling *telling)
{
    const Profile *profile = telling->profile;
    g_autoptr(GArray) ranked = functions_rank(profile, RANK_BY_SELF);
    Unnamed unnamed = unnamed_in(profile);
    if (ranked->len == 0 || !(g_array_index(ranked, FunctionWeight, 0).self > 0)) {
        say(telling->lead, "No stack ends in a function with a name.");
        tell_unnamed(telling, unnamed);
        return;
    }
    if (unnamed.no_symbol > profile->total / 2) {
        say(telling->lead, "Code with no symbol takes %s. Of the named functions,",
            share_of(profile, unnamed.no_symbol).text);
        unnamed.no_symbol = 0;
    }
    const FunctionWeight top = g_array_index(ranked, FunctionWeight, 0);
    tell_weight(telling, top);
    telling->path = main_path_to(telling, top.symbol, 1);
    if (telling->path != NO_NODE)
        tell_command(telling, top);
    g_string_append_c(telling->lead, '.');
    tell_runners_up(telling, ranked);
    tell_unnamed(telling, unnamed);
}

static void tell_waits(Telling *telling)
{
    const Profile *profile = telling->profile;
    g_autoptr(GArray) by_total = waits_rank(profile, WAITS_BY_TOTAL);
    g_autoptr(GArray) by_longest = waits_rank(profile, WAITS_BY_LONGEST);
    const NamedWait *most = &g_array_index(by_total, NamedWait, 0);
    const NamedWait *longest = &g_array_index(by_longest, NamedWait, 0);
    g_autofree char *most_label = wait_label(profile, most);
    g_autofree char *longest_label = wait_label(profile, longest);
    say(telling->lead, "Tasks waited most in %s: %s in %s %s.", most_label,
        number_with_unit(most->site.total, UNIT_MICROSECONDS).text,
        number_grouped(most->site.count).text, most->site.count == 1 ? "wait" : "waits");
    say(telling->rest, "The longest single wait was %s, %s%s.",
        number_with_unit(longest->site.longest, UNIT_MICROSECONDS).text,
        most->site.node == longest->site.node ? "also there" : "in ",
        most->site.node == longest->site.node ? "" : longest_label);
    telling->path = most->site.node;
}

static int compare_selves(gconstpointer left, gconstpointer right)
{
    const FunctionWeight *a = left;
    const FunctionWeight *b = right;
    return a->self != b->self ? (a->self < b->self) - (a->self > b->self)
                              : (a->symbol > b->symbol) - (a->symbol < b->symbol);
}

static void tell_table(Telling *telling)
{
    const Profile *profile = telling->profile;
    g_autoptr(GArray) ranked = functions_rank(profile, RANK_BY_SELF);
    g_array_sort(ranked, compare_selves);
    const FunctionWeight *rows = &g_array_index(ranked, FunctionWeight, 0);
    say(telling->lead, "%s is the largest, with %s", name_of(telling, rows[0].symbol),
        number_with_unit(rows[0].self, profile->unit).text);
    if (profile->total > 0 && !g_str_equal(profile->unit, UNIT_PERCENT))
        g_string_append_printf(telling->lead, " or %s of the total",
                               share_of(profile, rows[0].self).text);
    g_string_append_c(telling->lead, '.');
    tell_runners_up(telling, ranked);
    double sum = 0;
    for (guint i = 0; i < MIN(ranked->len, 10); i++)
        sum += rows[i].self;
    if (ranked->len > 12 && profile->total > 0 && !profile->table->overlapping) {
        say(telling->rest, "Ten of the %s rows make up %s.", number_grouped(ranked->len).text,
            share_of(profile, sum).text);
    }
}

static double difference_of(const Comparison *comparison, const FunctionChange *change)
{
    return comparison_difference(comparison, change->before.self, change->after.self);
}

static NumberText amount_of(const Profile *profile, double weight, bool as_share)
{
    if (weight == 0)
        return (NumberText){"nothing"};
    return as_share ? share_of(profile, weight) : number_with_unit(weight, profile->unit);
}

static void tell_change(const Telling *telling, GString *text, const FunctionChange *change)
{
    const Comparison *comparison = telling->comparison;
    const double percent = comparison_change(comparison, change->before.self, change->after.self);
    const bool as_shares =
        comparison->normalized || g_str_equal(comparison->after->unit, UNIT_PERCENT);
    const bool has_callees =
        change->before.total > change->before.self || change->after.total > change->after.self;
    say(text, "%s %s the most%s, from %s to %s", brief(telling, change->symbol),
        difference_of(comparison, change) > 0 ? "grew" : "shrank",
        has_callees ? " in its own code" : "",
        amount_of(comparison->before, change->before.self, as_shares).text,
        amount_of(comparison->after, change->after.self, as_shares).text);
    if (!as_shares && isfinite(percent))
        g_string_append_printf(text, ": %s%% of the total before", number_change(percent).text);
    g_string_append_c(text, '.');
}

static void tell_gone(Telling *telling)
{
    const Comparison *comparison = telling->comparison;
    double gone = 0;
    for (guint i = 0; i < comparison->gone->len; i++)
        gone += profile_node(comparison->before, g_array_index(comparison->gone, NodeId, i))->total;
    if (!comparison->before->table && profile_share(comparison->before, gone) >= WORTH_A_WORD)
        say(telling->rest, "Call paths that held %s are gone.",
            share_of(comparison->before, gone).text);
}

/* The reader came to learn why the total moved, so a change in its direction comes first, unless
 * one in the other is much larger. */
static const FunctionChange *leading_change(const Comparison *comparison,
                                            const FunctionChange *grew,
                                            const FunctionChange *shrank)
{
    if (!grew || !shrank)
        return grew ? grew : shrank;
    const double moved =
        comparison->normalized ? 0 : comparison->after->total - comparison->before->total;
    const double up = difference_of(comparison, grew) * (moved > 0 ? 2 : 1);
    const double down = -difference_of(comparison, shrank) * (moved < 0 ? 2 : 1);
    return up >= down ? grew : shrank;
}

static void tell_comparison(Telling *telling)
{
    const Comparison *comparison = telling->comparison;
    g_autoptr(GArray) changes = comparison_functions(comparison, RANK_BY_SELF);
    const FunctionChange *grew = NULL;
    const FunctionChange *shrank = NULL;
    for (guint i = changes->len; i-- > 0;) {
        const FunctionChange *change = &g_array_index(changes, FunctionChange, i);
        grew = difference_of(comparison, change) > 0 ? change : grew;
        shrank = difference_of(comparison, change) < 0 ? change : shrank;
    }
    if (!grew && !shrank) {
        say(telling->lead, "No %s changed.",
            comparison->after->table ? "row" : "function’s own weight");
        return;
    }
    const FunctionChange *first = leading_change(comparison, grew, shrank);
    tell_change(telling, telling->lead, first);
    if (grew && shrank)
        tell_change(telling, telling->rest, first == grew ? shrank : grew);
    tell_gone(telling);
    telling->path = main_path_to(telling, first->after.symbol, first == grew ? 1 : -1);
}

static double relative_change(const FunctionChange *change)
{
    return change->after.symbol != NO_SYMBOL && change->before.self > 0
               ? (change->after.self / change->before.self - 1) * 100
               : 0;
}

/* Rows in several units have no total and no largest, and are held only against themselves. */
static void tell_counters(Telling *telling)
{
    if (!telling->comparison) {
        say(telling->lead, "%s counters, each in its own unit.",
            number_grouped(telling->profile->table->rows->len).text);
        return;
    }
    g_autoptr(GArray) changes = comparison_functions(telling->comparison, RANK_BY_SELF);
    const FunctionChange *most = &g_array_index(changes, FunctionChange, 0);
    for (guint i = 1; i < changes->len; i++) {
        const FunctionChange *change = &g_array_index(changes, FunctionChange, i);
        most = fabs(relative_change(change)) > fabs(relative_change(most)) ? change : most;
    }
    if (changes->len > 0 && fabs(relative_change(most)) > 0)
        say(telling->lead, "%s changed the most for its size: %s%%.", brief(telling, most->symbol),
            number_change(relative_change(most)).text);
    else
        say(telling->lead, "No counter that ran in both changed.");
}

Findings findings_of(const Subject *subject)
{
    const Profile *profile = subject->profiles[0];
    g_autoptr(GStringChunk) names = g_string_chunk_new(256);
    Telling telling = {profile, subject->comparison, g_string_new(NULL), g_string_new(NULL), names,
                       NO_NODE};
    if (profile->table && table_has_mixed_units(profile->table))
        tell_counters(&telling);
    else if (subject->comparison)
        tell_comparison(&telling);
    else if (profile->table)
        tell_table(&telling);
    else if (profile->waits->len > 0)
        tell_waits(&telling);
    else
        tell_stacks(&telling);
    return (Findings){g_string_free(telling.lead, false), g_string_free(telling.rest, false),
                      telling.path};
}

void findings_clear(Findings *findings)
{
    g_clear_pointer(&findings->lead, g_free);
    g_clear_pointer(&findings->rest, g_free);
}
