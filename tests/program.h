/* Runs the program as a user would: from a shell, in an empty folder of the test's own. */
#pragma once

#include "tests/support.h"

#include <glib/gstdio.h>
#include <sys/wait.h>

#define scratch_test(test) cmocka_unit_test_setup_teardown(test, enter_scratch, leave_scratch)

/* Every scratch folder starts with this in the file `in`. */
#define STACKS "m;a;x 1\nm;b;b;x 2\nm;b;y 4\n"

typedef struct {
    int status;
    char *out;
    char *err;
} Run;

static inline void run_clear(Run *run)
{
    g_free(run->out);
    g_free(run->err);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Run, run_clear)

static inline Run run_shell(const char *script)
{
    g_autofree char *whole = g_strconcat("flamepress() { \"$0\" \"$@\"; }\n", script, NULL);
    const char *arguments[] = {"/bin/sh", "-c", whole, PROGRAM, NULL};
    Run run = {0};
    assert_true(g_spawn_sync(NULL, (char **)arguments, NULL, G_SPAWN_DEFAULT, NULL, NULL, &run.out,
                             &run.err, &run.status, NULL));
    run.status = WIFEXITED(run.status) ? WEXITSTATUS(run.status) : 128 + WTERMSIG(run.status);
    return run;
}

static inline void write_file(const char *name, const char *text)
{
    g_remove(name); /* GLib does not truncate a file that it writes in place. */
    assert_true(g_file_set_contents_full(name, text, -1, G_FILE_SET_CONTENTS_NONE, 0666, NULL));
}

static inline int enter_scratch(void **state)
{
    *state = g_dir_make_tmp("flamepress-XXXXXX", NULL);
    assert_int_equal(g_chdir(*state), 0);
    write_file("in", STACKS);
    return 0;
}

static inline int leave_scratch(void **state)
{
    g_autofree char *folder = *state;
    g_autofree char *quoted = g_shell_quote(folder);
    g_autofree char *script = g_strconcat("rm -r ", quoted, NULL);
    assert_int_equal(g_chdir("/"), 0);
    g_auto(Run) run = run_shell(script);
    return run.status;
}

/* It succeeds, prints exactly `out`, and has no complaint. */
static inline void assert_prints(const char *script, const char *out)
{
    g_auto(Run) run = run_shell(script);
    assert_string_equal(run.err, "");
    assert_string_equal(run.out, out);
    assert_int_equal(run.status, 0);
}

/* It prints nothing but a message of ours that contains `part`. */
static inline void assert_fails(const char *script, int status, const char *part)
{
    g_auto(Run) run = run_shell(script);
    assert_contains(run.err, part);
    assert_true(g_str_has_prefix(run.err, "flamepress: "));
    assert_string_equal(run.out, "");
    assert_int_equal(run.status, status);
}

/* Hidden files too, in byte order, each followed by a space. */
static inline void assert_files(const char *names)
{
    assert_prints("LC_ALL=C ls -A | tr '\\n' ' '", names);
}

/* Skips the test, and says why, where perf is missing or may not record `event`. Any other failure
 * to record is the test's. */
static inline void skip_unless_perf_records(const char *event)
{
    g_autofree char *script =
        g_strdup_printf("HOME=$PWD perf record -N -o /dev/null -e %s true", event);
    Run run = run_shell(script);
    const bool is_missing = run.status == 127;
    const bool is_refused =
        run.status != 0 &&
        g_regex_match_simple("(?i)permi|paranoid|access|tracefs|tracing", run.err, 0, 0);
    run_clear(&run);
    if (!is_missing && !is_refused)
        return;
    print_message("Skipped: perf %s.\n",
                  is_missing ? "is not installed" : "is not permitted to record");
    g_clear_pointer(&script, g_free);
    skip();
}
