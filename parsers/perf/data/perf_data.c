/* perf.data, by way of `perf script`: only perf can turn its addresses into names. */
#include "parsers/format.h"
#include "parsers/perf/data/perf_data_extent.h"
#include "parsers/perf/data/perf_process.h"

#include <errno.h>
#include <fcntl.h>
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

/* perf has to seek, so what comes through a pipe or an archive goes into a file with no name. */
static int spool(Reader *reader)
{
    g_autofree char *path = g_build_filename(g_get_tmp_dir(), "flamepress-XXXXXX", NULL);
    const int descriptor = g_mkstemp_full(path, O_RDWR | O_CLOEXEC, 0600);
    bool is_sound = descriptor >= 0 && unlink(path) == 0;
    char buffer[1 << 16];
    for (size_t count;
         is_sound && (count = stream_read(reader->cutter.stream, buffer, sizeof buffer));)
        is_sound = write_all(descriptor, (Span){buffer, count});
    if (!is_sound) {
        reader_fail(reader, "cannot be copied to %s for perf: %s; name another folder in TMPDIR",
                    g_get_tmp_dir(), g_strerror(errno));
    }
    return descriptor;
}

static int reopen(Reader *reader)
{
    const int descriptor = open(reader->path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        reader_fail(reader, "cannot be opened: %s", g_strerror(errno));
    return descriptor;
}

static void report_extent(Reader *reader, PerfExtent extent)
{
    if (extent == EXTENT_UNFINISHED) {
        reader_fail(reader, "is unfinished, as when `perf record` still runs or was killed; "
                            "record again, and stop perf with Ctrl-C");
    } else if (extent == EXTENT_CUT_SAMPLES) {
        reader_fail(reader, "is cut off before the end of its samples; get the file again");
    } else if (extent == EXTENT_CUT_FEATURES) {
        profile_note(reader->profile, NOTE_DAMAGE, 0,
                     "The file is cut off after its samples, so names may be missing.");
    } else if (extent == EXTENT_CUT_PIPE) {
        profile_note(reader->profile, NOTE_DAMAGE, 0,
                     "The recording is cut off, and its later samples are missing.");
    }
}

/* Returns how perf is to name its standard input, or NULL if the reader has failed. The file's own
 * name never reaches perf, so it cannot be taken for an option. */
static const char *inspect(Reader *reader, int input)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GMappedFile) mapping = g_mapped_file_new_from_fd(input, false, &error);
    if (!mapping) {
        reader_fail(reader, "cannot be read: %s", error->message);
        return NULL;
    }
    const Span file = {g_mapped_file_get_contents(mapping), g_mapped_file_get_length(mapping)};
    if (!perf_data_has_magic(file)) {
        reader_fail(reader, "does not start as a perf.data does; leave out --from");
        return NULL;
    }
    report_extent(reader, perf_data_extent(file));
    return reader_failed(reader) ? NULL : perf_data_is_piped(file) ? "-" : "/dev/stdin";
}

/* Removes the field that perf says it cannot print, as with the time under --per-thread. */
static bool drop_refused_field(GString *fields, const Stream *perf)
{
    const char *complaint = perf_process_complaint(perf);
    return (strstr(complaint, "Cannot print 'time' field") &&
            g_string_replace(fields, ",time", "", 1)) ||
           (strstr(complaint, "Cannot print 'period' field") &&
            g_string_replace(fields, ",period", "", 1));
}

static Stream *start_perf_script(int input, const char *input_name, ProgressFunc progress)
{
    enum { MORE_THAN_A_HEADER = 1 << 18 };
    g_autoptr(GString) fields = g_string_new("comm,tid,time,period,event,ip,sym,dso");
    while (true) {
        /* Left alone, perf stops unwinding at 127 frames, and so loses the outermost. */
        const char *const arguments[] = {
            "perf", "script",    "--header", "--show-lost-events", "--max-stack=1024",
            "-F",   fields->str, "-i",       input_name,           NULL,
        };
        g_autoptr(Stream) perf = perf_process_start(arguments, input, progress);
        stream_peek(perf, MORE_THAN_A_HEADER);
        if (!drop_refused_field(fields, perf))
            return g_steal_pointer(&perf);
    }
}

static void pass_on_complaint(Reader *reader, const char *complaint)
{
    enum { LONGEST_NOTE = 120 };
    if (reader->profile->samples == 0 && !reader->options->has_window && !reader->options->metric) {
        reader_fail(reader, "has no samples that perf can read; perf says “%s”", complaint);
        return;
    }
    g_autofree char *start =
        g_utf8_substring(complaint, 0, MIN(g_utf8_strlen(complaint, -1), LONGEST_NOTE));
    profile_note(reader->profile, NOTE_DAMAGE, 0, "perf says “%s%s”.", start,
                 strlen(start) < strlen(complaint) ? "…" : "");
}

static void read_through_perf(Reader *reader, int input, const char *input_name)
{
    g_autoptr(Stream) perf = start_perf_script(input, input_name, reader->options->progress);
    Stream *recording = reader->cutter.stream;
    reader->cutter.stream = perf;
    perf_script_format.read(reader);
    reader->cutter.stream = recording;

    if (perf->error)
        reader_fail(reader, "%s", perf->error->message);
    else if (*perf_process_complaint(perf))
        pass_on_complaint(reader, perf_process_complaint(perf));
    /* Lines of perf's output are not lines of the user's file. */
    reader->failure_line = 0;
    reader->first_unreadable = 0;
}

static void read_perf_data(Reader *reader)
{
    const int input = reader->path ? reopen(reader) : spool(reader);
    const bool is_there = !reader_failed(reader) && !reader->cutter.stream->error;
    const char *input_name = is_there ? inspect(reader, input) : NULL;
    if (input_name)
        read_through_perf(reader, input, input_name);
    if (input >= 0)
        close(input);
}

static Sniff sniff_perf_data(Span head)
{
    return perf_data_has_magic(head) ? SNIFF_CERTAIN : SNIFF_NO;
}

const Format perf_data_format = {
    .name = "perf-data",
    .summary = "perf.data, read by running `perf script`",
    .is_binary = true,
    .sniff = sniff_perf_data,
    .read = read_perf_data,
};
