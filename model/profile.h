/* One input, as read: its stacks or its table, what the numbers mean, and what it lacks. */
#pragma once

#include "model/numbers.h"
#include "model/table.h"
#include "model/times.h"
#include "model/transform.h"

typedef enum {
    NOTE_LIMIT,     /* something that the input does not say */
    NOTE_DAMAGE,    /* a fault of the input, which is also a warning */
    NOTE_SELECTION, /* what the user's options changed */
} NoteKind;

typedef struct {
    char *text; /* a short sentence, with its full stop */
    NoteKind kind;
    size_t line;         /* of the input, or 0 */
    bool names_input;    /* in a merged profile: it already says which inputs it is about */
    bool tells_reversal; /* it no longer holds once the stacks are turned back */
} Note;

/* Where the data came from, such as "Kernel" and "6.1.0". */
typedef struct {
    char *label;
    char *value;
} Fact;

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
} RunWeights;

/* The waits of one whole stack, in microseconds. */
typedef struct {
    NodeId node;
    double count;
    double total;
    double longest;
} WaitSite;

/* The name of a profile that came through a pipe, which is no use as a title. */
#define PROFILE_STANDARD_INPUT "standard input"

typedef struct Profile Profile;
struct Profile {
    char *name;         /* what the user calls it: the file's base name, or a --label */
    char *title;        /* the input's own title, or NULL */
    const char *format; /* as --from names it */

    GPtrArray *metrics; /* char *: all that --metric could choose */
    char *metric;       /* the one that was read, or NULL if the input names none */
    const char *unit;   /* from unit_canonical() */
    bool unit_is_stated;
    /* The whole of which every percentage is a share; the tree may hold only part of it.
     * NAN if there is none. */
    double total;
    double samples; /* how many were taken, or 0 if that is not known */
    bool samples_are_rounded;
    bool is_reversed;      /* stacks run from the leaf to the callers */
    bool is_filtered;      /* the user's options kept only some stacks, frames or rows */
    bool is_exact;         /* every run gives these weights, as with counted instructions */
    double elapsed;        /* seconds by the clock, or 0 if the input does not say */
    double operations;     /* what --per divided the weights by, or 0 */
    unsigned summed_count; /* how many inputs were added up to make it; 0 for one */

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

    GArray *notes;     /* Note */
    GArray *facts;     /* Fact */
    Profile *baseline; /* for an input that holds both sides of a comparison; else NULL */
};

Profile *profile_new(const char *name);
void profile_free(Profile *profile);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Profile, profile_free)

/* These clean the text that they are given, and ignore a repeat. */
void profile_note(Profile *profile, NoteKind kind, size_t line, const char *format, ...)
    G_GNUC_PRINTF(4, 5);
void profile_add_fact(Profile *profile, const char *label, Span value);
void profile_set_title(Profile *profile, Span title);
void profile_set_unit(Profile *profile, const char *unit);

bool profile_has_note(const Profile *profile, const char *text);

/* The one way in for what was measured. A profile of rows takes only the time from it. */
static inline void profile_add_sample(Profile *profile, const Sample *sample)
{
    if (!sample->is_snapshot)
        tree_add(profile->tree, sample->stack, sample->weight);
    if (profile->times && sample->has_time)
        times_add(profile->times, sample);
}

/* Takes the new tree, and moves waits, runs and times to its nodes. */
void profile_adopt(Profile *profile, Transformed transformed);

/* Renames the frames of its stacks, by SymbolId, and nothing else. */
void profile_rename_frames(Profile *profile, const SymbolId *renamed);

/* Puts the profile on the table `symbols`, where its symbol `id` is `mapped[id]`. What gets the
 * same symbol is added up. Rows that map to NO_SYMBOL go. Returns NO_SYMBOL, or else the name of
 * rows that overlap or differ in unit, and then leaves the profile as it was. */
SymbolId profile_map_symbols(Profile *profile, Symbols *symbols, const SymbolId *mapped);

/* Multiplies every weight. */
void profile_scale(Profile *profile, double factor);

/* A copy that shares the symbols, and has no baseline. */
Profile *profile_copy(const Profile *profile);

/* To be called after the tree or the table has changed: derives a table's tree and sums weights. */
void profile_sum(Profile *profile);

/* The limit that a part of the profile has passed, or NULL. */
const char *profile_exceeded(const Profile *profile);

/* For each SymbolId, whether the profile refers to it. Commands always count, since only the times
 * may refer to a thread. Free with g_free(). */
bool *profile_used_symbols(const Profile *profile);

/* The unit of a row, which may have its own or be NO_ROW; and that of a function or a row by name.
 */
const char *profile_row_unit(const Profile *profile, size_t row);
const char *profile_unit_of(const Profile *profile, SymbolId symbol);

/* What a profile has. Charts and exports ask these, never its format. */

static inline bool profile_has_rows(const Profile *profile)
{
    return profile->table != NULL;
}

static inline bool profile_has_waits(const Profile *profile)
{
    return profile->waits->len > 0;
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

/* False where every stack is a single function, with or without its command. */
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
