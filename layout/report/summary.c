#include "layout/report/summary.h"

#include "analysis/time_pattern.h"
#include "analysis/verdict_text.h"
#include "layout/common/wording.h"
#include "model/compare.h"
#include "model/waits.h"

#include <math.h>

/* In percent. */
#define MIN_MENTIONED 1.0
#define MUCH_UNNAMED 5.0

typedef struct {
    const Profile *profile;
    Summary summary;
    GStringChunk *names;
} Writer;

static const char *name_of(const Writer *writer, SymbolId symbol)
{
    g_autofree char *name = sentence_name(writer->profile, symbol);
    return g_string_chunk_insert(writer->names, name);
}

/* The weight itself where there is no total. */
static NumberText share_text(const Profile *profile, double weight)
{
    return profile->total > 0 ? number_percent(profile_share(profile, weight))
                              : number_with_unit(weight, profile->unit);
}

/* Appends a sentence, or the start of one. */
G_GNUC_PRINTF(2, 3) static void say(GString *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_string_append(text, text->len > 0 ? " " : "");
    g_string_append_vprintf(text, format, arguments);
    va_end(arguments);
}

static NodeId hottest_path_to(const Profile *profile, SymbolId function)
{
    NodeId best = NO_NODE;
    double max_self = 0;
    for (NodeId id = 1; id < profile->tree->count; id++) {
        if (profile_node(profile, id)->symbol == function &&
            profile_node(profile, id)->self > max_self) {
            max_self = profile_node(profile, id)->self;
            best = id;
        }
    }
    return best;
}

static const char *quantity_of(const Profile *profile)
{
    return g_str_equal(profile->unit, UNIT_PERCENT) ? "total" : profile_quantity(profile);
}

static void describe_next_largest(Writer *writer, const GArray *ranked)
{
    if (ranked->len < 2)
        return;
    const FunctionWeight *next = &g_array_index(ranked, FunctionWeight, 1);
    const Profile *profile = writer->profile;
    if (ranked->len > 2 && next[1].self > 0) {
        say(writer->summary.rest, "Next come %s (%s) and %s (%s).", name_of(writer, next[0].symbol),
            share_text(profile, next[0].self).text, name_of(writer, next[1].symbol),
            share_text(profile, next[1].self).text);
    } else if (next[0].self > 0) {
        say(writer->summary.rest, "Next comes %s (%s).", name_of(writer, next[0].symbol),
            share_text(profile, next[0].self).text);
    }
}

/* Names the command that most of a function's own weight lies under, where there are others. */
static void describe_command(Writer *writer, FunctionWeight function)
{
    const CallTree *tree = writer->profile->tree;
    NodeId root = writer->summary.path;
    while (tree->nodes[root].parent != ROOT)
        root = tree->nodes[root].parent;
    if (profile_frame(writer->profile, root)->kind != KIND_COMMAND ||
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
    if (under > 0.7 * function.self) {
        g_string_append_printf(writer->summary.lead, ", %s%s %s",
                               under > 0.99 * function.self ? "" : "mostly ",
                               profile_has_calls(writer->profile) ? "reached from" : "in",
                               name_of(writer, tree->nodes[root].symbol));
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
static void describe_unnamed(Writer *writer, Unnamed unnamed)
{
    const Profile *profile = writer->profile;
    if (profile_share(profile, unnamed.no_symbol) >= MUCH_UNNAMED)
        say(writer->summary.rest, "Code with no symbol takes %s.",
            share_text(profile, unnamed.no_symbol).text);
    if (profile_share(profile, unnamed.unlisted) >= MUCH_UNNAMED && !profile->is_filtered)
        say(writer->summary.rest, "For %s, the input names no function.",
            share_text(profile, unnamed.unlisted).text);
}

/* A total that is mostly the function's own is the figure that a flame graph shows for it. */
static void describe_weight(Writer *writer, FunctionWeight function)
{
    const Profile *profile = writer->profile;
    const NumberText self = share_text(profile, function.self);
    const NumberText total = share_text(profile, function.total);
    const bool gives_both = profile_share(profile, function.total - function.self) >= MIN_MENTIONED;
    const bool leads_with_total = gives_both && function.self > 0.8 * function.total;
    const bool is_counted =
        g_str_equal(profile->unit, UNIT_BYTES) || g_str_equal(profile->unit, "events");
    say(writer->summary.lead, "%s %s %s of the %s", name_of(writer, function.symbol),
        is_counted ? "accounts for" : "takes", leads_with_total ? total.text : self.text,
        quantity_of(profile));
    if (gives_both) {
        g_string_append_printf(writer->summary.lead, " (%s %s)",
                               leads_with_total ? self.text : total.text,
                               leads_with_total ? "in its own code" : "with its callees");
    }
}

static void describe_stacks(Writer *writer)
{
    const Profile *profile = writer->profile;
    g_autoptr(GArray) ranked = functions_rank(profile, RANK_BY_SELF);
    Unnamed unnamed = unnamed_in(profile);
    if (ranked->len == 0 || !(g_array_index(ranked, FunctionWeight, 0).self > 0)) {
        say(writer->summary.lead, "No stack ends in a function with a name.");
        describe_unnamed(writer, unnamed);
        return;
    }
    if (unnamed.no_symbol > profile->total / 2) {
        say(writer->summary.lead, "Code with no symbol takes %s. Of the named functions,",
            share_text(profile, unnamed.no_symbol).text);
        unnamed.no_symbol = 0;
    }
    const FunctionWeight top = g_array_index(ranked, FunctionWeight, 0);
    describe_weight(writer, top);
    writer->summary.path = hottest_path_to(profile, top.symbol);
    if (writer->summary.path != NO_NODE)
        describe_command(writer, top);
    g_string_append_c(writer->summary.lead, '.');
    describe_next_largest(writer, ranked);
    describe_unnamed(writer, unnamed);
}

static void describe_waits(Writer *writer)
{
    const Profile *profile = writer->profile;
    g_autoptr(GArray) by_total = waits_rank(profile, WAITS_BY_TOTAL);
    g_autoptr(GArray) by_longest = waits_rank(profile, WAITS_BY_LONGEST);
    const NamedWait *heaviest = &g_array_index(by_total, NamedWait, 0);
    const NamedWait *longest = &g_array_index(by_longest, NamedWait, 0);
    g_autofree char *heaviest_label = wait_label(profile, heaviest);
    g_autofree char *longest_label = wait_label(profile, longest);
    say(writer->summary.lead, "Tasks waited most in %s: %s in %s %s.", heaviest_label,
        number_with_unit(heaviest->site.total, UNIT_MICROSECONDS).text,
        number_grouped(heaviest->site.count).text, heaviest->site.count == 1 ? "wait" : "waits");
    say(writer->summary.rest, "The longest single wait was %s, %s%s.",
        number_with_unit(longest->site.longest, UNIT_MICROSECONDS).text,
        heaviest->site.node == longest->site.node ? "also there" : "in ",
        heaviest->site.node == longest->site.node ? "" : longest_label);
    writer->summary.path = heaviest->site.node;
}

static int compare_selves(gconstpointer left, gconstpointer right)
{
    const FunctionWeight *a = left;
    const FunctionWeight *b = right;
    return a->self != b->self ? COMPARE(b->self, a->self) : COMPARE(a->symbol, b->symbol);
}

static void describe_table(Writer *writer)
{
    const Profile *profile = writer->profile;
    g_autoptr(GArray) ranked = functions_rank(profile, RANK_BY_SELF);
    g_array_sort(ranked, compare_selves);
    const FunctionWeight *rows = &g_array_index(ranked, FunctionWeight, 0);
    say(writer->summary.lead, "%s is the largest, with %s", name_of(writer, rows[0].symbol),
        number_with_unit(rows[0].self, profile->unit).text);
    if (profile->total > 0 && !g_str_equal(profile->unit, UNIT_PERCENT))
        g_string_append_printf(writer->summary.lead, " or %s of the total",
                               share_text(profile, rows[0].self).text);
    g_string_append_c(writer->summary.lead, '.');
    describe_next_largest(writer, ranked);
    double sum = 0;
    for (guint i = 0; i < MIN(ranked->len, 10); i++)
        sum += rows[i].self;
    if (ranked->len > 12 && profile->total > 0 && !profile->table->overlapping) {
        say(writer->summary.rest, "Ten of the %s rows make up %s.",
            number_grouped(ranked->len).text, share_text(profile, sum).text);
    }
}

static void describe_phases(Writer *writer, const ChartOptions *options)
{
    const Profile *profile = writer->profile;
    const Grouping grouping = grouping_of(GROUP_BY_NOTHING, options->categories);
    if (!profile_has_times(profile) || !groups_check(profile, grouping, "report", NULL))
        return;
    g_autoptr(Categories) categories = categories_new(&profile, 1, grouping);
    g_autoptr(GArray) patterns = time_patterns_find(profile, categories);
    writer->summary.has_phases = patterns->len > 0;
    if (patterns->len == 0)
        return;
    const TimePattern *pattern = &g_array_index(patterns, TimePattern, 0);
    const Symbol *category = &categories->names[pattern->category];
    const SymbolId function = categories->are_functions
                                  ? symbols_find(profile->symbols, symbol_name(category), false)
                                  : NO_SYMBOL;
    g_autofree char *sentence = time_pattern_sentence(
        pattern, profile,
        function != NO_SYMBOL && !category->qualifier ? name_of(writer, function) : category->name);
    say(writer->summary.rest, "%s; %s isolates it.", sentence, time_pattern_option(pattern).text);
}

/* The function under the cause that has most of its change as weight of its own. */
static void describe_leaf(Writer *writer, const Comparison *comparison, const Cause *cause)
{
    const Profile *after = comparison->after;
    if (profile_has_rows(after) || cause->is_gone || cause->node == NO_NODE ||
        cause->change.percent < 0)
        return;
    g_autofree bool *is_under = g_new0(bool, after->tree->count);
    g_autofree double *changes = g_new0(double, after->symbols->count);
    SymbolId leaf = cause->function;
    for (NodeId id = 1; id < after->tree->count; id++) {
        const Node *node = profile_node(after, id);
        const NodeId old = comparison->node_before[id];
        is_under[id] = id == cause->node || is_under[node->parent];
        if (is_under[id])
            changes[node->symbol] += comparison_change(
                comparison, old == NO_NODE ? 0 : profile_node(comparison->before, old)->self,
                node->self);
    }
    for (SymbolId id = 0; id < after->symbols->count; id++)
        leaf = changes[id] > changes[leaf] ? id : leaf;
    if (leaf != cause->function && changes[leaf] >= cause->change.percent / 3 &&
        changes[leaf] <= cause->change.percent &&
        kind_is_function(profile_symbol(after, leaf)->kind))
        say(writer->summary.rest, "Of that, %.0f%% lies in %s.",
            changes[leaf] / cause->change.percent * 100, name_of(writer, leaf));
}

static void describe_first_cause(Writer *writer, const Comparison *comparison, const Cause *cause)
{
    GString *lead = writer->summary.lead;
    const Change change = cause->change;
    const char *unit =
        profile_unit_of(cause->is_gone ? comparison->before : comparison->after, cause->function);
    say(lead, "%s", name_of(writer, cause->function));
    if (cause->caller != NO_SYMBOL)
        g_string_append_printf(lead, ", called from %s,", name_of(writer, cause->caller));
    say(lead, "went from %s to %s", sentence_weight(change.before, unit).text,
        sentence_weight(change.after, unit).text);
    if (comparison->normalized)
        g_string_append_printf(lead, ": %s points of share", number_change(change.percent).text);
    else if (comparison->before->total > 0 && change.percent < 200)
        g_string_append_printf(lead, ": %s%% of the total before",
                               number_change(change.percent).text);
    g_string_append_c(lead, '.');
    describe_leaf(writer, comparison, cause);
    /* Some inputs give the line that ran, and others a function's first. */
    g_autofree char *line = cause_line(cause);
    if (line)
        say(writer->summary.rest, "Look at %s.", line);
    writer->summary.cause = cause;
    writer->summary.path = cause->node;
}

static void describe_comparison(Writer *writer, const Comparison *comparison, bool follows_verdict)
{
    enum { MAX_FURTHER = 2 };
    const Cause *first = verdict_cause(comparison);
    g_autofree char *headline = verdict_headline(comparison);
    g_autofree char *advice = verdict_advice(comparison);
    if (!follows_verdict)
        say(writer->summary.lead, "%s.", headline);
    if (first)
        describe_first_cause(writer, comparison, first);
    else if (comparison->verdict == VERDICT_GREW || comparison->verdict == VERDICT_SHRANK)
        say(writer->summary.lead, "No part stands out from the others. The machine may have "
                                  "changed, or something that all of them use.");
    size_t further = 0;
    for (guint i = 0; i < comparison->causes->len && further < MAX_FURTHER; i++) {
        const Cause *cause = &g_array_index(comparison->causes, Cause, i);
        g_autofree char *sentence = cause != first ? cause_sentence(comparison, cause) : NULL;
        if (sentence)
            say(writer->summary.rest, "%s %s.", further++ ? "And" : "Also,", sentence);
    }
    g_autofree char *range = verdict_range(comparison);
    if (range)
        say(first ? writer->summary.rest : writer->summary.lead, "%s", range);
    if (advice)
        say(writer->summary.lead->len > 0 ? writer->summary.rest : writer->summary.lead, "%s",
            advice);
}

Summary summary_of(const ChartInput *input, const ChartOptions *options, bool follows_verdict)
{
    const Profile *profile = input->profiles[0];
    g_autoptr(GStringChunk) names = g_string_chunk_new(256);
    Writer writer = {profile, {g_string_new(NULL), g_string_new(NULL), .path = NO_NODE}, names};
    if (input->comparison)
        describe_comparison(&writer, input->comparison, follows_verdict);
    else if (profile_has_rows(profile) && table_has_mixed_units(profile->table))
        say(writer.summary.lead, "%s counters, each in its own unit.",
            number_grouped(profile->table->rows->len).text);
    else if (profile_has_rows(profile))
        describe_table(&writer);
    else if (profile_has_waits(profile))
        describe_waits(&writer);
    else
        describe_stacks(&writer);
    if (!input->comparison)
        describe_phases(&writer, options);
    return writer.summary;
}

void summary_clear(Summary *summary)
{
    g_string_free(summary->lead, true);
    g_string_free(summary->rest, true);
}
