#include "analysis/names/plumbing.h"

#include "analysis/names/frame_names.h"
#include "analysis/names/libraries.h"

/* Each list is names between spaces. */

static const char START_UP[] =
    " _start __libc_start_main __libc_start_main_impl __libc_start_call_main clone clone3 __clone "
    "__clone3 start_thread thread_start _pthread_start execute_native_thread_routine "
    "BaseThreadInitThunk RtlUserThreadStart ret_from_fork ret_from_fork_asm kthread "
    "secondary_startup_64 secondary_startup_64_no_verify common_startup_64 start_secondary "
    "secondary_start_kernel x86_64_start_kernel x86_64_start_reservations start_kernel "
    "arch_call_rest_init rest_init cpu_startup_entry runtime.goexit runtime.main ";
static const char KERNEL_ENTRY[] =
    " entry_SYSCALL_64 entry_SYSCALL_64_after_hwframe entry_SYSCALL_64_fastpath do_syscall_64 "
    "x64_sys_call system_call system_call_fastpath tracesys el0_sync el0_sync_handler "
    "el0t_64_sync el0t_64_sync_handler el0_svc do_el0_svc el0_svc_common invoke_syscall "
    "entry_SYSCALL_compat_after_hwframe entry_SYSENTER_compat_after_hwframe do_fast_syscall_32 "
    "__do_fast_syscall_32 do_syscall_32_irqs_on sysenter_do_call syscall_call ret_fast_syscall "
    "return_from_SYSCALL_64 el0_svc_handler el0_svc_naked ";
static const char SCHEDULER[] =
    " schedule __schedule schedule_idle schedule_timeout schedule_hrtimeout_range "
    "schedule_hrtimeout_range_clock schedule_preempt_disabled io_schedule io_schedule_timeout "
    "preempt_schedule preempt_schedule_common preempt_schedule_irq _cond_resched __cond_resched "
    "context_switch __switch_to finish_task_switch perf_trace_sched_switch ";
static const char BLOCKING_CALLS[] =
    " accept accept4 clock_nanosleep close connect epoll_pwait epoll_wait fdatasync flock fsync "
    "futex_wait ioctl msync nanosleep open open64 openat pause poll ppoll pread pread64 pselect "
    "pwrite pwrite64 read readv recv recvfrom recvmsg sched_yield select sem_wait send sendmsg "
    "sendto sleep syscall usleep wait4 waitpid write writev ";

/* A wait's own call is looked for among this many callers, which bounds the work on deep stacks. */
enum { MAX_WAIT_FRAMES = 100 };

/* `clone3` for `__GI_clone3@@GLIBC_2.34`. */
static Span plain_name(const Symbol *symbol)
{
    const char *name = symbol->name + (g_str_has_prefix(symbol->name, "__GI_") ? 5 : 0);
    return name_without_build_suffix((Span){name, strcspn(name, "@")});
}

static Plumbing plumbing_by_name(const Symbol *symbol)
{
    if (!kind_is_function(symbol->kind))
        return PLUMBING_NONE;
    const Span name = plain_name(symbol);
    if (word_is_listed(START_UP, name))
        return PLUMBING_START_UP;
    if (symbol->kind != KIND_KERNEL && symbol->kind != KIND_UNSTATED)
        return PLUMBING_NONE;
    if (word_is_listed(KERNEL_ENTRY, name))
        return PLUMBING_KERNEL_ENTRY;
    return word_is_listed(SCHEDULER, name) ? PLUMBING_SCHEDULER : PLUMBING_NONE;
}

Plumbing plumbing_of(const Symbol *symbol, const Symbol *callee)
{
    const Plumbing plumbing = plumbing_by_name(symbol);
    const bool is_in_doubt = plumbing != PLUMBING_NONE && symbol_is_own_code(symbol) &&
                             word_is_listed(" clone schedule ", plain_name(symbol));
    return !is_in_doubt || (callee && plumbing_by_name(callee) == plumbing) ? plumbing
                                                                            : PLUMBING_NONE;
}

/* Where the input tells no kinds, or the C library is linked in, only names tell it apart. */
static bool may_be_own_call(const Symbol *symbol)
{
    const char *name = symbol->name;
    return symbol_is_own_code(symbol) && plumbing_by_name(symbol) == PLUMBING_NONE &&
           !g_str_has_prefix(name, "__") && !g_str_has_prefix(name, "pthread_") &&
           !word_is_listed(BLOCKING_CALLS, plain_name(symbol));
}

NodeId waiting_call(const Profile *profile, NodeId wait)
{
    NodeId call = NO_NODE;
    NodeId node = profile_node(profile, wait)->parent;
    for (int i = 0; i < MAX_WAIT_FRAMES && node != ROOT; i++) {
        const Symbol *symbol = profile_frame(profile, node);
        if (call == NO_NODE && may_be_own_call(symbol))
            call = node;
        /* Folded stacks tell no kinds, so `do_nanosleep` may pass for the program's own call. If a
         * caller such as `do_syscall_64` then shows that it was the kernel's, look on from
         * there. */
        if (call != NO_NODE && profile_frame(profile, call)->kind != KIND_UNSTATED)
            break;
        if (call != NO_NODE && word_is_listed(KERNEL_ENTRY, plain_name(symbol)))
            call = NO_NODE;
        node = profile_node(profile, node)->parent;
    }
    return call;
}

bool stacks_end_in_waits(const Profile *profile)
{
    /* Most profiles have no such symbol, which is far quicker to see than that no node has one. */
    SymbolId first = 0;
    while (first < profile->symbols->count && !kind_is_wait(profile_symbol(profile, first)->kind))
        first++;
    for (NodeId id = 1; first < profile->symbols->count && id < profile->tree->count; id++) {
        if (kind_is_wait(profile_frame(profile, id)->kind) && profile_node(profile, id)->total > 0)
            return true;
    }
    return false;
}

double *waiting_weights(const Profile *profile, double min_weight)
{
    if (profile->is_reversed || !stacks_end_in_waits(profile))
        return NULL;
    double *weights = g_new0(double, profile->tree->count);
    for (NodeId id = 1; id < profile->tree->count; id++) {
        const double total = profile_node(profile, id)->total;
        const bool counts = total >= min_weight && kind_is_wait(profile_frame(profile, id)->kind);
        const NodeId call = counts ? waiting_call(profile, id) : NO_NODE;
        if (call != NO_NODE)
            weights[call] += total;
    }
    return weights;
}
