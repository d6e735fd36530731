/* How stacks split their total: by their categories, and where they wait, by their waits. */
#include "analysis/groups/wait_split.h"
#include "analysis/names/plumbing.h"
#include "analysis/ranking.h"
#include "analysis/runs/runs.h"
#include "analysis/wait_sites.h"
#include "layout/report/writer.h"
#include "model/compare.h"

#include <math.h>

enum { MAX_IN_LEAD = 4, MAX_FURTHER = 4, MIN_SAMPLES_FOR_HOT_SPOT = 30 };

/* In percent. */
#define MIN_MENTIONED 1.0
#define MIN_IN_LEAD 5.0 /* past the first two terms */
#define MIN_FURTHER_WAIT 3.0
#define MUCH_UNNAMED 5.0

/* A hot spot has this much in its own code, and so many times what the next function has. A server
 * whose hottest functions have 9% and 5% has none. */
#define MIN_HOT_SPOT 15.0
#define MIN_HOT_SPOT_LEAD 1.5
/* Where every stack ends in one function, that is what was traced, such as the allocator. */
#define MAX_HOT_SPOT 95.0

static void set_path(SummaryWriter *writer, NodeId path, const char *title)
{
    writer->summary.path = path;
    writer->summary.path_title = title;
}

/* The split. */

typedef struct {
    const char *name;
    double weight;
    SymbolId function; /* or NO_SYMBOL */
    bool is_rest;
} SplitPart;

static int compare_weights(gconstpointer left, gconstpointer right)
{
    return COMPARE(((const SplitPart *)right)->weight, ((const SplitPart *)left)->weight);
}

/* Where the stacks are pruned or estimated, the input's own totals serve. */
static GArray *parts_of_categories(const SummaryWriter *writer, const Profile *profile,
                                   const Groups *categories)
{
    GArray *parts = g_array_new(false, false, sizeof(SplitPart));
    const CategoryWeights weights = categories_weigh(categories, profile);
    g_autofree FunctionWeight *stated =
        profile->stated->len > 0 ? functions_by_symbol(profile) : NULL;
    for (SymbolId id = 0; id < categories->rest; id++) {
        SplitPart part = {writer_category(writer, categories, id), weights.of[id],
                          category_function(categories, profile->symbols, id),
                          category_is_rest(categories, id)};
        if (stated && part.function != NO_SYMBOL && !part.is_rest)
            part.weight = stated[part.function].total;
        if (part.weight > 0)
            g_array_append_val(parts, part);
    }
    g_array_sort(parts, compare_weights);
    return parts;
}

static void add_hottest_functions(const SummaryWriter *writer, const Ranking *ranked, GArray *parts)
{
    for (const RankedRow *row = ranked->rows;
         row < ranked->rows + MIN(ranked->count, MAX_CATEGORIES) && row->values[0].value > 0;
         row++) {
        const SplitPart part = {writer_name(writer, row->symbol), row->values[0].value, row->symbol,
                                false};
        g_array_append_val(parts, part);
    }
}

static double share_of_part(const SummaryWriter *writer, const GArray *parts, size_t index)
{
    return profile_share(writer->profile, g_array_index(parts, SplitPart, index).weight);
}

/* How many of the parts the first sentence names. */
static size_t count_leading(const SummaryWriter *writer, const GArray *parts)
{
    size_t count = 0;
    while (count < MIN(parts->len, MAX_IN_LEAD) &&
           share_of_part(writer, parts, count) >= (count < 2 ? MIN_MENTIONED : MIN_IN_LEAD))
        count++;
    return count;
}

/* "22% is in parse and 17% in send". The rest of a function comes after the parts that were taken
 * from it. */
static const char *list_parts(const SummaryWriter *writer, const GArray *parts, size_t count,
                              const char *verb)
{
    SplitTerm terms[MAX_IN_LEAD];
    size_t placed = 0;
    for (int rests = 0; rests <= 1; rests++) {
        for (size_t i = 0; i < count; i++) {
            const SplitPart *part = &g_array_index(parts, SplitPart, i);
            if (part->is_rest == rests)
                terms[placed++] =
                    (SplitTerm){writer_printf(writer, "in %s", part->name), part->weight};
        }
    }
    return writer_terms(writer, terms, placed, verb);
}

static void say_further(const SummaryWriter *writer, const GArray *parts, size_t first)
{
    size_t end = first;
    while (end < MIN(parts->len, first + MAX_FURTHER) &&
           share_of_part(writer, parts, end) >= MIN_MENTIONED)
        end++;
    if (end == first)
        return;
    say(writer->summary.rest, "Next %s ", end - first > 1 ? "come" : "comes");
    for (size_t i = first; i < end; i++) {
        const SplitPart *part = &g_array_index(parts, SplitPart, i);
        g_string_append_printf(writer->summary.rest, "%s%s (%s)",
                               list_joint(i - first, end - first), part->name,
                               writer_share(writer, part->weight).text);
    }
    g_string_append_c(writer->summary.rest, '.');
}

/* The hot spot. */

static bool has_hot_spot(const Profile *profile, const Ranking *ranked)
{
    const double samples = profile_samples_of_all_runs(profile);
    if (ranked->count == 0 || profile->metric.quantity == QUANTITY_WAITING ||
        (samples > 0 && samples < MIN_SAMPLES_FOR_HOT_SPOT))
        return false;
    const double self = ranked->rows[0].values[0].value;
    const double next = ranked->count > 1 ? ranked->rows[1].values[0].value : 0;
    const double share = profile_share(profile, self);
    return share >= MIN_HOT_SPOT && share <= MAX_HOT_SPOT && self >= MIN_HOT_SPOT_LEAD * next &&
           plumbing_of(ranked_symbol(ranked, ranked->rows), NULL) == PLUMBING_NONE;
}

/* A total that is mostly the function's own is the figure that a flame graph shows for it. */
static void say_hot_spot(SummaryWriter *writer, GString *text, const RankedRow *row)
{
    const SeriesValue weight = row->values[0];
    const NumberText self = writer_share(writer, weight.value);
    const NumberText total = writer_share(writer, weight.total);
    say(text, "The hot spot is %s, with ", writer_name(writer, row->symbol));
    if (weight.value > 0.8 * weight.total && !g_str_equal(self.text, total.text))
        g_string_append_printf(text, "%s (%s in its own code).", total.text, self.text);
    else
        g_string_append_printf(text, "%s in its own code.", self.text);
    set_path(writer, heaviest_node_of(writer->profile, row->symbol, RANK_BY_SELF),
             "Path to the hot spot");
}

/* Either may hide something hotter than the functions that were named. */
static void say_unnamed(const SummaryWriter *writer)
{
    const Profile *profile = writer->profile;
    g_autofree FunctionWeight *weights = functions_by_symbol(profile);
    double no_symbol = 0;
    double unlisted = profile->total;
    for (SymbolId symbol = 0; symbol < profile->symbols->count; symbol++) {
        const FrameKind kind = profile_symbol(profile, symbol)->kind;
        no_symbol += kind == KIND_NO_SYMBOL ? weights[symbol].self : 0;
        unlisted -= kind != KIND_PLACEHOLDER ? weights[symbol].self : 0;
    }
    if (profile_share(profile, no_symbol) >= MUCH_UNNAMED)
        say(writer->summary.rest, "Code with no symbol takes %s.",
            writer_share(writer, no_symbol).text);
    if (profile_share(profile, unlisted) >= MUCH_UNNAMED && !profile->is_filtered)
        say(writer->summary.rest, "For %s, the input names no function.",
            writer_share(writer, unlisted).text);
}

/* Splits `profile`, which is the writer's or the part of it that ran, in a sentence that goes to
 * `text`. With no calls, or no categories, it goes by the functions themselves. */
static void say_split(SummaryWriter *writer, GString *text, const Profile *profile,
                      const Groups *categories)
{
    const bool is_whole = profile == writer->profile;
    g_autoptr(Ranking) ranked = ranking_of(profile);
    g_autoptr(GArray) parts =
        categories && (profile_has_calls(profile) || !categories->are_functions)
            ? parts_of_categories(writer, profile, categories)
            : g_array_new(false, false, sizeof(SplitPart));
    const bool is_by_self = parts->len == 0;
    if (is_by_self)
        add_hottest_functions(writer, ranked, parts);
    if (parts->len == 0) {
        say(text, "No stack ends in a function with a name.");
        return;
    }
    const SymbolId largest = g_array_index(parts, SplitPart, 0).function;
    if (largest != NO_SYMBOL && profile_symbol(profile, largest)->kind != KIND_COMMAND)
        set_path(writer, heaviest_node_of(profile, largest, RANK_BY_TOTAL),
                 is_whole ? "Path to the largest part"
                          : "Path to the largest part, with its waits");
    const size_t named = MAX(count_leading(writer, parts), 1);
    say(text, "%s, %s.", is_whole ? writer_whole(writer) : "Of the whole",
        list_parts(writer, parts, named, is_whole ? " is" : " is running"));
    if (!is_by_self && has_hot_spot(profile, ranked))
        say_hot_spot(writer, text, &ranked->rows[0]);
    if (is_whole)
        say_further(writer, parts, named);
    if (is_by_self && ranked->has_totals)
        say(writer->summary.rest, "These shares leave out callees.");
}

/* Waits. */

static int compare_terms(gconstpointer left, gconstpointer right)
{
    return COMPARE(((const SplitTerm *)right)->weight, ((const SplitTerm *)left)->weight);
}

static void add_term(const SummaryWriter *writer, GArray *terms, const char *words, double weight)
{
    if (profile_share(writer->profile, weight) >= MIN_MENTIONED || (terms->len == 0 && weight > 0))
        g_array_append_vals(terms, &(SplitTerm){words, weight}, 1);
}

static const char *sleep_words(const SummaryWriter *writer, const Sleep *sleep)
{
    return sleep->place == NO_SYMBOL ? kind_name(sleep->kind)
                                     : writer_printf(writer, "%s in %s", kind_name(sleep->kind),
                                                     writer_name(writer, sleep->place));
}

/* Past the few that a sentence can name, they need no names. */
static GArray *parts_of_sleeps(const SummaryWriter *writer, const GArray *sleeps)
{
    GArray *parts = g_array_new(false, false, sizeof(SplitPart));
    for (guint i = 0; i < sleeps->len; i++) {
        const Sleep sleep = g_array_index(sleeps, Sleep, i);
        const SplitPart part = {i < MAX_IN_LEAD + MAX_FURTHER ? sleep_words(writer, &sleep) : NULL,
                                sleep.weight, sleep.place, false};
        g_array_append_val(parts, part);
    }
    return parts;
}

/* "42% is asleep in back_off, 30% in look_up_price and 20% running": the largest first, and the
 * kind of a wait only where it changes. */
static const char *list_waits(const SummaryWriter *writer, const WaitSplit *split,
                              const GArray *sleeps, size_t named)
{
    g_autoptr(GArray) terms = g_array_new(false, false, sizeof(SplitTerm));
    double others = 0;
    for (guint i = 0; i < sleeps->len; i++) {
        const SplitPart *sleep = &g_array_index(sleeps, SplitPart, i);
        if (i < named)
            add_term(writer, terms, sleep->name, sleep->weight);
        else
            others += sleep->weight;
    }
    add_term(writer, terms, "running", split->running);
    add_term(writer, terms, kind_name(KIND_RUNNABLE), split->runnable);
    g_array_sort(terms, compare_terms);
    if (profile_share(writer->profile, others) >= MIN_FURTHER_WAIT || terms->len == 0)
        add_term(writer, terms, named > 0 ? "in other waits" : "in small waits", others);
    SplitTerm *items = (SplitTerm *)(void *)terms->data;
    for (guint i = terms->len; i-- > 1;) {
        const char *place = strstr(items[i].words, " in ");
        if (place && strncmp(items[i].words, items[i - 1].words,
                             (size_t)(place - items[i].words) + strlen(" in ")) == 0)
            items[i].words = place + 1;
    }
    return writer_terms(writer, items, terms->len, " is");
}

static void say_further_waits(const SummaryWriter *writer, const GArray *sleeps, size_t first)
{
    size_t end = first;
    while (end < MIN(sleeps->len, first + MAX_FURTHER) &&
           share_of_part(writer, sleeps, end) >= MIN_FURTHER_WAIT)
        end++;
    SplitTerm terms[MAX_FURTHER];
    for (size_t i = first; i < end; i++) {
        const SplitPart *sleep = &g_array_index(sleeps, SplitPart, i);
        terms[i - first] = (SplitTerm){sleep->name, sleep->weight};
    }
    if (end > first)
        say(writer->summary.rest, "Those other waits include %s.",
            writer_terms(writer, terms, end - first, ""));
}

static void say_longest(const SummaryWriter *writer, const GArray *sleeps)
{
    Sleep longest = {0};
    for (guint i = 0; i < sleeps->len; i++) {
        if (g_array_index(sleeps, Sleep, i).longest > longest.longest)
            longest = g_array_index(sleeps, Sleep, i);
    }
    if (longest.longest > 0)
        say(writer->summary.rest, "The longest single wait was %s %s.",
            number_with_unit(longest.longest, UNIT_MICROSECONDS).text,
            sleep_words(writer, &longest));
}

/* The split of the running belongs to the lead only where no sleep is larger. Categories that the
 * user named split all of the time. */
static void describe_waits(SummaryWriter *writer, const WaitSplit *split, const Groups *categories)
{
    const Profile *profile = writer->profile;
    Summary *summary = &writer->summary;
    const Sleep first =
        split->sleeps->len > 0 ? g_array_index(split->sleeps, Sleep, 0) : (Sleep){0};
    const bool sleeps_most = first.weight > split->running;
    g_autoptr(GArray) sleeps = parts_of_sleeps(writer, split->sleeps);
    const size_t named = count_leading(writer, sleeps);
    say(summary->lead, "%s, %s.", writer_whole(writer), list_waits(writer, split, sleeps, named));
    say_further_waits(writer, sleeps, named);
    if (categories && !categories->are_functions) {
        say_split(writer, summary->rest, profile, categories);
    } else if (profile_share(profile, split->running) >= MIN_IN_LEAD) {
        g_autoptr(Profile) running = profile_without_waits(profile);
        g_autoptr(Groups) own = categories_new(&(const Profile *){running}, 1, (Grouping){0}, 0, 0);
        say_split(writer, sleeps_most ? summary->rest : summary->lead, running, own);
    }
    say_longest(writer, split->sleeps);
    if (sleeps_most)
        set_path(writer, first.heaviest_wait, "Where it waited most");
    summary->needs_timeline = profile_has_times(profile) && !profile_has_waits(profile);
}

/* Those of latencytop, whose waits have no kinds. */
static void describe_wait_sites(SummaryWriter *writer)
{
    const Profile *profile = writer->profile;
    g_autoptr(GArray) by_total = waits_name(profile);
    const NamedWait *heaviest = &g_array_index(by_total, NamedWait, 0);
    const NamedWait *longest = heaviest;
    for (const NamedWait *wait = heaviest; wait < heaviest + by_total->len; wait++)
        longest = wait->site.longest > longest->site.longest ? wait : longest;
    g_autofree char *heaviest_label =
        wait_label(profile_symbol(profile, heaviest->leaf)->name, heaviest->caller);
    g_autofree char *longest_label =
        wait_label(profile_symbol(profile, longest->leaf)->name, longest->caller);
    say(writer->summary.lead, "Tasks waited most in %s: %s in %s %s.", heaviest_label,
        number_with_unit(heaviest->site.total, UNIT_MICROSECONDS).text,
        number_grouped(heaviest->site.count).text, heaviest->site.count == 1 ? "wait" : "waits");
    say(writer->summary.rest, "The longest single wait was %s, %s%s.",
        number_with_unit(longest->site.longest, UNIT_MICROSECONDS).text,
        heaviest->site.node == longest->site.node ? "also there" : "in ",
        heaviest->site.node == longest->site.node ? "" : longest_label);
    set_path(writer, heaviest->site.node, "Where it waited most");
}

void describe_stacks(SummaryWriter *writer, const Groups *categories)
{
    const Profile *profile = writer->profile;
    g_autoptr(WaitSplit) split = metric_adds_up(profile->metric) ? wait_split_new(profile) : NULL;
    if (split) {
        describe_waits(writer, split, categories);
    } else if (profile_has_waits(profile)) {
        describe_wait_sites(writer);
        return;
    } else {
        say_split(writer, writer->summary.lead, profile, categories);
    }
    say_unnamed(writer);
}
