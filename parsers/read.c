#include "parsers/read.h"

#include "model/error.h"
#include "model/limits.h"
#include "parsers/benchmark/criterion.h"
#include "parsers/common/decompress.h"
#include "parsers/common/detect.h"
#include "parsers/common/unsupported_formats.h"
#include "parsers/folder.h"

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
    if (options->metric && !profile->metric.name) {
        g_autoptr(GString) names = g_string_new(NULL);
        for (guint i = 0; i < MIN(profile->input->metrics->len, 30); i++)
            g_string_append_printf(names, "%s%s", i ? ", " : "",
                                   (char *)profile->input->metrics->pdata[i]);
        reader_fail(reader, "has no metric “%s”; %s%s", options->metric,
                    names->len ? "it has " : "leave out --metric", names->str);
    }
    if (options->has_window && !reader->saw_time)
        reader_fail(reader, "has no times in its records; leave out --time");
    if (options->has_window && isinf(options->to_seconds)) {
        input_note(profile->input, NOTE_SELECTION, 0, "Only the time from %s s on.",
                   number_plain(options->from_seconds).text);
    } else if (options->has_window) {
        input_note(profile->input, NOTE_SELECTION, 0, "Only the time from %s s to %s s.",
                   number_plain(options->from_seconds).text,
                   number_plain(options->to_seconds).text);
    }
}

static void set_unit(Reader *reader, Profile *profile)
{
    const char *unit = reader->options->unit;
    Distributions *values = profile_is_distribution(profile) ? profile->distributions : NULL;
    const char *stated = values ? (values->unit_is_stated ? values->unit : NULL)
                                : (profile->metric.unit_is_stated ? profile->metric.unit : NULL);
    if (unit && stated && unit_canonical(unit) != stated) {
        input_note(profile->input, NOTE_DAMAGE, 0,
                   "The input states its unit, %s, so --unit is not used.", stated);
    } else if (unit && values) {
        values->unit = unit_canonical(unit);
        values->unit_is_stated = true;
    } else if (unit) {
        metric_set_unit(&profile->metric, unit);
    }
    if (reader->options->better == BETTER_HIGHER && !profile_has_rows(profile))
        reader_fail(reader, "has stacks, whose weights are costs; leave out --better");
    else if (reader->options->better == BETTER_HIGHER && !values)
        metric_make_rate(&profile->metric);
    if (reader->options->better != BETTER_UNSTATED)
        profile->metric.better = reader->options->better;
}

/* Rows that overlap, as the frames of a flame graph do, have a total only where one is stated. */
static void set_total(Profile *profile)
{
    if (profile_has_rows(profile) && profile->table->chosen < profile->table->columns->len) {
        Metric *column = table_metric(profile->table, profile->table->chosen);
        const char *heading = column->name;
        *column = profile->metric;
        column->name = heading;
    }
    profile_sum(profile);
    if (!profile_why_no_sum(profile))
        profile->total = profile->total > 0 ? profile->total : tree_total(profile->tree);
    else if (!profile_has_rows(profile) || !profile->table->lists_frames)
        profile->total = NAN;
}

static bool has_only_zeros(const Profile *profile)
{
    const Table *table = profile->table;
    return table && table->rows->len > 0 && table->chosen < table->columns->len &&
           table_value(table, 0, table->chosen) == 0;
}

static void check_content(Reader *reader)
{
    const Profile *profile = reader->profile;
    const double weight = tree_total(profile->tree);
    if (!profile_has_values(profile) && reader->options->has_window) {
        reader_fail(reader,
                    "has no records in that time; --time counts seconds from the first one");
    } else if (!profile_has_values(profile) && has_only_zeros(profile)) {
        reader->line = 0;
        reader_fail(reader, "has only zeros to add up; draw another file, or another --metric");
    } else if (!profile_has_values(profile)) {
        reader->line = reader->lines.unreadable.count ? reader->lines.unreadable.first : 0;
        reader_fail(reader,
                    "has nothing to draw when read as %s; check that the profiler recorded "
                    "something, or name another format with --from",
                    profile->input->format);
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
        input_note(profile->input, NOTE_DAMAGE, unreadable.first,
                   "%s %s not be read and %s left out.",
                   number_grouped((double)unreadable.count).text,
                   unreadable.count == 1 ? "line could" : "lines could",
                   unreadable.count == 1 ? "is" : "are");
    }
    if (line_count_has_two_runs(lines)) {
        input_note(profile->input, NOTE_DAMAGE, lines->used_run_heading,
                   "A heading starts a second run, but both are read as one; save them apart and "
                   "use --baseline.");
    }
    if (lines->has_bad_bytes || reader->spellings.has_bad_bytes) {
        input_note(profile->input, NOTE_DAMAGE, 0,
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
    if (profile_why_no_sum(profile) || !has_frame_without_symbol(profile->symbols))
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
    input_note(profile->input, NOTE_DAMAGE, 0,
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
    for (Input *input = reader->input; input; input = input->baseline) {
        set_unit(reader, input_profile(input));
        for (guint i = 0; i < input->profiles->len; i++)
            set_total(input->profiles->pdata[i]);
    }
    check_content(reader);
    if (reader_failed(reader) || reader->notes_are_complete)
        return;
    warn_of_lines(reader);
    warn_of_missing_symbols(reader);
}

/* Sets `line` along with `error`. */
static bool read_stream(Stream *given, const char *path, const ReadOptions *options, Input *input,
                        size_t *line, GError **error)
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
        input_note(input, NOTE_DAMAGE, 0, "Only the %s lines were read; others look like data too.",
                   detection.region.fenced ? "fenced" : "quoted");
    }

    g_auto(Reader) reader;
    reader_init(&reader, stream, options, input);
    reader.path = stream == given ? path : NULL;
    input->format = detection.format->name;
    detection.format->read(&reader);
    if (stream_pass_error(stream, error))
        return false;
    finish(&reader);
    *line = reader.failure_line;
    return !reader_failed(&reader) || fail(error, ERROR_INPUT, "%s", reader.failure);
}

static Input *read_named(Stream *stream, const char *name, const char *path,
                         const ReadOptions *options, GError **error)
{
    g_autofree char *base_name = g_path_get_basename(name);
    g_autoptr(Input) input = input_new(base_name);
    size_t line = 0;
    if (read_stream(stream, path, options, input, &line, error))
        return g_steal_pointer(&input);
    if (line > 0)
        g_prefix_error(error, "%s:%zu: ", name, line);
    else
        g_prefix_error(error, "%s: ", name);
    return NULL;
}

/* A reader takes a near name as it comes, such as `cycles:u` for `cycles`, and may meet the exact
 * one only later. */
static bool passed_over_exact_metric(const Input *input, const char *wanted)
{
    const char *chosen = input_profile(input)->metric.name;
    return wanted && chosen && match_metric(wanted, chosen) == MATCH_NEAR &&
           g_ptr_array_find_with_equal_func(input->metrics, wanted, g_str_equal, NULL);
}

/* Takes over both streams. `again` gives the same bytes as `stream`, or is NULL. */
static Input *read_best_metric(Stream *stream, Stream *again, const char *name, const char *path,
                               ReadOptions options, GError **error)
{
    g_autoptr(Stream) spare = again;
    g_autoptr(Input) input = read_named(stream, name, path, &options, error);
    if (!input || !passed_over_exact_metric(input, options.metric))
        return g_steal_pointer(&input);
    g_autofree char *exact = g_strconcat(options.metric, ":", NULL);
    if (!spare) {
        fail(error, ERROR_INPUT,
             "%s: has “%s” only after “%s”, and a pipe cannot be read again; write --metric %s",
             name, options.metric, input_profile(input)->metric.name, exact);
        return NULL;
    }
    g_clear_pointer(&input, input_free);
    options.metric = exact;
    return read_named(g_steal_pointer(&spare), name, path, &options, error);
}

/* NULL if the file cannot be opened. */
static Stream *open_stream(const char *path, const ReadOptions *options)
{
    const int descriptor = g_str_equal(path, "-") ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                                  : open(path, O_RDONLY | O_CLOEXEC);
    return descriptor < 0 ? NULL : stream_from_descriptor(descriptor, options->progress);
}

const char *input_display_name(const char *path)
{
    return g_str_equal(path, "-") ? STANDARD_INPUT : path;
}

Input *read_input(const char *path, const ReadOptions *options, GError **error)
{
    const bool is_standard = g_str_equal(path, "-");
    const char *name = input_display_name(path);
    g_autoptr(GPtrArray) results = folder_criterion_results(path);
    if (results) {
        g_autoptr(GString) text = criterion_text(results, error);
        return text ? read_input_from_memory(span_of_string(text), name, options, error) : NULL;
    }
    g_autofree char *in_folder = g_build_filename(path, "data", NULL);
    if (!is_standard && g_file_test(in_folder, G_FILE_TEST_IS_REGULAR))
        path = in_folder;
    g_autoptr(Stream) stream = open_stream(path, options);
    if (!stream) {
        fail(error, ERROR_INPUT, "%s: cannot be opened: %s", name, g_strerror(errno));
        return NULL;
    }
    if (!is_standard && g_file_test(path, G_FILE_TEST_IS_REGULAR) &&
        !g_str_has_prefix(path, "/dev/")) {
        Stream *again = options->metric ? open_stream(path, options) : NULL;
        return read_best_metric(g_steal_pointer(&stream), again, name, path, *options, error);
    }
    /* A pipe that ends within its head can be read again too. */
    const Span head = stream_peek(stream, DETECT_HEAD_BYTES);
    if (stream->ended && !stream->error)
        return read_input_from_memory(head, name, options, error);
    return read_best_metric(g_steal_pointer(&stream), NULL, name, NULL, *options, error);
}

Input *read_input_from_memory(Span bytes, const char *name, const ReadOptions *options,
                              GError **error)
{
    return read_best_metric(stream_from_memory(bytes), stream_from_memory(bytes), name, NULL,
                            *options, error);
}
