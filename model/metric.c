#include "model/metric.h"

#include "model/text.h"

enum { MAX_NAME_BYTES = 1000 };

Metric metric_default(void)
{
    return (Metric){.unit = unit_canonical(UNIT_SAMPLES)};
}

/* perf's modifiers and terms, as in `cpu-clock:u` and `cpu-clock/freq=99/`, change nothing. */
static Quantity quantity_named(const char *name)
{
    static const struct {
        const char *name;
        Quantity quantity;
    } known[] = {
        {"cpu", QUANTITY_CPU_TIME},
        {"cpu-clock", QUANTITY_CPU_TIME},
        {"cpu-profile", QUANTITY_CPU_TIME},
        {"cpu-time", QUANTITY_CPU_TIME},
        {"task-clock", QUANTITY_CPU_TIME},
        {METRIC_NAME_OFF_CPU, QUANTITY_WAITING},
        {METRIC_NAME_WALL, QUANTITY_WALL_TIME},
        {METRIC_NAME_ELAPSED, QUANTITY_ELAPSED},
    };
    const Span bare = {name, strcspn(name, ":/")};
    for (size_t i = 0; i < G_N_ELEMENTS(known); i++) {
        if (span_is(bare, known[i].name))
            return known[i].quantity;
    }
    return QUANTITY_OTHER;
}

void metric_set_name(Metric *metric, Span name)
{
    metric->name = text_intern(span_head(name, MAX_NAME_BYTES));
    metric->quantity = quantity_named(metric->name);
}

void metric_name_column(Metric *metric, const char *clean_name)
{
    static const char *const allocations[] = {"B/op",      "allocs/op",          "allocs_per_iter",
                                              "Allocated", "gc.alloc.rate.norm", NULL};
    metric->name = g_intern_string(clean_name);
    if (!metric_adds_up(*metric) && g_strv_contains(allocations, clean_name))
        metric->quantity = QUANTITY_ALLOCATION;
}

void metric_set_unit(Metric *metric, const char *unit)
{
    metric->unit = unit_canonical(unit);
    metric->unit_is_stated = true;
    if (unit_is_rate(metric->unit))
        metric_make_rate(metric);
}

void metric_make_rate(Metric *metric)
{
    metric->kind = METRIC_READING;
    metric->better = BETTER_HIGHER;
}
