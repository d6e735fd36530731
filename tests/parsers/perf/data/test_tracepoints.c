/* The scheduler's events and system calls, in recordings built byte by byte. */
#include "tests/checks.h"
#include "tests/parsers/perf/data/builder.h"

enum { FIELDS = USUAL_FIELDS | PERF_SAMPLE_ID };
enum { CPU_EVENT, SWITCH_EVENT, WAKING_EVENT };
enum { IN_HARD_INTERRUPT = 0x08, IN_SOFT_INTERRUPT = 0x10 };

/* No kernel has these offsets. */
static const char FORMATS_TEXT[] =
    "name: sched_switch\nID: 1\nformat:\n"
    "\tfield:pid_t prev_pid;\toffset:4;\tsize:4;\n"
    "\tfield:pid_t next_pid;\toffset:8;\tsize:4;\n"
    "\tfield:long prev_state;\toffset:12;\tsize:8;\n\nprint fmt: \"\"\n"
    "name: sched_waking\nID: 2\nformat:\n"
    "\tfield:unsigned char common_flags;\toffset:0;\tsize:1;\n"
    "\tfield:int common_pid;\toffset:8;\tsize:4;\n"
    "\tfield:pid_t pid;\toffset:4;\tsize:4;\n\nprint fmt: \"\"\n"
    "name: sys_enter\nID: 3\nformat:\n\tfield:long id;\toffset:12;\tsize:8;\n\nprint fmt: \"\"\n"
    "name: sys_exit\nID: 4\nformat:\n\tfield:long id;\toffset:12;\tsize:8;\n\nprint fmt: \"\"\n";

static Builder builder_with(const char *first, const char *second)
{
    Builder builder = builder_new(FIELDS);
    add_event(&builder, first, (FIELDS & ~PERF_SAMPLE_CALLCHAIN) | PERF_SAMPLE_RAW);
    add_event(&builder, second, (FIELDS & ~PERF_SAMPLE_CALLCHAIN) | PERF_SAMPLE_RAW);
    g_string_append(feature(&builder, 1), FORMATS_TEXT);
    return builder;
}

static void add_traced(Builder *builder, size_t event, uint8_t flags, uint32_t pid, uint64_t last)
{
    g_autoptr(GString) body = g_string_new(NULL);
    builder->event = event;
    put_fields(builder, body, 0, 1,
               WORDS(PERF_SAMPLE_IP, PERF_SAMPLE_TID, PERF_SAMPLE_TIME, PERF_SAMPLE_ID,
                     PERF_SAMPLE_PERIOD));
    put(body, 20, 4);
    g_string_append_len(body, (const char[]){(char)flags, 0, 0, 0}, 4);
    put(body, pid, 4);
    put(body, 0, 4);
    put(body, last, 8);
    put_record(builder->records, PERF_RECORD_SAMPLE, PERF_RECORD_MISC_KERNEL, span_of_string(body));
    builder->event = CPU_EVENT;
}

static void add_exec(Builder *builder, const char *name)
{
    GString *body = body_with_thread(builder);
    put_text(body, name);
    add_record(builder, PERF_RECORD_COMM, PERF_RECORD_MISC_COMM_EXEC, body);
}

static void switch_in(Builder *builder, uint32_t tid)
{
    builder->tid = tid;
    add_record(builder, PERF_RECORD_SWITCH, 0, g_string_new(NULL));
}

static Profile *read_built(Builder *builder, ReadOptions options)
{
    g_autoptr(GString) file = file_form(builder);
    options.reads_input_only = true;
    return read_bytes(span_of_string(file), options);
}

/* Each record takes a millisecond. The first thread waits from 2 to 8, and is woken at 7. */
static Profile *read_hand_over(uint64_t state, uint8_t flags)
{
    g_auto(Builder) builder = builder_with("sched:sched_switch", "sched:sched_waking");
    builder.events[CPU_EVENT].context_switch = 1;
    add_exec(&builder, "shop");
    add_task(&builder, PERF_RECORD_FORK, 7, 8);
    add_traced(&builder, SWITCH_EVENT, 0, 7, state);
    add_record(&builder, PERF_RECORD_SWITCH, PERF_RECORD_MISC_SWITCH_OUT, g_string_new(NULL));
    switch_in(&builder, 8);
    add_name(&builder, "till");
    add_sample(&builder, 1000000, WORDS(USER, 0x1010));
    add_traced(&builder, WAKING_EVENT, flags, 7, 0);
    switch_in(&builder, 7);
    add_task(&builder, PERF_RECORD_EXIT, 7, 7);
    return read_built(&builder, (ReadOptions){0});
}

static void flags_tell_a_thread_from_an_interrupt(void **state)
{
    static const struct {
        uint64_t state;
        uint8_t flags;
        const char *kind; /* of the wait, where it is the first thread's own */
    } cases[] = {
        {1, 0, NULL},
        {1, IN_SOFT_INTERRUPT, NULL},
        {1, IN_HARD_INTERRUPT, NAME_ASLEEP},
        {2, IN_SOFT_INTERRUPT, NAME_ON_DISK},
        {0x80, IN_HARD_INTERRUPT, NAME_ASLEEP},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Profile) profile = read_hand_over(cases[i].state, cases[i].flags);
        g_autofree char *folded = folded_text(profile);
        g_autofree char *own =
            cases[i].kind ? g_strconcat(cases[i].kind, " 5000000\n", NULL) : NULL;
        assert_near(profile->total, 9e6, 0);
        assert_contains(folded, own ? own : "till;[unknown] 3000000\n");
    }
}

static void a_command_with_no_samples_has_the_same_metrics(void **state)
{
    g_auto(Builder) builder = builder_with("sched:sched_switch", "sched:sched_waking");
    builder.events[CPU_EVENT].context_switch = 1;
    add_exec(&builder, "true");
    add_task(&builder, PERF_RECORD_EXIT, 7, 7);
    g_autoptr(Profile) profile = read_built(&builder, (ReadOptions){0});
    assert_string_equal(profile->metric.name, "elapsed");
    assert_folded(profile, "true;[not listed] 1000000\n");
}

/* As in a recording of the whole machine, which `sleep` only times. */
static void a_command_that_starts_late_is_not_the_default(void **state)
{
    g_auto(Builder) builder = builder_with("sched:sched_switch", "sched:sched_waking");
    builder.events[CPU_EVENT].context_switch = 1;
    builder.tid = 9;
    add_sample(&builder, 1000000, WORDS(USER, 0x1010));
    builder.tid = 7;
    add_exec(&builder, "sleep");
    add_task(&builder, PERF_RECORD_EXIT, 7, 7);
    g_autoptr(Profile) profile = read_built(&builder, (ReadOptions){0});
    assert_string_equal(profile->metric.name, "wall");
    g_autoptr(Profile) path = read_built(&builder, (ReadOptions){.metric = "elapsed"});
    assert_near(path->total, 1e6, 0);
}

static void a_plain_recording_tells_how_long_its_command_ran(void **state)
{
    g_auto(Builder) builder = builder_new(FIELDS);
    add_exec(&builder, "shop");
    add_sample(&builder, 250, WORDS(USER, 0x1010));
    builder.time += 500000000;
    add_task(&builder, PERF_RECORD_EXIT, 7, 7);
    g_autoptr(Profile) profile = read_built(&builder, (ReadOptions){0});
    assert_metrics(profile, "cpu-clock");
    assert_near(profile->input->elapsed, 0.502, 1e-9);
}

static void an_event_given_twice_counts_once(void **state)
{
    g_auto(Builder) builder = builder_new(FIELDS);
    add_event(&builder, "cpu-clock", FIELDS);
    for (builder.event = 0; builder.event < 2; builder.event++)
        add_sample(&builder, 250, WORDS(USER, 0x1010));
    g_autoptr(Profile) profile = read_built(&builder, (ReadOptions){0});
    assert_near(profile->total, 250, 0);
    assert_near(profile->samples, 1, 0);
}

static void raw_system_calls_have_durations(void **state)
{
    enum { FDATASYNC = 75 };
    g_auto(Builder) builder = builder_with("raw_syscalls:sys_enter", "raw_syscalls:sys_exit");
    add_traced(&builder, 1, 0, 0, FDATASYNC);
    add_traced(&builder, 2, 0, 0, FDATASYNC);
    g_autoptr(Profile) profile = read_built(&builder, (ReadOptions){.keeps_durations = true});
    assert_folded(profile, "raw_syscalls:sys_enter 1\nraw_syscalls:sys_exit 1\n");
    const Series *series = &g_array_index(profile->distributions->series, Series, 0);
    assert_string_equal(profile_symbol(profile, series->name)->name, "fdatasync");
    assert_near(distribution_sum(series->values), 1e6, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(flags_tell_a_thread_from_an_interrupt),
        cmocka_unit_test(a_command_with_no_samples_has_the_same_metrics),
        cmocka_unit_test(a_command_that_starts_late_is_not_the_default),
        cmocka_unit_test(a_plain_recording_tells_how_long_its_command_ran),
        cmocka_unit_test(an_event_given_twice_counts_once),
        cmocka_unit_test(raw_system_calls_have_durations),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
