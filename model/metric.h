/* What a number is: its name and unit, whether it adds up, and which way is better. */
#pragma once

#include "model/span.h"
#include "model/units.h"

/* Files of `save` hold this enum and the next two by number: see model/pprof.proto. */
typedef enum {
    METRIC_AMOUNT, /* time, bytes, counts: they add up, over stacks, rows and inputs */
    METRIC_SHARE,  /* parts of one whole, which --per does not divide */
    /* Rates, means, percentiles, maxima and scores. Two runs at 10,000 tps are not 20,000 tps, so
     * readings are never added, and have no total and no shares. */
    METRIC_READING,
} MetricKind;

/* In the order of the choices of --better. */
typedef enum {
    BETTER_UNSTATED, /* which is taken as lower */
    BETTER_HIGHER,
    BETTER_LOWER,
} Better;

/* What was measured. That decides the words of a sentence, and what a busy machine does to it. */
typedef enum {
    QUANTITY_OTHER,
    QUANTITY_CPU_TIME,
    QUANTITY_WAITING,    /* off the CPU */
    QUANTITY_WALL_TIME,  /* of every thread, on and off the CPU */
    QUANTITY_ELAPSED,    /* each moment of the run once: the critical path */
    QUANTITY_ALLOCATION, /* of a benchmark, which is gated beside its time */
    QUANTITY_TAIL,       /* a table's column of p99, which is gated beside its result too */
    QUANTITY_SPREAD,     /* a table's column that says how far another may be off */
} Quantity;

#define METRIC_NAME_ELAPSED "elapsed"
#define METRIC_NAME_WALL "wall"
#define METRIC_NAME_OFF_CPU "off-cpu"

/* Both texts are interned by GLib, so a metric is copied by assignment, and equal texts are equal
 * pointers. */
typedef struct {
    const char *name; /* NULL if the input names none */
    const char *unit; /* from unit_canonical() */
    MetricKind kind;
    Better better;
    Quantity quantity;
    bool unit_is_stated; /* else `unit` is a guess, which --unit replaces */
    bool is_exact;       /* nothing is sampled or timed, as with counted instructions */
} Metric;

/* An amount of samples with no name. */
Metric metric_default(void);

/* Cleans the name. Profilers agree on a few names, such as `cpu-clock`, and those also set the
 * quantity. */
void metric_set_name(Metric *metric, Span name);

/* Names a column of a table, once its kind is set. Readings such as `B/op` are allocations. */
void metric_name_column(Metric *metric, const char *clean_name);

/* States the unit. One of something for each second, such as `MB/s`, makes it a rate. */
void metric_set_unit(Metric *metric, const char *unit);

/* A reading of which more is better. */
void metric_make_rate(Metric *metric);

static inline bool metric_adds_up(Metric metric)
{
    return metric.kind != METRIC_READING;
}

/* A change in terms of cost: a rate that falls by 10% gives +10. */
static inline double metric_cost(Metric metric, double change)
{
    return metric.better == BETTER_HIGHER ? -change : change;
}
