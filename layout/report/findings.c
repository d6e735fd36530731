#include "layout/report/findings.h"

#include "layout/common/wording.h"
#include "layout/report/changes.h"
#include "model/waits.h"

/* In percent. */
#define MUCH_UNNAMED 5.0

static const char *name_of(const Telling *telling, SymbolId symbol)
{
    return telling_name(telling, profile_symbol(telling->profile, symbol));
}

static const char *quantity_of(const Profile *profile)
{
    return g_str_equal(profile->unit, UNIT_PERCENT) ? "total" : wording_quantity(profile);
}

static void tell_runners_up(Telling *telling, const GArray *ranked)
{
    const FunctionWeight *next = &g_array_index(ranked, FunctionWeight, 1);
    const Profile *profile = telling->profile;
    if (ranked->len > 2 && next[1].self > 0) {
        telling_say(telling->rest, "Next come %s (%s) and %s (%s).",
                    name_of(telling, next[0].symbol), telling_share(profile, next[0].self).text,
                    name_of(telling, next[1].symbol), telling_share(profile, next[1].self).text);
    } else if (ranked->len > 1 && next[0].self > 0) {
        telling_say(telling->rest, "Next comes %s (%s).", name_of(telling, next[0].symbol),
                    telling_share(profile, next[0].self).text);
    }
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
        telling_say(telling->rest, "Code with no symbol takes %s.",
                    telling_share(profile, unnamed.no_symbol).text);
    if (profile_share(profile, unnamed.unlisted) >= MUCH_UNNAMED && !wording_has_selection(profile))
        telling_say(telling->rest, "For %s, the input names no function.",
                    telling_share(profile, unnamed.unlisted).text);
}

/* A total that is mostly the function's own is the figure that a flame graph shows for it. */
static void tell_weight(Telling *telling, FunctionWeight function)
{
    const Profile *profile = telling->profile;
    const NumberText self = telling_share(profile, function.self);
    const NumberText total = telling_share(profile, function.total);
    const bool gives_both = profile_share(profile, function.total - function.self) >= WORTH_A_WORD;
    const bool leads_with_total = gives_both && function.self > 0.8 * function.total;
    const bool is_counted =
        g_str_equal(profile->unit, UNIT_BYTES) || g_str_equal(profile->unit, "events");
    telling_say(telling->lead, "%s %s %s of the %s", name_of(telling, function.symbol),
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
        telling_say(telling->lead, "No stack ends in a function with a name.");
        tell_unnamed(telling, unnamed);
        return;
    }
    if (unnamed.no_symbol > profile->total / 2) {
        telling_say(telling->lead, "Code with no symbol takes %s. Of the named functions,",
                    telling_share(profile, unnamed.no_symbol).text);
        unnamed.no_symbol = 0;
    }
    const FunctionWeight top = g_array_index(ranked, FunctionWeight, 0);
    tell_weight(telling, top);
    telling->path = telling_path_to(telling, top.symbol, 1);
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
    telling_say(telling->lead, "Tasks waited most in %s: %s in %s %s.", most_label,
                number_with_unit(most->site.total, UNIT_MICROSECONDS).text,
                number_grouped(most->site.count).text, most->site.count == 1 ? "wait" : "waits");
    telling_say(telling->rest, "The longest single wait was %s, %s%s.",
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
    telling_say(telling->lead, "%s is the largest, with %s", name_of(telling, rows[0].symbol),
                number_with_unit(rows[0].self, profile->unit).text);
    if (profile->total > 0 && !g_str_equal(profile->unit, UNIT_PERCENT))
        g_string_append_printf(telling->lead, " or %s of the total",
                               telling_share(profile, rows[0].self).text);
    g_string_append_c(telling->lead, '.');
    tell_runners_up(telling, ranked);
    double sum = 0;
    for (guint i = 0; i < MIN(ranked->len, 10); i++)
        sum += rows[i].self;
    if (ranked->len > 12 && profile->total > 0 && !profile->table->overlapping) {
        telling_say(telling->rest, "Ten of the %s rows make up %s.",
                    number_grouped(ranked->len).text, telling_share(profile, sum).text);
    }
}

Findings findings_of(const ChartInput *subject)
{
    const Profile *profile = subject->profiles[0];
    g_autoptr(GStringChunk) names = g_string_chunk_new(256);
    Telling telling = {profile, subject->comparison, g_string_new(NULL), g_string_new(NULL), names,
                       NO_NODE};
    const bool has_counters = profile->table && table_has_mixed_units(profile->table);
    if (has_counters && subject->comparison)
        changes_tell_counters(&telling);
    else if (has_counters)
        telling_say(telling.lead, "%s counters, each in its own unit.",
                    number_grouped(profile->table->rows->len).text);
    else if (subject->comparison)
        changes_tell(&telling);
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
