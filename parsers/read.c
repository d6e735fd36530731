#include "parsers/read.h"

#include "model/error.h"
#include "model/limits.h"
#include "parsers/common/decompress.h"
#include "parsers/common/detect.h"
#include "parsers/common/unsupported_formats.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <unistd.h>

static bool is_empty(Span head)
{
    for (size_t i = 0; i < head.length; i++) {
        if (!g_ascii_isspace(head.data[i]))
            return false;
    }
    return head.length < DETECT_HEAD_BYTES;
}

static bool check_head(Span head, GError **error)
{
    if (is_empty(head))
        return fail(error, ERROR_INPUT, "is empty; check that the profiler recorded something");
    const char *advice = unsupported_format_advice(head);
    return !advice || fail(error, ERROR_INPUT, "%s", advice);
}

static void check_choices(Reader *reader)
{
    const ReadOptions *options = reader->options;
    Profile *profile = reader->profile;
    if (options->metric && !profile->metric) {
        g_autoptr(GString) names = g_string_new(NULL);
        for (guint i = 0; i < MIN(profile->metrics->len, 30); i++)
            g_string_append_printf(names, "%s%s", i ? ", " : "",
                                   (char *)profile->metrics->pdata[i]);
        reader_fail(reader, "has no metric “%s”; %s%s", options->metric,
                    names->len ? "it has " : "leave out --metric", names->str);
    }
    if (options->has_window && !reader->saw_time)
        reader_fail(reader, "has no times in its records; leave out --time");
    if (options->has_window && isinf(options->to_seconds)) {
        profile_note(profile, NOTE_SELECTION, 0, "Only the time from %s s on.",
                     number_plain(options->from_seconds).text);
    } else if (options->has_window) {
        profile_note(profile, NOTE_SELECTION, 0, "Only the time from %s s to %s s.",
                     number_plain(options->from_seconds).text,
                     number_plain(options->to_seconds).text);
    }
}

static void set_unit_and_total(const Reader *reader, Profile *profile)
{
    const char *unit = reader->options->unit;
    if (unit && !profile->unit_is_stated) {
        profile_set_unit(profile, unit);
    } else if (unit && unit_canonical(unit) != profile->unit) {
        profile_note(profile, NOTE_DAMAGE, 0,
                     "The input states its unit, %s, so --unit is not used.", profile->unit);
    }
    profile_sum(profile);
    if (reader->has_no_total || (profile->table && table_has_mixed_units(profile->table)))
        profile->total = NAN;
    else if (!(profile->total > 0))
        profile->total = tree_total(profile->tree);
}

static void check_content(Reader *reader)
{
    const Profile *profile = reader->profile;
    const double weight = tree_total(profile->tree);
    if (!(weight > 0) && reader->options->has_window) {
        reader_fail(reader,
                    "has no records in that time; --time counts seconds from the first one");
    } else if (!(weight > 0)) {
        reader->line = reader->lines.unreadable.count ? reader->lines.unreadable.first : 0;
        reader_fail(reader,
                    "has nothing to draw when read as %s; check that the profiler recorded "
                    "something, or name another format with --from",
                    profile->format);
    } else if (isinf(weight) || isinf(profile->total)) {
        reader_fail(reader, "has weights too large to add up");
    } else if (!reader->depth_is_checked && profile->tree->count > LIMIT_STACK_FRAMES &&
               tree_depth(profile->tree) > LIMIT_STACK_FRAMES) {
        reader_fail(reader, LIMIT_STACK_MESSAGE);
    }
}

static void warn_of_lines(const Reader *reader)
{
    Profile *profile = reader->profile;
    const LineCount *lines = &reader->lines;
    const LineSet unreadable = lines->unreadable;
    if (unreadable.count > 0) {
        profile_note(profile, NOTE_DAMAGE, unreadable.first, "%s %s not be read and %s left out.",
                     number_grouped((double)unreadable.count).text,
                     unreadable.count == 1 ? "line could" : "lines could",
                     unreadable.count == 1 ? "is" : "are");
    }
    if (line_count_has_two_runs(lines)) {
        profile_note(profile, NOTE_DAMAGE, lines->used_run_heading,
                     "A heading starts a second run, but both are read as one; save them apart and "
                     "use --baseline.");
    }
    if (lines->has_bad_bytes || reader->spellings.has_bad_bytes) {
        profile_note(profile, NOTE_DAMAGE, 0,
                     "Some names or numbers are not UTF-8; save the input as UTF-8, or convert it "
                     "with iconv.");
    }
}

static bool has_frame_without_symbol(const Symbols *symbols)
{
    for (SymbolId id = 0; id < symbols->count; id++) {
        if (symbols->items[id].kind == KIND_NO_SYMBOL)
            return true;
    }
    return false;
}

/* The self weight of each symbol. The input's own figures are better than its pruned tree. */
static double *self_weights(const Profile *profile)
{
    double *weights = g_new0(double, profile->symbols->count);
    bool is_stated = false;
    for (guint i = 0; i < profile->stated->len; i++) {
        const FunctionWeight *row = &g_array_index(profile->stated, FunctionWeight, i);
        weights[row->symbol] += row->self > 0 ? row->self : 0;
        is_stated |= row->self > 0;
    }
    for (NodeId id = 1; id < profile->tree->count && !is_stated; id++)
        weights[profile_node(profile, id)->symbol] += profile_node(profile, id)->self;
    return weights;
}

static void warn_of_missing_symbols(const Reader *reader)
{
    Profile *profile = reader->profile;
    if ((profile->table && profile->table->overlapping) ||
        !has_frame_without_symbol(profile->symbols))
        return;
    g_autofree double *weights = self_weights(profile);
    double missing = 0;
    SymbolId heaviest = NO_SYMBOL;
    for (SymbolId id = 0; id < profile->symbols->count; id++) {
        if (profile_symbol(profile, id)->kind != KIND_NO_SYMBOL)
            continue;
        missing += weights[id];
        heaviest = heaviest == NO_SYMBOL || weights[id] > weights[heaviest] ? id : heaviest;
    }
    if (!(profile_share(profile, missing) > 50))
        return;
    const char *module = profile_symbol(profile, heaviest)->module;
    const char *advice = "Profile a build that is not stripped, or install its debug symbols.";
    profile_note(profile, NOTE_DAMAGE, 0,
                 "%.0f%% of the weight is in code with no symbols%s%.80s. %s",
                 MIN(profile_share(profile, missing), 100), module ? ", such as " : "",
                 module ? module : "", reader->symbol_advice ? reader->symbol_advice : advice);
}

static void finish(Reader *reader)
{
    reader->line = 0;
    if (reader_failed(reader))
        return;
    check_choices(reader);
    set_unit_and_total(reader, reader->profile);
    if (reader->profile->baseline)
        set_unit_and_total(reader, reader->profile->baseline);
    check_content(reader);
    if (reader_failed(reader))
        return;
    warn_of_lines(reader);
    warn_of_missing_symbols(reader);
}

/* Sets `line` along with `error`. */
static bool read_stream(Stream *given, const char *path, const ReadOptions *options,
                        Profile *profile, size_t *line, GError **error)
{
    g_autoptr(Stream) stream = stream_decompressed(given);
    const Span head = stream_peek(stream, DETECT_HEAD_BYTES);
    if (stream_pass_error(stream, error) || !check_head(head, error))
        return false;
    const Detection detection =
        detect(head, options->format ? format_named(options->format) : NULL);
    if (!detection.format) {
        return fail(error, ERROR_INPUT,
                    "is in no format that flamepress knows; `flamepress --help` lists them, and "
                    "--from names one");
    }
    if (detection.has_paste_markup)
        stream = stream_stripped(stream, detection.region);
    if (detection.has_data_outside) {
        profile_note(profile, NOTE_DAMAGE, 0,
                     "Only the %s lines were read; others look like data too.",
                     detection.region.fenced ? "fenced" : "quoted");
    }

    g_auto(Reader) reader;
    reader_init(&reader, stream, options, profile);
    reader.path = stream == given ? path : NULL;
    profile->format = detection.format->name;
    detection.format->read(&reader);
    if (stream_pass_error(stream, error))
        return false;
    finish(&reader);
    *line = reader.failure_line;
    return !reader_failed(&reader) || fail(error, ERROR_INPUT, "%s", reader.failure);
}

static Profile *read_named(Stream *stream, const char *name, const char *path,
                           const ReadOptions *options, GError **error)
{
    g_autofree char *base_name = g_path_get_basename(name);
    g_autoptr(Profile) profile = profile_new(base_name);
    size_t line = 0;
    if (read_stream(stream, path, options, profile, &line, error))
        return g_steal_pointer(&profile);
    if (line > 0)
        g_prefix_error(error, "%s:%zu: ", name, line);
    else
        g_prefix_error(error, "%s: ", name);
    return NULL;
}

const char *input_display_name(const char *path)
{
    return g_str_equal(path, "-") ? PROFILE_STANDARD_INPUT : path;
}

Profile *read_profile(const char *path, const ReadOptions *options, GError **error)
{
    const bool is_standard = g_str_equal(path, "-");
    const char *name = input_display_name(path);
    g_autofree char *in_folder = g_build_filename(path, "data", NULL);
    if (!is_standard && g_file_test(in_folder, G_FILE_TEST_IS_REGULAR))
        path = in_folder;
    const int descriptor =
        is_standard ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) : open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        fail(error, ERROR_INPUT, "%s: cannot be opened: %s", name, g_strerror(errno));
        return NULL;
    }
    const bool can_reopen = !is_standard && g_file_test(path, G_FILE_TEST_IS_REGULAR) &&
                            !g_str_has_prefix(path, "/dev/");
    return read_named(stream_from_descriptor(descriptor, options->progress), name,
                      can_reopen ? path : NULL, options, error);
}

Profile *read_profile_from_memory(Span bytes, const char *name, const ReadOptions *options,
                                  GError **error)
{
    return read_named(stream_from_memory(bytes), name, NULL, options, error);
}
