/* The weights of one metric of an input: on its stacks, or in the rows of its table. */
#pragma once

#include "model/distribution.h"
#include "model/input.h"
#include "model/numbers.h"
#include "model/table.h"
#include "model/times.h"
#include "model/transform.h"

typedef struct {
    SymbolId symbol;
    double self;
    double total; /* with callees, each stack counted once */
    double calls; /* how often it was called; 0 if the input does not count calls */
} FunctionWeight;

/* All calls of one function by another, from an input that has no stacks. */
typedef struct {
    SymbolId caller;
    SymbolId callee;
    double weight; /* of the callee and all below it, during these calls */
    double count;  /* 0 if not known */
} CallWeight;

typedef struct {
    NodeId node;
    double self;
} StackWeight;

/* One of the repeated runs of which a profile is the mean. */
typedef struct {
    GArray *stacks; /* StackWeight; nodes may repeat */
    double total;
    double samples;
    double elapsed; /* as that of an Input */
} RunWeights;

/* The waits of one whole stack, in microseconds. */
typedef struct {
    NodeId node;
    double count;
    double total;
    double longest;
} WaitSite;

struct Profile {
    Input *input; /* which outlives it */
    Metric metric;
    /* The whole of which every percentage is a share; the tree may hold only part of it.
     * NAN if there is none. */
    double total;
    double samples; /* how many were taken, or 0 if that is not known */
    bool samples_are_rounded;
    /* Where samples differ much in weight, as sampled allocations do: the weight of the one that a
     * byte typically lies in, which is the sum of their squares over their sum. Else 0. */
    double lump;
    bool is_reversed;  /* stacks run from the leaf to the callers */
    bool is_filtered;  /* the user's options kept only some stacks, frames or rows */
    double operations; /* what --per divided the weights by, or 0 */

    Symbols *symbols;
    CallTree *tree; /* for a table: the chosen column, as stacks of one frame */
    Table *table;   /* NULL for stacks */
    /* FunctionWeight: figures that the input itself gives, which are better than sums over its
     * pruned tree. Repeats of a symbol add up; a field that it does not give is NAN. */
    GArray *stated;
    GArray *waits; /* WaitSite; empty unless this is a profile of latency. Nodes may repeat. */
    /* CallWeight. An input that has these has no stacks: `stated` and `calls` are exact, and its
     * tree is an estimate. Pairs may repeat. */
    GArray *calls;
    /* FunctionWeight of frames that have a line, with `total` NAN where it is not known. A parser
     * sets this only if its tree lacks the lines; projection fills it for the others. */
    GArray *lines;
    GArray *runs; /* RunWeights; empty for a single run. For rows see table_spread(). */
    Times *times; /* NULL unless they were asked for and the input has them */
    /* NULL unless the input is a distribution, or durations were asked for and it has them. One
     * that is a distribution also has a row for each of its buckets, with a count. */
    Distributions *distributions;
};

/* An empty one that shares `symbols`. The caller owns it; see also input_add_profile(). */
Profile *profile_new(Input *input, Symbols *symbols);
void profile_free(Profile *profile);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Profile, profile_free)

/* The one way in for what was measured. A profile of rows takes only the time from it. */
static inline void profile_add_sample(Profile *profile, const Sample *sample)
{
    if (!sample->is_snapshot)
        tree_add(profile->tree, sample->stack, sample->weight);
    if (profile->times && sample->has_time)
        times_add(profile->times, sample);
}

/* The same for how long one call or wait took, where `distributions` has been set. */
static inline void profile_add_duration(Profile *profile, SymbolId name, double duration)
{
    distribution_add_value(distributions_series(profile->distributions, name)->values, duration, 1);
}

/* Takes the new tree, and moves waits, runs and times to its nodes. */
void profile_adopt(Profile *profile, Transformed transformed);

/* Renames the frames of its stacks, by SymbolId, and nothing else. */
void profile_rename_frames(Profile *profile, const SymbolId *renamed);

/* Puts the profile on the table `symbols`, where its symbol `id` is `mapped[id]`. What gets the
 * same symbol is added up. Rows that map to NO_SYMBOL go. Returns NO_SYMBOL, or else the name of
 * rows that cannot be added, and then leaves the profile as it was. */
SymbolId profile_map_symbols(Profile *profile, Symbols *symbols, const SymbolId *mapped);

/* Sorts the rows of its table by their `parameter`. */
void profile_order_rows(Profile *profile);

/* Multiplies every weight. */
void profile_scale(Profile *profile, double factor);

/* A copy that shares the input and the symbols, and has no distributions. The caller owns it. */
Profile *profile_copy(const Profile *profile);

/* Only its stacks, merged from the leaf as transform_reverse() does. The caller owns it. */
Profile *profile_reversed(const Profile *profile, double min_weight);

/* To be called after the tree or the table has changed: derives a table's tree and sums weights. */
void profile_sum(Profile *profile);

/* The input's first profile of that quantity, or NULL. */
const Profile *input_find_profile(const Input *input, Quantity quantity);

/* The limit that a part of the profile has passed, or NULL. */
const char *profile_exceeded(const Profile *profile);

/* For each SymbolId, whether the profile refers to it. Commands always count, since only the times
 * may refer to a thread. Free with g_free(). */
bool *profile_used_symbols(const Profile *profile);

/* The unit of a row, which may have its own or be NO_ROW. */
const char *profile_row_unit(const Profile *profile, size_t row);

/* What a profile has. Charts and exports ask these, never its format. */

static inline bool profile_has_rows(const Profile *profile)
{
    return profile->table != NULL;
}

static inline bool profile_has_waits(const Profile *profile)
{
    return profile->waits->len > 0;
}

/* Its metric is the longest wait of each stack. That is a reading, so a node's total means nothing.
 */
static inline bool profile_has_longest_waits(const Profile *profile)
{
    return profile_has_waits(profile) && !metric_adds_up(profile->metric);
}

static inline bool profile_is_distribution(const Profile *profile)
{
    return profile->distributions && profile->distributions->are_primary;
}

static inline bool profile_has_times(const Profile *profile)
{
    return profile->times != NULL;
}

static inline bool profile_has_estimated_stacks(const Profile *profile)
{
    return profile->calls->len > 0;
}

/* Its functions have figures of their own, and its stacks hold only part of those. */
static inline bool profile_has_pruned_stacks(const Profile *profile)
{
    return profile->stated->len > 0 && !profile_has_estimated_stacks(profile);
}

static inline size_t profile_run_count(const Profile *profile)
{
    return MAX(profile->runs->len, 1);
}

/* What its rows or stacks do that keeps them from being added: "overlap", "differ in unit" or "are
 * readings". NULL if they add up. */
const char *profile_why_no_sum(const Profile *profile);

/* Of any column of its table. */
static inline Metric profile_column_metric(const Profile *profile, size_t column)
{
    return column == profile->table->chosen ? profile->metric
                                            : *table_metric(profile->table, column);
}

/* Whether there is anything to show. Among readings zero is a value, as in "0 allocs/op". */
bool profile_has_values(const Profile *profile);

/* False where every stack is a single function, with or without its command and inlined callees. */
bool profile_has_calls(const Profile *profile);

/* True for stacks that count two different events, whose unit "events" is alike only in name. */
bool profile_events_differ(const Profile *a, const Profile *b);

/* `weight` in percent of the total; NAN if there is no total. */
static inline double profile_share(const Profile *profile, double weight)
{
    return weight / profile->total * 100;
}

static inline const Symbol *profile_symbol(const Profile *profile, SymbolId symbol)
{
    return &profile->symbols->items[symbol];
}

static inline const Node *profile_node(const Profile *profile, NodeId node)
{
    return &profile->tree->nodes[node];
}

/* The symbol of a node other than ROOT. */
static inline const Symbol *profile_frame(const Profile *profile, NodeId node)
{
    return profile_symbol(profile, profile_node(profile, node)->symbol);
}
