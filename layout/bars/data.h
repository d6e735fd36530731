/* What a bar chart is about, before any of it is placed: the rows, functions or wait sites of all
 * its inputs. */
#pragma once

#include "analysis/categories.h"
#include "layout/chart.h"

typedef enum {
    BARS_OF_ROWS,
    BARS_OF_FUNCTIONS,
    BARS_OF_WAITS,
} BarKind;

/* What one input says of a row; all zeros if it does not have it. */
typedef struct {
    double value;     /* of a function, its self weight; NAN if it was not counted */
    double total;     /* of a function, with its callees; NAN for a sum of several */
    double margin;    /* of `value`, as analysis/runs.h has it; 0 for none */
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
    double calls;
    WaitSite waits;
    bool stands_out; /* a table's row whose change is no noise */
    double sort_key;
} BarRow;

/* The rows under the ranked ones. */
typedef enum {
    SUM_OTHERS,
    SUM_NO_SYMBOL,
    SUM_NO_FUNCTION, /* stacks that are only a command, as --hide can leave them */
} SumKind;

enum { SUM_COUNT = SUM_NO_FUNCTION + 1 };

typedef struct {
    BarKind kind;
    Groups *groups;
    Categories *categories; /* for the colours of a single input by category; else NULL */
    const Profile *series[SERIES_COUNT];
    size_t series_count;
    const Comparison *comparison; /* or NULL */

    bool has_shares;    /* every series has a total */
    bool is_normalized; /* shares are drawn, not weights */
    bool has_totals;    /* some function of a single input weighs more with its callees */
    bool has_margins;
    bool has_mixed_units;
    bool has_matches;
    bool can_be_summed;
    bool keeps_order;

    BarRow *rows; /* the most important first: causes, then the largest value or change */
    size_t count;
    BarRow sums[SUM_COUNT];
    SeriesValue *values;
    GStringChunk *strings;
} BarData;

/* Borrows the input's profiles, of which there are at most SERIES_COUNT. */
BarData *bar_data_new(const ChartInput *input, const ChartOptions *options);
void bar_data_free(BarData *data);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BarData, bar_data_free)

static inline bool bar_data_is_grouped(const BarData *data)
{
    return data->groups->map != NULL;
}

/* False for categories and threads, which take whole stacks. */
static inline bool bar_data_is_of_self(const BarData *data)
{
    return data->kind == BARS_OF_FUNCTIONS &&
           (!data->groups->map || data->groups->map->follows_leaf);
}

/* Causes are ranked apart only where they are not simply the rows that changed. */
static inline bool bar_data_has_causes(const BarData *data)
{
    return data->comparison && data->kind == BARS_OF_FUNCTIONS && !bar_data_is_grouped(data);
}

static inline const char *bar_unit(const BarData *data, const BarRow *row, size_t series)
{
    return row->values[series].unit ? row->values[series].unit : data->series[series]->unit;
}

/* What `count` rows are called before any grouping: "row", "functions". */
const char *bar_noun(const BarData *data, size_t count);

/* In a comparison: of a cause with its callees, else of the row's value. */
Change bar_change(const BarData *data, const BarRow *row);

/* Adds a row's value to that of a sum. One that was not counted adds nothing. */
void series_value_add(SeriesValue *sum, double value);

/* A total order. */
int bar_compare_names(const BarRow *a, const BarRow *b);
