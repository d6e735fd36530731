/* Outputs are whole or untouched, and the same on every run. */
#include "tests/program.h"

#include <fcntl.h>
#include <poll.h>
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
    /* The limit would also cut the counters of a build for coverage. */
    assert_fails("export GCOV_PREFIX=/dev/null && ulimit -f 1 && flamepress in -o a.svg", 1,
                 "a.svg: cannot be written");
    assert_prints("cat a.svg", "old");
    assert_files("a.svg in ");
}

static void restore_signals(void *unused)
{
    signal(SIGHUP, SIG_DFL);
    signal(SIGINT, SIG_DFL);
}

static GPid start(const char *second_output)
{
    const char *arguments[] = {PROGRAM, "in", "-o", "a.svg", "-o", second_output, NULL};
    GPid child = 0;
    assert_true(g_spawn_async(NULL, (char **)arguments, NULL, G_SPAWN_DO_NOT_REAP_CHILD,
                              restore_signals, NULL, &child, NULL));
    return child;
}

static int wait_for(GPid child)
{
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    return status;
}

/* Opens descriptor 4 on a pipe whose reader has gone. */
#define CLOSED_PIPE "mkfifo pipe && exec 3<>pipe 4>pipe 3<&- && rm pipe && "

static void a_closed_pipe_is_an_error_only_where_a_file_is_lost(void **state)
{
    signal(SIGPIPE, SIG_DFL);
    assert_prints(CLOSED_PIPE "flamepress fold in >&4; kill -l $?", "PIPE\n");
    assert_fails(CLOSED_PIPE "flamepress in -o a.svg -o - >&4", 1,
                 "standard output: cannot be written: Broken pipe");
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
        const GPid child = start("pipe");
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

/* Scripts find its other end in $TERMINAL. */
static int open_terminal(void)
{
    const int terminal = posix_openpt(O_RDWR | O_NOCTTY);
    assert_true(terminal >= 0 && grantpt(terminal) == 0 && unlockpt(terminal) == 0);
    assert_true(g_setenv("TERMINAL", ptsname(terminal), true));
    return terminal;
}

static void a_terminal_gets_a_hint_and_not_a_figure(void **state)
{
    const int terminal = open_terminal();
    assert_fails("flamepress in >\"$TERMINAL\"", 2, "add -o FILE.svg");
    assert_fails("flamepress report in >\"$TERMINAL\"", 2, "add -o FILE.pdf");
    assert_fails("flamepress -o a.svg <\"$TERMINAL\"", 2, "no input");
    assert_prints("flamepress fold in >\"$TERMINAL\"", "");
    close(terminal);
}

/* Appends what the terminal shows within a moment. False once nobody has it open. */
static bool watch(int terminal, GString *shown)
{
    char text[256];
    if (poll(&(struct pollfd){terminal, POLLIN, 0}, 1, 50) == 0)
        return true;
    const ssize_t count = read(terminal, text, sizeof text);
    g_string_append_len(shown, text, MAX(count, 0));
    return count > 0;
}

/* The input drips in until something is shown, however long that takes. */
static void a_long_read_shows_progress_and_then_erases_it(void **state)
{
    const int terminal = open_terminal();
    const int screen = open(ptsname(terminal), O_WRONLY | O_NOCTTY);
    const char *const arguments[] = {PROGRAM, "fold", "-o", "out", NULL};
    GPid child = 0;
    int input = -1;
    assert_true(g_spawn_async_with_pipes_and_fds(NULL, arguments, NULL, G_SPAWN_DO_NOT_REAP_CHILD,
                                                 NULL, NULL, -1, -1, screen, NULL, NULL, 0, &child,
                                                 &input, NULL, NULL, NULL));
    close(screen);
    g_autoptr(GString) shown = g_string_new(NULL);
    int lines = 0;
    for (; lines < 2000 && shown->len == 0 && watch(terminal, shown); lines++)
        assert_int_equal(write(input, "a;b 1\n", 6), 6);
    close(input);
    while (watch(terminal, shown))
        continue;
    close(terminal);

    assert_int_equal(wait_for(child), 0);
    assert_true(g_str_has_prefix(shown->str, "\r\033[Kflamepress: read "));
    assert_true(g_str_has_suffix(shown->str, "B\r\033[K"));
    g_autofree char *folded = g_strdup_printf("a;b %d\n", lines);
    assert_prints("cat out", folded);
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
        scratch_test(a_closed_pipe_is_an_error_only_where_a_file_is_lost),
        scratch_test(an_interrupt_leaves_no_temporary_file),
        scratch_test(a_terminal_gets_a_hint_and_not_a_figure),
        scratch_test(a_long_read_shows_progress_and_then_erases_it),
        scratch_test(the_bytes_do_not_depend_on_jobs_locale_zone_or_folder),
        scratch_test(a_pdf_is_dated_only_on_request),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
