#include "parsers/perf/data/depth_limit.h"

#include "parsers/perf/data/record_queue.h"

enum { DEFAULT_LIMIT = 127 };

struct DepthLimit {
    const Recording *recording;
    bool is_mapped;
    RecordQueue *ahead; /* NULL until it is needed, and after the last record */
    RawStack *stack;

    /* The longest chains so far. */
    size_t longest;
    size_t longest_count;
    uint64_t outermost; /* of the first of them */
    bool end_apart;
    bool end_in_recursion;
};

/* Most recordings have no chain as long as the default, and should not be read twice. So below it,
 * only the numbers that people choose are tried. */
static bool may_be_limit(size_t count)
{
    return count >= DEFAULT_LIMIT || count == 32 || count == 50 || count == 64 || count == 100;
}

/* Whole stacks of one depth end in the same place, such as the call of main. Those that were cut
 * end here and there or, in a recursion, at an address that is also further in. */
static void see_chain(DepthLimit *limit, const RawStack *stack)
{
    const uint64_t outermost = stack->addresses[stack->count - 1];
    if (stack->count > limit->longest) {
        limit->longest = stack->count;
        limit->outermost = outermost;
        limit->longest_count = 0;
        limit->end_apart = limit->end_in_recursion = false;
    }
    limit->longest_count++;
    limit->end_apart |= outermost != limit->outermost;
    for (size_t i = 0; i + 1 < stack->count && !limit->end_in_recursion; i++)
        limit->end_in_recursion = stack->addresses[i] == outermost;
}

/* Whether the look ahead may stop, as it is known if `count` frames are the limit; going on would
 * add 30% to the time. A longer stack shows that they are not. They are if one ends inside a
 * recursion, as no whole stack does, or if 32 have that length and none has more: stacks that are
 * 127 deep by themselves are 128 deep about as often. */
static bool is_settled(const DepthLimit *limit, size_t count)
{
    enum { CHAINS_AT_A_LIMIT = 32 };
    if (limit->longest != count)
        return limit->longest > count;
    return limit->end_in_recursion ||
           (limit->end_apart && limit->longest_count >= CHAINS_AT_A_LIMIT);
}

static void look_for_longer(DepthLimit *limit, size_t count)
{
    if (!limit->stack) {
        limit->stack = g_new(RawStack, 1);
        limit->ahead =
            record_queue_new(limit->recording, limit->is_mapped, &(ReadOptions){.jobs = 1});
    }
    Record record;
    SampleFields fields;
    while (limit->ahead && !is_settled(limit, count)) {
        if (!record_queue_next(limit->ahead, &record)) {
            g_clear_pointer(&limit->ahead, record_queue_free);
        } else if (record.type == PERF_RECORD_SAMPLE && record.event &&
                   record.event->attributes.sample_max_stack == 0 &&
                   sample_parse(&record, &fields) &&
                   fields.chain.length / sizeof(uint64_t) >= limit->longest) {
            sample_read_chain(&record, &fields, limit->stack);
            if (limit->stack->count >= limit->longest)
                see_chain(limit, limit->stack);
        }
    }
}

bool depth_limit_is_reached(DepthLimit *limit, const Event *event, size_t count)
{
    if (event->attributes.sample_max_stack > 0)
        return count >= event->attributes.sample_max_stack;
    if (!may_be_limit(count))
        return false;
    look_for_longer(limit, count);
    return count == limit->longest &&
           (count == DEFAULT_LIMIT || limit->end_apart || limit->end_in_recursion);
}

DepthLimit *depth_limit_new(const Recording *recording, bool is_mapped)
{
    DepthLimit *limit = g_new(DepthLimit, 1);
    *limit = (DepthLimit){.recording = recording, .is_mapped = is_mapped};
    return limit;
}

void depth_limit_free(DepthLimit *limit)
{
    g_clear_pointer(&limit->ahead, record_queue_free);
    g_free(limit->stack);
    g_free(limit);
}
