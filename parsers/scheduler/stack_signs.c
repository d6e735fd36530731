#include "parsers/scheduler/stack_signs.h"

#include "parsers/common/scan.h"

/* Beside the signs: whatever has been looked at, and __schedule(). */
enum { EXAMINED = 1 << 7, IS_THE_SWITCH = 1 << 6 };

struct StackSigns {
    const CallTree *tree;
    const Symbols *symbols;
    GArray *of_symbols; /* uint8_t */
    GArray *of_stacks;  /* uint8_t, by NodeId */
};

/* Each is the start of a kernel function's name. */
static const char *const INTERRUPTS[] = {
    "asm_sysvec_",
    "asm_common_interrupt",
    "apic_timer_interrupt",
    "hrtimer_interrupt",
    "do_IRQ",
    "handle_irq_",
    "irq_exit",
    "el1h_64_irq",
    "el0t_64_irq",
    NULL,
};
static const char *const KERNEL_LOCKS[] = {
    "kernel_clone", "_do_fork",     "wait_for_vfork",  "rwsem_down_",   "__mutex_lock",
    "rt_mutex_",    "percpu_rwsem", "synchronize_rcu", "__wait_rcu_gp", NULL,
};
/* A preemption comes through whichever interrupt happened to end, which says nothing. */
static const char *const SCHEDULER[] = {
    "__schedule",
    "preempt_schedule",
    "__cond_resched",
    "_cond_resched",
    "__switch_to",
    "finish_task_switch",
    "irqentry_exit",
    "raw_irqentry_exit",
    "exit_to_user_mode",
    "syscall_exit_to_user_mode",
    "asm_sysvec_",
    "asm_common_interrupt",
    NULL,
};

/* Only these have to be the kernel's: a program may have a schedule() of its own. */
static unsigned kernel_signs(Span name)
{
    const bool is_scheduler = span_is(name, "schedule") || span_is(name, "context_switch") ||
                              span_ends_with(name, "sched_switch") ||
                              span_starts_with_any(name, SCHEDULER);
    return (is_scheduler ? SIGN_SCHEDULER : 0) | (span_is(name, "__schedule") ? IS_THE_SWITCH : 0) |
           (span_starts_with_any(name, INTERRUPTS) ? SIGN_INTERRUPT : 0) |
           (span_starts_with_any(name, KERNEL_LOCKS) ? SIGN_KERNEL_LOCK : 0) |
           (span_is(name, "do_wait") ? SIGN_CHILD_WAIT : 0);
}

/* These match the system call and the C library's function, since either may lack its name. A
 * shell's `wait` suspends it until the signal of a child. */
static unsigned call_signs(Span name)
{
    const bool awaits_child = span_ends_with(name, "wait4") || span_ends_with(name, "waitid") ||
                              span_ends_with(name, "sigsuspend");
    const bool is_join = span_contains(name, "pthread_") && span_contains(name, "join");
    return (span_contains(name, "nanosleep") ? SIGN_TIMER : 0) |
           (awaits_child ? SIGN_CHILD_WAIT : 0) | (is_join ? SIGN_JOIN : 0);
}

static uint8_t *entry_of(GArray *entries, uint32_t id)
{
    if (id >= entries->len)
        g_array_set_size(entries, id + 1);
    return &g_array_index(entries, uint8_t, id);
}

static unsigned frame_signs(StackSigns *signs, NodeId node)
{
    const SymbolId id = signs->tree->nodes[node].symbol;
    const Symbol *symbol = &signs->symbols->items[id];
    uint8_t *entry = entry_of(signs->of_symbols, id);
    if (*entry == 0 && kind_is_function(symbol->kind)) {
        const Span name = symbol_name(symbol);
        const bool may_be_kernel = symbol->kind == KIND_KERNEL || symbol->kind == KIND_UNSTATED;
        *entry = (uint8_t)(EXAMINED | call_signs(name) | (may_be_kernel ? kernel_signs(name) : 0));
    }
    return *entry;
}

bool stack_shows(StackSigns *signs, NodeId stack, unsigned wanted)
{
    if (stack == NO_NODE)
        return false;
    uint8_t *entry = entry_of(signs->of_stacks, stack);
    if (*entry == 0) {
        *entry = EXAMINED;
        for (NodeId node = stack; node != ROOT; node = signs->tree->nodes[node].parent)
            *entry |= (uint8_t)frame_signs(signs, node);
    }
    return *entry & wanted;
}

NodeId stack_before_scheduler(StackSigns *signs, NodeId stack)
{
    /* The frames of the tracer, whatever they are called, may come after it. */
    enum { MAX_TRACER_FRAMES = 12 };
    NodeId node = stack;
    for (int i = 0; i < MAX_TRACER_FRAMES && node != ROOT; i++) {
        if (frame_signs(signs, node) & IS_THE_SWITCH) {
            stack = node;
            break;
        }
        node = signs->tree->nodes[node].parent;
    }
    while (signs->tree->nodes[stack].parent != ROOT && (frame_signs(signs, stack) & SIGN_SCHEDULER))
        stack = signs->tree->nodes[stack].parent;
    return stack;
}

StackSigns *stack_signs_new(const CallTree *tree, const Symbols *symbols)
{
    StackSigns *signs = g_new(StackSigns, 1);
    *signs = (StackSigns){tree, symbols, g_array_new(false, true, sizeof(uint8_t)),
                          g_array_new(false, true, sizeof(uint8_t))};
    return signs;
}

void stack_signs_free(StackSigns *signs)
{
    g_array_unref(signs->of_symbols);
    g_array_unref(signs->of_stacks);
    g_free(signs);
}
