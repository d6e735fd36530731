#include "parsers/common/program_output.h"

#include "model/error.h"
#include "model/text.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static bool write_all(int descriptor, Span bytes)
{
    while (bytes.length > 0) {
        const ssize_t count = TEMP_FAILURE_RETRY(write(descriptor, bytes.data, bytes.length));
        if (count < 0)
            return false;
        bytes = span_after(bytes, (size_t)count);
    }
    return true;
}

static bool copy_stream(Stream *stream, int descriptor)
{
    char buffer[1 << 16];
    for (size_t count; (count = stream_read(stream, buffer, sizeof buffer));) {
        if (!write_all(descriptor, (Span){buffer, count}))
            return false;
    }
    return true;
}

int reader_open_as_file(Reader *reader)
{
    if (reader->path) {
        const int descriptor = open(reader->path, O_RDONLY | O_CLOEXEC);
        if (descriptor < 0)
            reader_fail(reader, "cannot be opened: %s", g_strerror(errno));
        return descriptor;
    }
    Stream *stream = reader->cutter.stream;
    g_autofree char *path = g_build_filename(g_get_tmp_dir(), "flamepress-XXXXXX", NULL);
    const int descriptor = g_mkstemp_full(path, O_RDWR | O_CLOEXEC, 0600);
    if (descriptor < 0 || unlink(path) != 0 || !copy_stream(stream, descriptor))
        reader_fail(reader, "cannot be copied to %s: %s; name another folder in TMPDIR",
                    g_get_tmp_dir(), g_strerror(errno));
    else if (stream->error)
        reader_fail(reader, "%s", stream->error->message);
    else
        return descriptor;
    if (descriptor >= 0)
        close(descriptor);
    return -1;
}

typedef struct {
    Stream stream;
    Stream *output;
    char *program;
    char *command; /* with its subcommand, as in `perf script` */
    GPid process;  /* 0 once it has been waited for */
    int messages;  /* a file and not a pipe, so that it never waits for us to read it */
    GString *complaint;
} ProgramOutput;

static void append_words(GString *line, Span text)
{
    g_autofree char *clean = text_clean(text);
    for (const char *at = g_strstrip(clean); *at; at++) {
        if (at[0] != ' ' || at[1] != ' ')
            g_string_append_c(line, *at);
    }
}

/* Warnings come first and may be many, so it is the end that says why it gave up. */
static void read_complaint(ProgramOutput *self)
{
    char text[600];
    struct stat status;
    if (fstat(self->messages, &status) != 0)
        return;
    const off_t start = MAX(status.st_size - (off_t)sizeof text, 0);
    const ssize_t count = pread(self->messages, text, sizeof text, start);
    const Span tail = {text, (size_t)MAX(count, 0)};
    const char *newline = start > 0 ? span_find(span_head(tail, sizeof text / 2), "\n") : NULL;
    append_words(self->complaint, newline ? span_from(tail, newline) : tail);
}

static bool wait_for_success(ProgramOutput *self, GError **error)
{
    int status = 0;
    const bool is_known = TEMP_FAILURE_RETRY(waitpid(self->process, &status, 0)) > 0;
    self->process = 0;
    if (!is_known)
        return fail(error, ERROR_INPUT, "cannot learn how %s ended: %s", self->program,
                    g_strerror(errno));
    read_complaint(self);
    if (WIFEXITED(status) && WEXITSTATUS(status) == 0)
        return true;
    g_autofree char *ending = WIFSIGNALED(status)
                                  ? g_strdup_printf("was killed by signal %d", WTERMSIG(status))
                                  : g_strdup_printf("failed with status %d", WEXITSTATUS(status));
    const bool has_words = self->complaint->len > 0;
    return fail(error, ERROR_INPUT,
                "`%s` %s%s%s%s; run it where the file was recorded, and give its output",
                self->command, ending, has_words ? ", saying “" : "", self->complaint->str,
                has_words ? "”" : "");
}

static size_t read_output(Stream *stream, char *buffer, size_t size, GError **error)
{
    ProgramOutput *self = (ProgramOutput *)stream;
    const size_t count = stream_read(self->output, buffer, size);
    if (count == 0 && !stream_pass_error(self->output, error))
        wait_for_success(self, error);
    return count;
}

static void close_process(Stream *stream)
{
    ProgramOutput *self = (ProgramOutput *)stream;
    g_clear_pointer(&self->output, stream_free);
    if (self->process > 0) {
        kill(self->process, SIGKILL);
        TEMP_FAILURE_RETRY(waitpid(self->process, NULL, 0));
    }
    if (self->messages >= 0)
        close(self->messages);
    g_string_free(self->complaint, true);
    g_free(self->command);
    g_free(self->program);
}

static bool spawn(ProgramOutput *self, ProgramCall call, const ReadOptions *options, GError **error)
{
    g_autofree char *need =
        g_strdup_printf("needs %s%s%s", self->program, call.reason ? ", since " : "",
                        call.reason ? call.reason : "");
    if (options->reads_input_only)
        return fail(error, ERROR_INPUT, "%s", need);
    self->messages = memfd_create("messages", MFD_CLOEXEC);
    if (self->messages < 0 || lseek(call.input, 0, SEEK_SET) != 0)
        return fail(error, ERROR_INPUT, "%s cannot be run: %s", self->program, g_strerror(errno));
    int output = -1;
    g_autoptr(GError) cause = NULL;
    if (g_spawn_async_with_pipes_and_fds(NULL, call.arguments, call.environment,
                                         G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, NULL,
                                         NULL, call.input, -1, self->messages, NULL, NULL, 0,
                                         &self->process, NULL, &output, NULL, &cause)) {
        self->output = stream_from_descriptor(output, options->progress);
        return true;
    }
    if (!g_error_matches(cause, G_SPAWN_ERROR, G_SPAWN_ERROR_NOENT))
        return fail(error, ERROR_INPUT, "%s cannot be run: %s", self->program, cause->message);
    return fail(error, ERROR_INPUT,
                "%s, and %s is not installed; install it, or run `%s` where the file was recorded "
                "and give its output",
                need, self->program, self->command);
}

Stream *program_output_start(ProgramCall call, const ReadOptions *options)
{
    static const StreamKind kind = {read_output, close_process};
    ProgramOutput *self = g_new(ProgramOutput, 1);
    *self = (ProgramOutput){
        .stream = {.kind = &kind},
        .program = g_strdup(call.arguments[0]),
        .command = g_strjoin(" ", call.arguments[0], call.arguments[1], NULL),
        .messages = -1,
        .complaint = g_string_new(NULL),
    };
    self->stream.ended = !spawn(self, call, options, &self->stream.error);
    return &self->stream;
}

const char *program_output_complaint(const Stream *output)
{
    return ((const ProgramOutput *)output)->complaint->str;
}

static void pass_on_complaint(const ProgramOutput *self, Reader *reader)
{
    enum { MAX_NOTE_CHARACTERS = 120 };
    const char *text = self->complaint->str;
    const Profile *profile = reader->profile;
    const bool is_empty =
        profile->table ? profile->table->rows->len == 0 : profile->tree->count == 1;
    if (is_empty && !reader->options->has_window && !reader->options->metric) {
        reader_fail(reader, "has no samples that %s can read; %s says “%s”", self->program,
                    self->program, text);
        return;
    }
    g_autofree char *start =
        g_utf8_substring(text, 0, MIN(g_utf8_strlen(text, -1), MAX_NOTE_CHARACTERS));
    input_note(reader->input, NOTE_DAMAGE, 0, "%s says “%s%s”.", self->program, start,
               strlen(start) < strlen(text) ? "…" : "");
}

void program_output_read(Stream *output, Reader *reader, void (*read)(Reader *reader))
{
    Stream *recording = reader->cutter.stream;
    const char *path = reader->path;
    reader->path = NULL;
    reader->cutter.stream = output;
    read(reader);
    reader->cutter.stream = recording;
    reader->path = path;

    if (output->error) {
        g_clear_pointer(&reader->failure, g_free); /* which can only have followed from this */
        reader_fail(reader, "%s", output->error->message);
    } else if (*program_output_complaint(output)) {
        pass_on_complaint((const ProgramOutput *)output, reader);
    }
    /* Lines of the output are not lines of the user's file. */
    reader->failure_line = 0;
    reader->lines.unreadable.first = 0;
}
