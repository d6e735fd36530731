#include "parsers/perf/data/perf_process.h"

#include "model/error.h"
#include "model/text.h"

#include <errno.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct {
    Stream stream;
    Stream *output;
    GPid process; /* 0 once it has been waited for */
    int messages; /* a file and not a pipe, so that perf never waits for us to read it */
    GString *complaint;
} PerfProcess;

static void append_words(GString *line, Span text)
{
    g_autofree char *clean = text_clean(text);
    for (const char *at = g_strstrip(clean); *at; at++) {
        if (at[0] != ' ' || at[1] != ' ')
            g_string_append_c(line, *at);
    }
}

/* Warnings come first and may be many, so it is the end that says why perf gave up. */
static void read_complaint(PerfProcess *self)
{
    char text[600];
    struct stat status;
    if (fstat(self->messages, &status) != 0)
        return;
    const off_t start = MAX(status.st_size - (off_t)sizeof text, 0);
    const ssize_t count = pread(self->messages, text, sizeof text, start);
    const Span tail = {text, (size_t)MAX(count, 0)};
    const char *newline = start > 0 ? span_find(span_head(tail, sizeof text / 2), "\n") : NULL;
    append_words(self->complaint, newline ? span_between(newline, span_end(tail)) : tail);
}

static bool wait_for_success(PerfProcess *self, GError **error)
{
    int status = 0;
    const bool is_known = TEMP_FAILURE_RETRY(waitpid(self->process, &status, 0)) > 0;
    self->process = 0;
    if (!is_known)
        return fail(error, ERROR_INPUT, "cannot learn how perf ended: %s", g_strerror(errno));
    read_complaint(self);
    if (WIFEXITED(status) && WEXITSTATUS(status) == 0)
        return true;
    g_autofree char *ending = WIFSIGNALED(status)
                                  ? g_strdup_printf("was killed by signal %d", WTERMSIG(status))
                                  : g_strdup_printf("failed with status %d", WEXITSTATUS(status));
    const bool has_words = self->complaint->len > 0;
    return fail(error, ERROR_INPUT,
                "`perf script` %s%s%s%s; run it where the file was recorded, and give its output",
                ending, has_words ? ", saying “" : "", self->complaint->str, has_words ? "”" : "");
}

static size_t read_output(Stream *stream, char *buffer, size_t size, GError **error)
{
    PerfProcess *self = (PerfProcess *)stream;
    const size_t count = stream_read(self->output, buffer, size);
    if (count == 0 && !stream_pass_error(self->output, error))
        wait_for_success(self, error);
    return count;
}

static void close_process(Stream *stream)
{
    PerfProcess *self = (PerfProcess *)stream;
    g_clear_pointer(&self->output, stream_free);
    if (self->process > 0) {
        kill(self->process, SIGKILL);
        TEMP_FAILURE_RETRY(waitpid(self->process, NULL, 0));
    }
    if (self->messages >= 0)
        close(self->messages);
    g_string_free(self->complaint, true);
}

static bool spawn(PerfProcess *self, const char *const *arguments, int input, ProgressFunc progress,
                  GError **error)
{
    self->messages = memfd_create("perf-messages", MFD_CLOEXEC);
    if (self->messages < 0 || lseek(input, 0, SEEK_SET) != 0)
        return fail(error, ERROR_INPUT, "perf cannot be run: %s", g_strerror(errno));
    int output = -1;
    g_autoptr(GError) cause = NULL;
    if (g_spawn_async_with_pipes_and_fds(NULL, arguments, NULL,
                                         G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, NULL,
                                         NULL, input, -1, self->messages, NULL, NULL, 0,
                                         &self->process, NULL, &output, NULL, &cause)) {
        self->output = stream_from_descriptor(output, progress);
        return true;
    }
    if (!g_error_matches(cause, G_SPAWN_ERROR, G_SPAWN_ERROR_NOENT))
        return fail(error, ERROR_INPUT, "perf cannot be run: %s", cause->message);
    return fail(error, ERROR_INPUT,
                "is a perf.data, and perf is not installed to read it; install perf, or run "
                "`perf script` where the file was recorded and give its output");
}

Stream *perf_process_start(const char *const *arguments, int input, ProgressFunc progress)
{
    static const StreamKind kind = {read_output, close_process};
    PerfProcess *self = g_new(PerfProcess, 1);
    *self = (PerfProcess){.stream = {.kind = &kind}, .complaint = g_string_new(NULL)};
    self->stream.ended = !spawn(self, arguments, input, progress, &self->stream.error);
    return &self->stream;
}

const char *perf_process_complaint(const Stream *stream)
{
    return ((const PerfProcess *)stream)->complaint->str;
}
