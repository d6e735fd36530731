#include "cli/child.h"

#include "cli/messages.h"
#include "model/error.h"

#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static const int ENDING_SIGNALS[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};

/* These signals are blocked and waited for, so that none can slip in between a test and a wait. */
static sigset_t awaited;
static int received;

void children_begin(void)
{
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    signal(SIGCHLD, SIG_DFL);
    sigemptyset(&awaited);
    sigaddset(&awaited, SIGCHLD);
    for (size_t i = 0; i < G_N_ELEMENTS(ENDING_SIGNALS); i++) {
        struct sigaction action;
        if (sigaction(ENDING_SIGNALS[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaddset(&awaited, ENDING_SIGNALS[i]);
    }
    sigprocmask(SIG_BLOCK, &awaited, NULL);
}

static void set_up_child(gpointer output)
{
    sigprocmask(SIG_UNBLOCK, &awaited, NULL);
    if (*(const ChildOutput *)output == CHILD_OUTPUT_TO_ERROR)
        dup2(STDERR_FILENO, STDOUT_FILENO);
}

bool child_run(char *const *arguments, ChildOutput output, int *status, GError **error)
{
    const GSpawnFlags streams = output == CHILD_OUTPUT_DROPPED
                                    ? G_SPAWN_STDOUT_TO_DEV_NULL | G_SPAWN_STDERR_TO_DEV_NULL
                                    : G_SPAWN_CHILD_INHERITS_STDIN;
    const GSpawnFlags flags =
        G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_LEAVE_DESCRIPTORS_OPEN | streams;
    g_autoptr(GError) cause = NULL;
    GPid child = 0;
    if (!g_spawn_async(NULL, (char **)arguments, NULL, flags, set_up_child, &output, &child,
                       &cause))
        return fail(error, ERROR_INPUT, "%s", cause->message);
    for (bool has_ended = false; !has_ended && !received;) {
        const int number = sigwaitinfo(&awaited, NULL);
        received = number > 0 && number != SIGCHLD ? number : 0;
        int own_status = 0;
        for (pid_t ended; (ended = waitpid(-1, &own_status, WNOHANG)) > 0;) {
            *status = ended == child ? own_status : *status;
            has_ended |= ended == child;
        }
    }
    return !received || fail(error, ERROR_INPUT, "interrupted");
}

/* Only this thread's own children are listed there, so no stranger can be hit. */
static void signal_children(int number)
{
    g_autofree char *listed = NULL;
    if (!g_file_get_contents("/proc/thread-self/children", &listed, NULL, NULL))
        return;
    char *rest = listed;
    for (gint64 child; (child = g_ascii_strtoll(rest, &rest, 10)) > 0;)
        kill((pid_t)child, number);
}

bool children_are_left(void)
{
    pid_t ended = 0;
    while ((ended = waitpid(-1, NULL, WNOHANG)) > 0)
        continue;
    return ended == 0;
}

/* As each generation dies, the next becomes ours. */
void children_kill(void)
{
    enum { GENTLE_ROUNDS = 50, MAX_ROUNDS = 250, ROUND_MICROSECONDS = 20000 };
    for (int round = 0; round < MAX_ROUNDS && children_are_left(); round++) {
        signal_children(round < GENTLE_ROUNDS ? SIGTERM : SIGKILL);
        g_usleep(ROUND_MICROSECONDS);
    }
}

void children_pass_signal(void)
{
    if (received) {
        complain("interrupted; nothing was written");
        raise(received);
    }
    sigprocmask(SIG_UNBLOCK, &awaited, NULL);
}
