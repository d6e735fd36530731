#include "parsers/perf/data/sample.h"

static inline uint64_t take_if(Cursor *cursor, const Event *event, uint64_t field, uint64_t absent)
{
    return event->attributes.sample_type & field ? take_u64(cursor) : absent;
}

static void take_thread_state(Cursor *cursor, const Event *event, SampleFields *fields)
{
    const struct perf_event_attr *attributes = &event->attributes;
    const uint64_t abi = take_u64(cursor);
    if (abi != PERF_SAMPLE_REGS_ABI_NONE) {
        fields->word_bytes = abi == PERF_SAMPLE_REGS_ABI_32 ? 4 : 8;
        fields->registers =
            take_words(cursor, (uint64_t)__builtin_popcountll(attributes->sample_regs_user));
    }
    const Span copy = take_bytes(cursor, take_u64(cursor));
    fields->stack = span_head(copy, copy.length > 0 ? take_u64(cursor) : 0);
    fields->stack_fills_copy = fields->stack.length == copy.length;
}

static inline bool has_thread_state(const Event *event)
{
    const uint64_t both = PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER;
    return (event->attributes.sample_type & both) == both;
}

bool sample_parse(const Record *record, SampleFields *fields)
{
    const Event *event = record->event;
    const struct perf_event_attr *attributes = &event->attributes;
    Cursor cursor = cursor_on(record->body);
    const Span head = take_words(&cursor, event->words_before_period);
    size_t at = (attributes->sample_type & PERF_SAMPLE_IDENTIFIER) != 0;
    uint32_t ids[] = {UINT32_MAX, UINT32_MAX};
    const uint64_t address = attributes->sample_type & PERF_SAMPLE_IP ? word_at(head, at++) : 0;
    if (attributes->sample_type & PERF_SAMPLE_TID)
        memcpy(ids, &(uint64_t){word_at(head, at)}, sizeof ids);
    *fields = (SampleFields){address, .pid = ids[0], .tid = ids[1]};
    fields->period = take_if(&cursor, event, PERF_SAMPLE_PERIOD,
                             event_has_periods(event) ? attributes->sample_period : 1);
    fields->chain = take_words(&cursor, take_if(&cursor, event, PERF_SAMPLE_CALLCHAIN, 0));
    if (attributes->sample_type & PERF_SAMPLE_RAW)
        fields->raw = take_bytes(&cursor, take_u32(&cursor));
    if (has_thread_state(event))
        take_thread_state(&cursor, event, fields);
    return !cursor.has_failed;
}

void sample_read_chain(const Record *record, const SampleFields *fields, RawStack *stack)
{
    const struct perf_event_attr *attributes = &record->event->attributes;
    const bool is_in_kernel =
        (record->misc & PERF_RECORD_MISC_CPUMODE_MASK) == PERF_RECORD_MISC_KERNEL;
    const size_t length = fields->chain.length / sizeof(uint64_t);
    size_t count = 0;
    size_t at = 0;
    /* Markers stand before the kernel's part and before the process's. What looks like one after
     * that is what code with no frame pointer left in its place. */
    for (uint64_t context = is_in_kernel ? PERF_CONTEXT_KERNEL : 0; at < length; at++) {
        const uint64_t word = word_at(fields->chain, at);
        if (word >= PERF_CONTEXT_MAX && context != PERF_CONTEXT_USER)
            context = word;
        else if (context == PERF_CONTEXT_USER || context == 0)
            break;
        else
            stack->addresses[count++] = word;
    }
    stack->kernel_count = count;
    if (at < length)
        memcpy(&stack->addresses[count], fields->chain.data + at * sizeof(uint64_t),
               (length - at) * sizeof(uint64_t));
    stack->count = count + length - at;
    stack->is_unwound = false;

    /* `--call-graph dwarf` leaves the process's callers out too, since it copies the stack. */
    const bool is_kernel_only =
        attributes->exclude_callchain_user && !has_thread_state(record->event);
    stack->end = !(attributes->sample_type & PERF_SAMPLE_CALLCHAIN) ? STACK_NOT_RECORDED
                 : is_kernel_only                                   ? STACK_KERNEL_ONLY
                                                                    : STACK_WHOLE;
    if (stack->count == 0) {
        stack->addresses[stack->count++] = fields->address;
        stack->kernel_count = is_in_kernel;
    }
}

void sample_add_kernel_leaf(const Record *record, const SampleFields *fields, RawStack *stack)
{
    if ((record->misc & PERF_RECORD_MISC_CPUMODE_MASK) != PERF_RECORD_MISC_KERNEL ||
        stack->kernel_count > 0 || record->event->attributes.type == PERF_TYPE_TRACEPOINT)
        return;
    memmove(&stack->addresses[1], stack->addresses, stack->count++ * sizeof *stack->addresses);
    stack->addresses[stack->kernel_count++] = fields->address;
}

/* A sample has the registers whose bits are set in `mask`, in order. */
static void load_registers(ThreadState *thread, uint64_t mask, Span values)
{
    const Architecture *architecture = thread->architecture;
    for (unsigned i = 0; i < architecture->register_count; i++) {
        const uint64_t bit = UINT64_C(1) << architecture->perf_numbers[i];
        const size_t index = (size_t)__builtin_popcountll(mask & (bit - 1));
        thread->registers[i] = mask & bit ? word_at(values, index) : 0;
    }
}

void sample_unwind(const Record *record, const SampleFields *fields, const char *machine,
                   const Process *process, Unwinder *unwinder, RawStack *stack)
{
    if (fields->word_bytes == 0 || stack->count > stack->kernel_count + 1)
        return;
    ThreadState thread = {architecture_named(machine, fields->word_bytes), .stack = fields->stack};
    load_registers(&thread, record->event->attributes.sample_regs_user, fields->registers);
    /* The kernel's own workers, as of io_uring, have a process's registers but none of its code. */
    if (thread.registers[thread.architecture->program_counter] == 0)
        return;
    size_t count = MAX_STACK_ADDRESSES - stack->kernel_count;
    const UnwindEnd end = unwind(unwinder, process->space, process->version, &thread,
                                 &stack->addresses[stack->kernel_count], &count);
    stack->count = stack->kernel_count + count;
    stack->is_unwound = true;
    stack->end = end == UNWIND_COMPLETE                                   ? STACK_WHOLE
                 : end == UNWIND_OUT_OF_STACK && fields->stack_fills_copy ? STACK_CUT_BY_COPY
                                                                          : STACK_CUT_BY_RULES;
}
