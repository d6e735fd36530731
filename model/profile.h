/* One input, as read: its stacks or its table, what the numbers mean, and what it lacks. */
#pragma once

#include "model/table.h"
#include "model/tree.h"
#include "model/units.h"

typedef enum {
    NOTE_LIMIT,     /* something that the input does not say */
    NOTE_DAMAGE,    /* a fault of the input, which is also a warning */
    NOTE_SELECTION, /* what the user's options changed */
} NoteKind;

typedef struct {
    char *text; /* a short sentence, with its full stop */
    NoteKind kind;
    size_t line;      /* of the input, or 0 */
    bool names_input; /* in a merged profile: it already says which inputs it is about */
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
} FunctionWeight;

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
    bool is_reversed; /* stacks run from the leaf to the callers */

    Symbols *symbols;
    CallTree *tree; /* for a table: the chosen column, as stacks of one frame */
    Table *table;   /* NULL for stacks */
    /* FunctionWeight: figures that the input itself gives, which are better than sums over its
     * pruned tree. Repeats of a symbol add up; a field that it does not give is NAN. */
    GArray *stated;
    GArray *waits; /* WaitSite; empty unless this is a profile of latency. Nodes may repeat. */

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

/* To be called after the tree or the table has changed: derives a table's tree and sums weights. */
void profile_sum(Profile *profile);

/* The limit that a part of the profile has passed, or NULL. */
const char *profile_exceeded(const Profile *profile);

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
