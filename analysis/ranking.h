/* The one ranking: the rows, functions, groups or wait sites of some inputs, the most important
 * first. Bars, `table` and the report's lists all show it. */
#pragma once

#include "analysis/comparison/comparison.h"
#include "analysis/groups/groups.h"
#include "model/numbers.h"

typedef enum {
    RANKS_TABLE_ROWS,
    RANKS_FUNCTIONS,
    RANKS_WAIT_SITES,
} RankingKind;

typedef struct {
    Grouping grouping;
    RankBy by;
    const GArray *highlight; /* Pattern, or NULL */
    bool normalize;          /* several inputs are ranked by their shares */
    bool keeps_order;        /* that of the input */
    /* A chart gets rows for wait sites and causes, margins, and of several series only functions
     * with weight of their own. A list gets every function, and nothing else. */
    bool is_for_chart;
    bool lists_waits; /* a list too has rows for the scheduler's waits, as a chart always does */
} RankOptions;

/* What one input says of a row; all zeros if it does not have it. */
typedef struct {
    double value;     /* of a function, its self weight; NAN if it was not counted */
    double total;     /* of a function, with its callees; NAN for a sum of several */
    double margin;    /* of `value`, as analysis/runs/runs.h has it; 0 for none */
    double calls;     /* 0 if the input does not count them */
    const char *unit; /* where rows differ in unit; else NULL */
    bool is_listed;
} SeriesValue;

typedef struct {
    const char *name;
    const char *caller;     /* of a wait site or a cause; else NULL */
    const Symbol *function; /* if `name` is one, and so has shorter forms; else NULL */
    SymbolId symbol;        /* NO_SYMBOL for a sum and for a site's stack */
    uint32_t position;      /* from the top, if all were shown */
    bool is_sum;
    bool is_match;
    const Cause *cause;  /* or NULL */
    SeriesValue *values; /* one for each series */
    WaitSite waits;
    /* Of the scheduler's waits that the row sums; else KIND_UNSTATED. Among functions such a row is
     * "asleep in back_off", and its symbol is that of [asleep]. */
    FrameKind wait_kind;

    bool stands_out; /* a table's row whose change is no noise */
    bool decides;    /* it fails the gate */
    double sort_keys[2];
} RankedRow;

/* The rows under the ranked ones. */
typedef enum {
    SUM_OTHERS,
    SUM_NO_SYMBOL,
    SUM_NO_FUNCTION, /* stacks that are only a command, as --hide can leave them */
} SumKind;

enum { SUM_COUNT = SUM_NO_FUNCTION + 1 };

typedef struct {
    RankingKind kind;
    RankOptions options;
    Groups *groups; /* NULL where nothing is summed */
    uint32_t
        *members; /* how many functions or rows each group sums; NULL for threads and categories */
    /* The baseline first. Where there are groups, these and the comparison are of those. */
    const Profile **series;
    size_t series_count;
    const Comparison *comparison; /* or NULL */

    bool has_shares;    /* every series has a total */
    bool is_normalized; /* shares are drawn, not weights */
    bool has_totals;    /* some function of a single input weighs more with its callees */
    bool has_waits;     /* of the scheduler's kinds, which are not summed into groups */
    bool has_margins;
    bool has_mixed_units;
    bool has_matches;
    bool can_be_summed;
    bool keeps_order;

    RankedRow *rows; /* the most important first: causes, then the largest value or change */
    size_t count;
    RankedRow sums[SUM_COUNT];
    SeriesValue *values;
    GStringChunk *strings;
    GPtrArray *regrouped;
    Comparison *own_comparison;
} Ranking;

/* The profiles share their symbols, have passed groups_check(), and outlive the result.
 * `comparison` may be NULL; if given, its `after` is the only profile, and rows rank by change. */
Ranking *ranking_new(const Profile *const *profiles, size_t count, const Comparison *comparison,
                     RankOptions options);
void ranking_free(Ranking *ranking);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Ranking, ranking_free)

/* The functions or rows of one profile, by their self weight. */
static inline Ranking *ranking_of(const Profile *profile)
{
    return ranking_new(&profile, 1, NULL, (RankOptions){.by = RANK_BY_SELF});
}

/* Ranks the rows anew, by the self weight of one series alone. */
void ranking_sort_by_series(Ranking *ranking, size_t series);

static inline const Symbol *ranked_symbol(const Ranking *ranking, const RankedRow *row)
{
    return profile_symbol(ranking->series[0], row->symbol);
}

static inline double series_weight(SeriesValue value, RankBy by)
{
    return by == RANK_BY_SELF ? value.value : value.total;
}

static inline bool ranking_is_grouped(const Ranking *ranking)
{
    return ranking->groups != NULL;
}

/* False for categories and threads, which take whole stacks. */
static inline bool ranking_is_of_self(const Ranking *ranking)
{
    return ranking->kind == RANKS_FUNCTIONS && (!ranking->groups || ranking->groups->follows_leaf);
}

/* Causes are ranked apart only where they are not simply the rows that changed. */
static inline bool ranking_has_causes(const Ranking *ranking)
{
    return ranking->options.is_for_chart && ranking->comparison &&
           ranking->kind == RANKS_FUNCTIONS && !ranking_is_grouped(ranking);
}

static inline const char *ranking_unit(const Ranking *ranking, const RankedRow *row, size_t series)
{
    return row->values[series].unit ? row->values[series].unit
                                    : ranking->series[series]->metric.unit;
}

/* A weight of the row as a column shows it; `margin` may be 0. Counters differ in unit, so each
 * prints its own, unless its name gives that. */
NumberText ranking_weight_text(const Ranking *ranking, const RankedRow *row, size_t series,
                               double weight, double margin);

/* What `count` rows are called before any grouping: "row", "functions". */
const char *ranking_noun(const Ranking *ranking, size_t count);

/* In a comparison: of a cause with its callees, else of the row's value. */
Change ranking_change(const Ranking *ranking, const RankedRow *row);

/* Adds a row's value to that of a sum. One that was not counted adds nothing. */
void series_value_add(SeriesValue *sum, double value);

/* A total order. */
int ranked_row_compare_names(const RankedRow *a, const RankedRow *b);
