#include "cli/record.h"

#include "cli/child.h"
#include "cli/messages.h"
#include "cli/record_target.h"
#include "model/error.h"

#include <sys/wait.h>
#include <unistd.h>

/* In recordings of sqlite3, 8 kB of stack cut every chain, and 16 kB none. */
#define COMMON_OPTIONS "--quiet --no-buildid-cache --switch-events --call-graph dwarf,16384"

/* What perf is asked for, from the most that rights may allow to the least. The frequency belongs
 * to the clock's event: as -F it would sample the switches too. */
static const struct {
    const char *events;
    const char *lacks; /* what more rights would add; or NULL */
} RECIPES[] = {
    {"-m 4096 -e cpu-clock/freq=2000/ -e sched:sched_switch -e sched:sched_waking/call-graph=no/",
     NULL},
    {"-e cpu-clock/freq=2000/", "the stacks of waits, and the critical path"},
    {"-e cpu-clock/freq=2000/u --user-callchains",
     "the kernel's frames, the stacks of waits, and the critical path"},
};

/* Compression makes 2 MB of 350, but not every perf is built with it, and a compressed file has
 * build ids only in its mappings, which takes Linux 5.12. */
static const char *const FILE_OPTIONS[] = {"-z --buildid-mmap --no-bpf-event", "--no-bpf-event"};

typedef struct {
    const Settings *settings;
    const char *events;
    const char *file_options;
    GArray *targets; /* RecordTarget, for each command */
} Recorder;

static bool run_perf(const Recorder *recorder, const char *command, const char *path,
                     ChildOutput output, int *status, GError **error)
{
    const NumberText pid = number_printf("--pid=%.0f", recorder->settings->pid);
    g_autofree char *start =
        g_strjoin(" ", "perf record " COMMON_OPTIONS, recorder->file_options, recorder->events,
                  recorder->settings->pid > 0 ? pid.text : NULL, NULL);
    g_auto(GStrv) words = g_strsplit(start, " ", 0);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)words);
    g_strv_builder_add_many(builder, "-o", path, "--", "/bin/sh", "-c", command, NULL);
    g_auto(GStrv) arguments = g_strv_builder_end(builder);
    return child_run(arguments, output, status, error);
}

/* Only perf knows what it may do, so each recipe is tried on a command that does nothing. */
static bool choose_recipe(Recorder *recorder, GError **error)
{
    g_autofree char *perf = g_find_program_in_path("perf");
    if (!perf)
        return fail(
            error, ERROR_INPUT,
            "record needs perf; install it (Debian: linux-perf, Ubuntu: linux-tools-generic)");
    for (size_t trial = 0; trial < G_N_ELEMENTS(RECIPES) * G_N_ELEMENTS(FILE_OPTIONS); trial++) {
        const size_t i = trial / G_N_ELEMENTS(FILE_OPTIONS);
        int status = 0;
        recorder->events = RECIPES[i].events;
        recorder->file_options = FILE_OPTIONS[trial % G_N_ELEMENTS(FILE_OPTIONS)];
        if (!run_perf(recorder, ":", "/dev/null", CHILD_OUTPUT_DROPPED, &status, error))
            return false;
        if (status != 0)
            continue;
        if (RECIPES[i].lacks && !recorder->settings->quiet)
            complain("note: the right to trace the scheduler, which root has, would add %s",
                     RECIPES[i].lacks);
        return true;
    }
    return fail(error, ERROR_INPUT,
                "perf may not record %s; `perf record true` says why, and "
                "kernel.perf_event_paranoid is the usual cause",
                recorder->settings->pid > 0 ? "that process, or there is none" : "here");
}

/* perf ends as its command did, and also fails when it cannot write. */
static bool check_status(const RecordTarget *target, unsigned run, const char *command, int status,
                         GError **error)
{
    const int obstacle = status != 0 ? record_target_obstacle(target, run) : 0;
    if (obstacle != 0)
        return fail(
            error, ERROR_OUTPUT,
            "%s: the recording cannot be written: %s; make room, or record for a shorter time",
            target->path ? target->path : g_get_tmp_dir(), g_strerror(obstacle));
    if (WIFSIGNALED(status))
        return fail(error, ERROR_INPUT, "“%s” was ended by a signal (%s), so nothing was written",
                    command, g_strsignal(WTERMSIG(status)));
    return status == 0 || fail(error, ERROR_INPUT,
                               "“%s” failed with status %d, so nothing was written; to record it "
                               "all the same, append `|| true`",
                               command, WEXITSTATUS(status));
}

/* In turns, so that a slow minute of the machine falls on all commands. */
static bool record_runs(const Recorder *recorder, GError **error)
{
    const Settings *settings = recorder->settings;
    const unsigned runs = MAX((unsigned)settings->runs, 1);
    const bool shows_progress = !settings->quiet && isatty(STDERR_FILENO);
    bool has_warned = settings->quiet;
    for (unsigned run = 0; run < runs; run++) {
        for (guint i = 0; i < settings->inputs->len; i++) {
            const RecordTarget *target = &g_array_index(recorder->targets, RecordTarget, i);
            const char *command = settings->inputs->pdata[i];
            g_autofree char *path = record_target_staged(target, run);
            int status = 0;
            if (shows_progress)
                complain("run %u of %u: %s", run + 1, runs, command);
            if (!run_perf(recorder, command, path,
                          target->path ? CHILD_OUTPUT_PASSED : CHILD_OUTPUT_TO_ERROR, &status,
                          error) ||
                !check_status(target, run, command, status, error))
                return false;
            if (!has_warned && children_are_left()) {
                complain("note: “%s” left a process running, which is no longer recorded and may "
                         "slow later runs; end the command with `wait`",
                         command);
                has_warned = true;
            }
        }
    }
    return true;
}

static bool check_usage(const Settings *settings, GError **error)
{
    const guint commands = settings->inputs->len;
    const GPtrArray *outputs = settings->outputs;
    if (commands == 0)
        return fail(error, ERROR_USAGE,
                    "record needs a command, as in `flamepress record -o run.data 'make -j8'`");
    if (outputs->len != commands && (commands > 1 || outputs->len > 0))
        return fail(
            error, ERROR_USAGE,
            "there are %u commands and %u -o; put each command in quotes, and give it an -o",
            commands, outputs->len);
    for (guint i = 0; i < commands; i++) {
        const char *path = i < outputs->len ? outputs->pdata[i] : "-";
        g_autofree char *whole = g_canonicalize_filename(path, NULL);
        for (guint earlier = 0; earlier < i; earlier++) {
            g_autofree char *other = g_canonicalize_filename(outputs->pdata[earlier], NULL);
            if (g_str_equal(whole, other))
                return fail(error, ERROR_USAGE,
                            "%s is named for two commands; give each its own -o", path);
        }
        if (g_str_equal(path, "-") && (settings->runs > 0 || commands > 1))
            return fail(error, ERROR_USAGE,
                        "standard output takes one recording; name a folder or a file with -o");
        if (g_str_equal(path, "-") && isatty(STDOUT_FILENO))
            return fail(error, ERROR_USAGE,
                        "a terminal cannot show a recording; add -o FILE.data, or pipe it into "
                        "`flamepress report -o FILE.pdf`");
    }
    return true;
}

static bool open_targets(const Recorder *recorder, GError **error)
{
    const Settings *settings = recorder->settings;
    for (guint i = 0; i < settings->inputs->len; i++) {
        const char *path = i < settings->outputs->len ? settings->outputs->pdata[i] : "-";
        RecordTarget target = {g_str_equal(path, "-") ? NULL : path, (unsigned)settings->runs,
                               NULL};
        if (!record_target_open(&target, error))
            return false;
        g_array_append_val(recorder->targets, target);
    }
    return true;
}

bool record_run(const Settings *settings, GError **error)
{
    if (!check_usage(settings, error))
        return false;
    Recorder recorder = {settings, .targets = g_array_new(false, false, sizeof(RecordTarget))};
    g_array_set_clear_func(recorder.targets, (GDestroyNotify)record_target_clear);
    children_begin();
    bool is_done = open_targets(&recorder, error) && choose_recipe(&recorder, error) &&
                   record_runs(&recorder, error);
    if (!is_done)
        children_kill();
    for (guint i = 0; is_done && i < recorder.targets->len; i++)
        is_done = record_target_finish(&g_array_index(recorder.targets, RecordTarget, i), error);
    g_array_unref(recorder.targets);
    children_pass_signal();
    return is_done;
}
