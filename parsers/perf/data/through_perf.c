#include "parsers/perf/data/through_perf.h"

#include "model/error.h"
#include "model/text.h"
#include "parsers/format.h"

#include <errno.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* A run of perf, as the stream of what it prints. It ends in an error if perf is missing, fails or
 * is killed. Freeing the stream ends the process. */
typedef struct {
    Stream stream;
    Stream *output;
    GPid process;        /* 0 once it has been waited for */
    int messages;        /* a file and not a pipe, so that perf never waits for us to read it */
    GString *error_text; /* what perf wrote there, as one clean line, once it has ended */
    const char *reason;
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
static void read_error_text(PerfProcess *self)
{
    char text[600];
    struct stat status;
    if (fstat(self->messages, &status) != 0)
        return;
    const off_t start = MAX(status.st_size - (off_t)sizeof text, 0);
    const ssize_t count = pread(self->messages, text, sizeof text, start);
    const Span tail = {text, (size_t)MAX(count, 0)};
    const char *newline = start > 0 ? span_find(span_head(tail, sizeof text / 2), "\n") : NULL;
    append_words(self->error_text, newline ? span_from(tail, newline) : tail);
}

static bool wait_for_success(PerfProcess *self, GError **error)
{
    int status = 0;
    const bool is_known = TEMP_FAILURE_RETRY(waitpid(self->process, &status, 0)) > 0;
    self->process = 0;
    if (!is_known)
        return fail(error, ERROR_INPUT, "cannot learn how perf ended: %s", g_strerror(errno));
    read_error_text(self);
    if (WIFEXITED(status) && WEXITSTATUS(status) == 0)
        return true;
    g_autofree char *ending = WIFSIGNALED(status)
                                  ? g_strdup_printf("was killed by signal %d", WTERMSIG(status))
                                  : g_strdup_printf("failed with status %d", WEXITSTATUS(status));
    const bool has_words = self->error_text->len > 0;
    return fail(error, ERROR_INPUT,
                "`perf script` %s%s%s%s; run it where the file was recorded, and give its output",
                ending, has_words ? ", saying “" : "", self->error_text->str, has_words ? "”" : "");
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
    g_string_free(self->error_text, true);
}

/* A .perfconfig can turn stacks upside down, and a figure must not depend on the network. */
static GStrv perf_environment(void)
{
    GStrv environment = g_environ_setenv(g_get_environ(), "PERF_CONFIG", "/dev/null", true);
    return g_environ_setenv(environment, "DEBUGINFOD_URLS", "", true);
}

static bool spawn(PerfProcess *self, const char *const *arguments, int input, ProgressFunc progress,
                  GError **error)
{
    self->messages = memfd_create("perf-messages", MFD_CLOEXEC);
    if (self->messages < 0 || lseek(input, 0, SEEK_SET) != 0)
        return fail(error, ERROR_INPUT, "perf cannot be run: %s", g_strerror(errno));
    int output = -1;
    g_autoptr(GError) cause = NULL;
    g_auto(GStrv) environment = perf_environment();
    if (g_spawn_async_with_pipes_and_fds(NULL, arguments, (const char *const *)environment,
                                         G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, NULL,
                                         NULL, input, -1, self->messages, NULL, NULL, 0,
                                         &self->process, NULL, &output, NULL, &cause)) {
        self->output = stream_from_descriptor(output, progress);
        return true;
    }
    if (!g_error_matches(cause, G_SPAWN_ERROR, G_SPAWN_ERROR_NOENT))
        return fail(error, ERROR_INPUT, "perf cannot be run: %s", cause->message);
    return fail(error, ERROR_INPUT,
                "needs perf, since %s, and perf is not installed; install it, or run "
                "`perf script` where the file was recorded and give its output",
                self->reason);
}

static Stream *start_perf(const char *const *arguments, int input, const char *reason,
                          ProgressFunc progress)
{
    static const StreamKind kind = {read_output, close_process};
    PerfProcess *self = g_new(PerfProcess, 1);
    *self = (PerfProcess){
        .stream = {.kind = &kind}, .error_text = g_string_new(NULL), .reason = reason};
    self->stream.ended = !spawn(self, arguments, input, progress, &self->stream.error);
    return &self->stream;
}

static const char *error_text_of(const Stream *perf)
{
    return ((const PerfProcess *)perf)->error_text->str;
}

/* Removes the field that perf says it cannot print, as with the time under --per-thread. */
static bool drop_refused_field(GString *fields, const Stream *perf)
{
    const char *error_text = error_text_of(perf);
    return (strstr(error_text, "Cannot print 'time' field") &&
            g_string_replace(fields, ",time", "", 1)) ||
           (strstr(error_text, "Cannot print 'period' field") &&
            g_string_replace(fields, ",period", "", 1));
}

static Stream *start_perf_script(int input, bool is_piped, const char *reason,
                                 ProgressFunc progress)
{
    enum { MORE_THAN_A_HEADER = 1 << 18 };
    g_autoptr(GString) fields = g_string_new("comm,tid,time,period,event,ip,sym,dso");
    while (true) {
        /* Left alone, perf stops unwinding at 127 frames, and so loses the outermost. It also
         * refuses a file of another owner. */
        const char *const arguments[] = {
            "perf",
            "script",
            "--header",
            "--show-lost-events",
            "--max-stack=1024",
            "-F",
            fields->str,
            "--force",
            "-i",
            is_piped ? "-" : "/dev/stdin",
            NULL,
        };
        g_autoptr(Stream) perf = start_perf(arguments, input, reason, progress);
        stream_peek(perf, MORE_THAN_A_HEADER);
        if (!drop_refused_field(fields, perf))
            return g_steal_pointer(&perf);
    }
}

static void pass_on_error_text(Reader *reader, const char *error_text)
{
    enum { MAX_NOTE_CHARACTERS = 120 };
    if (reader->profile->samples == 0 && !reader->options->has_window && !reader->options->metric) {
        reader_fail(reader, "has no samples that perf can read; perf says “%s”", error_text);
        return;
    }
    g_autofree char *start =
        g_utf8_substring(error_text, 0, MIN(g_utf8_strlen(error_text, -1), MAX_NOTE_CHARACTERS));
    profile_note(reader->profile, NOTE_DAMAGE, 0, "perf says “%s%s”.", start,
                 strlen(start) < strlen(error_text) ? "…" : "");
}

void read_through_perf(Reader *reader, int input, bool is_piped, const char *reason)
{
    g_autoptr(Stream) perf = start_perf_script(input, is_piped, reason, reader->options->progress);
    Stream *recording = reader->cutter.stream;
    reader->cutter.stream = perf;
    perf_script_format.read(reader);
    reader->cutter.stream = recording;

    if (perf->error)
        reader_fail(reader, "%s", perf->error->message);
    else if (*error_text_of(perf))
        pass_on_error_text(reader, error_text_of(perf));
    /* Lines of perf's output are not lines of the user's file. */
    reader->failure_line = 0;
    reader->lines.unreadable.first = 0;
}
