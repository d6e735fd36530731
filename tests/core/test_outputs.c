/* Outputs are whole or untouched, and the same on every run. */
#include "tests/core/program.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

static void one_run_writes_several_formats(void **state)
{
    assert_prints("flamepress in -o a.svg -o a.PDF -o a.png && head -c 5 a.svg && head -c 4 a.PDF "
                  "&& head -c 4 a.png | tail -c 3",
                  "<?xml%PDFPNG");
    assert_prints("flamepress in | cmp - a.svg && flamepress in --to pdf | cmp - a.PDF", "");
    assert_prints("flamepress in --to png -o picture && cmp picture a.png", "");
    assert_prints("flamepress in -o /dev/stdout | cmp - a.svg", "");
    assert_files("a.PDF a.png a.svg in picture ");
}

static void a_failed_run_leaves_old_outputs_alone(void **state)
{
    write_file("a.svg", "old");
    assert_fails("flamepress absent -o a.svg", 1, "absent");
    assert_fails("flamepress in -o a.svg -o nowhere/b.svg", 1, "nowhere/b.svg: cannot be written");
    assert_fails("flamepress in -o a.svg -o b.png --dpi 20000", 1, "b.png");
    assert_fails("flamepress in -o a.svg -o .", 1, "is a folder");
    assert_prints("cat a.svg", "old");
    assert_files("a.svg in ");
}

static void no_output_may_be_an_input(void **state)
{
    assert_prints("ln -s in soft && ln in hard && cp in other", "");
    static const char *const scripts[] = {
        "flamepress fold in -o ./in",   "flamepress fold in -o soft",
        "flamepress fold soft -o hard", "flamepress fold -o in <in",
        "flamepress fold in >>in",      "flamepress table --baseline in other -o in",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(scripts); i++)
        assert_fails(scripts[i], 2, "is an input");
    assert_prints("cat in", STACKS);
}

static void a_replaced_file_keeps_its_mode_and_its_links(void **state)
{
    assert_prints("echo old >real && chmod 640 real && ln -s real link && flamepress fold in -o "
                  "link && test -L link && stat -c %a real && cat real",
                  "640\n" STACKS);
    assert_prints("umask 077 && flamepress fold in -o new && stat -c %a new", "600\n");
}

static void a_full_disk_is_an_error(void **state)
{
    write_file("a.svg", "old");
    assert_fails("flamepress in >/dev/full", 1, "standard output: cannot be written: No space");
    assert_fails("flamepress --help >/dev/full", 1, "No space");
    assert_fails("flamepress in -o a.svg -o /dev/full", 1, "/dev/full: cannot be written");
    assert_fails("ulimit -f 1 && flamepress in -o a.svg", 1, "a.svg: cannot be written");
    assert_prints("cat a.svg", "old");
    assert_files("a.svg in ");
}

static void restore_signals(void *unused)
{
    signal(SIGHUP, SIG_DFL);
    signal(SIGINT, SIG_DFL);
    signal(SIGPIPE, SIG_DFL);
}

static GPid start(const char *second_output, int out)
{
    const char *arguments[] = {PROGRAM, "in", "-o", "a.svg", "-o", second_output, NULL};
    GPid child = 0;
    assert_true(g_spawn_async_with_fds(NULL, (char **)arguments, NULL, G_SPAWN_DO_NOT_REAP_CHILD,
                                       restore_signals, NULL, &child, -1, out, -1, NULL));
    return child;
}

static int wait_for(GPid child)
{
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    return status;
}

static void a_closed_pipe_leaves_no_file(void **state)
{
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    close(ends[0]);
    const int status = wait_for(start("-", ends[1]));
    close(ends[1]);
    assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGPIPE);
    assert_files("in ");
}

static bool has_temporary_file(void)
{
    g_autoptr(GDir) folder = g_dir_open(".", 0, NULL);
    const char *name = g_dir_read_name(folder);
    while (name && name[0] != '.')
        name = g_dir_read_name(folder);
    return name != NULL;
}

/* The program waits for a reader of the pipe while its other output is ready beside the target. */
static void an_interrupt_leaves_no_temporary_file(void **state)
{
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    assert_prints("mkfifo pipe && printf old >a.svg", "");
    for (size_t i = 0; i < G_N_ELEMENTS(signals); i++) {
        const GPid child = start("pipe", -1);
        for (int tries = 0; tries < 60000 && !has_temporary_file(); tries++)
            g_usleep(1000);
        const bool was_staged = has_temporary_file();
        kill(child, signals[i]);
        const int status = wait_for(child);
        assert_true(was_staged && WIFSIGNALED(status) && WTERMSIG(status) == signals[i]);
        assert_files("a.svg in pipe ");
        assert_prints("cat a.svg", "old");
    }
}

static void a_terminal_gets_a_hint_and_not_a_figure(void **state)
{
    const int terminal = posix_openpt(O_RDWR | O_NOCTTY);
    assert_true(terminal >= 0 && grantpt(terminal) == 0 && unlockpt(terminal) == 0);
    assert_true(g_setenv("TERMINAL", ptsname(terminal), true));
    assert_fails("flamepress in >\"$TERMINAL\"", 2, "add -o FILE.svg");
    assert_fails("flamepress report in >\"$TERMINAL\"", 2, "add -o FILE.pdf");
    assert_fails("flamepress -o a.svg <\"$TERMINAL\"", 2, "no input");
    assert_prints("flamepress fold in >\"$TERMINAL\"", "");
    close(terminal);
}

/* Fractions, in several blocks, so that the order of adding them would show. */
static void write_large_input(void)
{
    g_autofree char *stacks = random_folded(5, 20000);
    g_auto(GStrv) lines = g_strsplit(stacks, "\n", -1);
    g_autofree char *fractions = g_strjoinv(".137\n", lines);
    write_file("in", fractions);
}

static void the_bytes_do_not_depend_on_jobs_locale_zone_or_folder(void **state)
{
    write_large_input();
    assert_prints("all() { flamepress fold in --jobs $1 -o $2.txt && flamepress in --jobs $1 -o "
                  "$2.svg -o $2.pdf -o $2.png; }\n"
                  "mkdir elsewhere && cp in elsewhere && all 1 a && cd elsewhere &&\n"
                  "export LC_ALL=de_DE.UTF-8 LANGUAGE=ja TZ=Asia/Tokyo 2>&- && all 5 b &&\n"
                  "for kind in txt svg pdf png; do cmp ../a.$kind b.$kind || exit; done",
                  "");
}

static void a_pdf_is_dated_only_on_request(void **state)
{
    assert_prints(
        "unset SOURCE_DATE_EPOCH; flamepress in -o a.pdf && sleep 1 &&\n"
        "flamepress in -o b.pdf && cmp a.pdf b.pdf &&\n"
        "export SOURCE_DATE_EPOCH=86400 && flamepress in -o b.pdf && ! cmp -s a.pdf b.pdf",
        "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(one_run_writes_several_formats),
        scratch_test(a_failed_run_leaves_old_outputs_alone),
        scratch_test(no_output_may_be_an_input),
        scratch_test(a_replaced_file_keeps_its_mode_and_its_links),
        scratch_test(a_full_disk_is_an_error),
        scratch_test(a_closed_pipe_leaves_no_file),
        scratch_test(an_interrupt_leaves_no_temporary_file),
        scratch_test(a_terminal_gets_a_hint_and_not_a_figure),
        scratch_test(the_bytes_do_not_depend_on_jobs_locale_zone_or_folder),
        scratch_test(a_pdf_is_dated_only_on_request),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
