/* perf.data: read in this process where we can, and else by way of `perf script`. */
#include "config.h"
#include "parsers/common/program_output.h"
#include "parsers/format.h"
#include "parsers/perf/data/direct.h"
#include "parsers/perf/data/through_perf.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

static void report_extent(Reader *reader, Extent extent, bool is_direct)
{
    const bool can_go_on = is_direct && reader->input->metrics->len > 0;
    if (extent != EXTENT_WHOLE && extent != EXTENT_CUT_FEATURES)
        reader->input->elapsed = 0;
    if (extent == EXTENT_CUT_HEADER) {
        reader_fail(reader, "is cut off or damaged in its header; get the file again");
    } else if (extent == EXTENT_UNFINISHED && !can_go_on) {
        reader_fail(reader, "is unfinished, as when `perf record` still runs or was killed; "
                            "record again, and stop perf with Ctrl-C");
    } else if ((extent == EXTENT_CUT_SAMPLES && !can_go_on) ||
               (extent == EXTENT_CUT_PIPE && is_direct && !can_go_on)) {
        reader_fail(reader, "is cut off before the end of its samples; get the file again");
    } else if (extent == EXTENT_UNFINISHED) {
        input_note(reader->input, NOTE_DAMAGE, 0,
                   "The recording is unfinished, as when `perf record` still runs or was "
                   "killed, so samples and names may be missing.");
    } else if (extent == EXTENT_CUT_FEATURES) {
        input_note(reader->input, NOTE_DAMAGE, 0,
                   "The file is cut off after its samples, so names may be missing.");
    } else if (extent != EXTENT_WHOLE) {
        input_note(reader->input, NOTE_DAMAGE, 0,
                   "The recording is cut off, and its later samples are missing.");
    }
}

/* Reads the recording and returns NULL, or else says why that takes perf. */
static char *try_directly(Reader *reader, const Recording *recording, bool is_mapped)
{
#if HAVE_LIBDW
    const char *unsupported = direct_unsupported_feature(recording);
    if (unsupported)
        return g_strconcat("it has ", unsupported, NULL);
    if (recording->extent != EXTENT_CUT_HEADER)
        direct_read(reader, recording, is_mapped);
    return NULL;
#else
    (void)reader, (void)recording, (void)is_mapped;
    return g_strdup("flamepress was built without libdw");
#endif
}

static void read_folder(Reader *reader, const Recording *recording, const char *reason)
{
    if (!reader->path) {
        reader_fail(reader, "is one file of a recording that is a folder; give the folder");
        return;
    }
    g_autofree char *path = g_path_get_dirname(reader->path);
    const int folder = open(path, O_RDONLY | O_CLOEXEC);
    if (folder < 0) {
        reader_fail(reader, "cannot be opened: %s", g_strerror(errno));
        return;
    }
    read_through_perf(reader, folder, recording, reason);
    close(folder);
}

/* `input` is the descriptor of the file that `bytes` map, or -1. */
static void read_recording(Reader *reader, Span bytes, int input)
{
    if (!perf_data_has_magic(bytes)) {
        reader_fail(reader, "does not start as a perf.data does; leave out --from");
        return;
    }
    g_autoptr(Recording) recording = recording_open(bytes);
    g_autofree char *reason = try_directly(reader, recording, input >= 0);
    report_extent(reader, recording->extent, !reason);
    if (!reason && reader->input->metrics->len == 0)
        reader_fail(reader, "has no samples; record for longer, or check that the program ran");
    if (reason && !reader_failed(reader)) {
        if (input < 0)
            reader_fail(reader, "needs perf, since %s", reason);
        else if (recording->is_folder)
            read_folder(reader, recording, reason);
        else
            read_through_perf(reader, input, recording, reason);
    }
    g_autofree char *by =
        reason ? g_strconcat("perf script, since ", reason, NULL) : g_strdup("flamepress");
    input_add_fact(reader->input, "Read by", span_of(by));
}

static void map_and_read(Reader *reader, int input)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GMappedFile) mapping = g_mapped_file_new_from_fd(input, false, &error);
    if (!mapping) {
        reader_fail(reader, "cannot be read: %s", error->message);
        return;
    }
    read_recording(reader,
                   (Span){g_mapped_file_get_contents(mapping), g_mapped_file_get_length(mapping)},
                   input);
}

static void read_perf_data(Reader *reader)
{
    Span bytes;
    if (reader->options->reads_input_only) {
        if (reader_whole(reader, &bytes))
            read_recording(reader, bytes, -1);
        return;
    }
    /* Names and build ids come last, so even our own reader needs a file. */
    const int input = reader_open_as_file(reader);
    if (input >= 0) {
        map_and_read(reader, input);
        close(input);
    }
}

static Sniff sniff_perf_data(Span head)
{
    return perf_data_has_magic(head) ? SNIFF_CERTAIN : SNIFF_NO;
}

const Format perf_data_format = {
    .name = "perf-data",
    .summary = "perf.data, as `perf record` writes it",
    .is_binary = true,
    .sniff = sniff_perf_data,
    .read = read_perf_data,
};
