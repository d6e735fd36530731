#include "parsers/common/reader.h"

#include "model/limits.h"
#include "model/text.h"
#include "parsers/common/demangle.h"

void reader_init(Reader *reader, Stream *stream, const ReadOptions *options, Input *input)
{
    *reader = (Reader){
        .options = options,
        .input = input,
        .profile = input_profile(input),
        .cutter = {stream, g_string_new(NULL)},
        .block = g_string_new(NULL),
    };
    spellings_init(&reader->spellings);
}

void reader_clear(Reader *reader)
{
    spellings_clear(&reader->spellings);
    g_string_free(reader->cutter.carried, true);
    g_string_free(reader->block, true);
    g_free(reader->whole);
    g_free(reader->failure);
}

bool reader_next_line(Reader *reader, Span *line)
{
    LineCount *lines = &reader->lines;
    line_count_end_line(lines, reader->line);
    if (reader_failed(reader))
        return false;
    if (reader->unread.length == 0 && blocks_next(&reader->cutter, cut_after_lines, reader->block))
        reader->unread = span_of_string(reader->block);
    if (!take_line(&reader->unread, line))
        return false;
    reader->line++;
    lines->unclaimed = *line;
    return true;
}

Span reader_head(Reader *reader)
{
    return stream_peek(reader->cutter.stream, DETECT_HEAD_BYTES);
}

bool reader_whole(Reader *reader, Span *all)
{
    /* Not a GString, whose doubling would ask for twice the limit. */
    size_t length = 0;
    for (size_t size = 0; length == size;) {
        if (length > LIMIT_WHOLE_FILE_BYTES) {
            reader_fail(
                reader,
                "is larger than the limit of 1 GiB for its format; record for a shorter time");
            return false;
        }
        size = CLAMP(size * 2, 1 << 16, (size_t)LIMIT_WHOLE_FILE_BYTES + 1);
        reader->whole = g_realloc(reader->whole, size + 1);
        length += stream_read(reader->cutter.stream, reader->whole + length, size - length);
    }
    reader->whole[length] = '\0';
    *all = (Span){reader->whole, length};
    return !reader->cutter.stream->error;
}

SymbolId reader_source_frame(Reader *reader, const Frame *frame)
{
    const SymbolId spelling = spellings_add(&reader->spellings, frame);
    return spellings_resolve(&reader->spellings, reader->profile->symbols)[spelling];
}

SymbolId reader_frame(Reader *reader, Span name, FrameKind kind, Span module)
{
    return reader_source_frame(reader, &(Frame){.name = name, .module = module, .kind = kind});
}

SymbolId reader_name(Reader *reader, Span name)
{
    return reader_frame(reader, name, KIND_UNSTATED, SPAN(""));
}

SymbolId reader_command(Reader *reader, Span name)
{
    return reader_frame(reader, name, KIND_COMMAND, SPAN(""));
}

SymbolId reader_thread(Reader *reader, Span name, int64_t id)
{
    char numbered[256];
    if (!reader->options->keeps_times)
        return NO_SYMBOL;
    g_snprintf(numbered, sizeof numbered, "%.*s %" G_GINT64_FORMAT, SPAN_ARGS(span_head(name, 200)),
               id);
    return reader_command(reader, span_of(numbered));
}

void reader_check_bytes(Reader *reader, Span text)
{
    reader->spellings.has_bad_bytes |= has_bad_bytes(text);
}

SymbolId reader_row_name(Reader *reader, Span name)
{
    reader_check_bytes(reader, name);
    g_autofree char *demangled = demangle(name);
    name = demangled ? span_of(demangled) : name;
    g_autofree char *clean = text_is_plain(name) ? NULL : text_clean(name);
    return symbols_intern(reader->profile->symbols, clean ? span_of(clean) : name, KIND_UNSTATED);
}

NodeId reader_stack(Reader *reader, const SymbolId *frames, size_t count)
{
    CallTree *tree = reader->profile->tree;
    if (count > LIMIT_STACK_FRAMES) {
        reader_fail(reader, LIMIT_STACK_MESSAGE);
        return ROOT;
    }
    NodeId node = ROOT;
    for (size_t i = count; i > 0; i--)
        node = tree_child(tree, node, frames[i - 1]);
    if (node == ROOT)
        node = tree_child(tree, ROOT, reader_frame(reader, SPAN(""), KIND_NO_SYMBOL, SPAN("")));
    return node;
}

/* Keeps the part of a sample that lasts which is inside --time. */
static bool clip_to_window(const ReadOptions *options, Sample *sample)
{
    const double from = MAX(sample->seconds, options->from_seconds);
    const double to = MIN(sample->seconds + sample->duration, options->to_seconds);
    sample->weight *= (to - from) / sample->duration;
    sample->seconds = from;
    sample->duration = to - from;
    return to > from;
}

bool reader_add_sample(Reader *reader, Sample sample)
{
    Profile *profile = reader->profile;
    if (sample.has_time) {
        bool is_inside = reader_in_window(reader, sample.seconds);
        sample.seconds = MAX(sample.seconds - reader->start_seconds, 0);
        if (reader->options->has_window && sample.duration > 0 && !reader->keeps_samples_whole)
            is_inside = clip_to_window(reader->options, &sample);
        if (!is_inside)
            return false;
        if (reader->options->keeps_times && !profile->times)
            profile->times = times_new();
    }
    profile_add_sample(profile, &sample);
    return true;
}

NodeId reader_add_leaf_first(Reader *reader, const SymbolId *frames, size_t count, double weight)
{
    const NodeId node = reader_stack(reader, frames, count);
    reader_add_sample(reader, (Sample){.stack = node, .weight = weight});
    return node;
}

void reader_add_not_listed(Reader *reader, double weight)
{
    reader_add_leaf_first(reader, &(SymbolId){reader_name(reader, SPAN(NAME_NOT_LISTED))}, 1,
                          weight);
}

void reader_add_tree(Reader *reader, const CallTree *tree)
{
    reader_fail_at_limit(reader, tree->exceeded);
    g_autofree NodeId *copies = g_new0(NodeId, tree->count);
    for (NodeId id = 1; id < tree->count && !reader_failed(reader); id++) {
        const Node *node = &tree->nodes[id];
        copies[id] = tree_child(reader->profile->tree, copies[node->parent], node->symbol);
        reader_add_sample(reader, (Sample){.stack = copies[id], .weight = node->self});
    }
    if (tree->nodes[ROOT].self > 0)
        reader_add_not_listed(reader, tree->nodes[ROOT].self);
}

Profile *reader_take_draft(Reader *reader)
{
    Profile *profile = reader->profile;
    Profile *draft = profile_new(reader->input, profile->symbols);
    CallTree *empty = draft->tree;
    draft->tree = profile->tree;
    draft->times = g_steal_pointer(&profile->times);
    profile->tree = empty;
    return draft;
}

/* What may follow the name of one of perf's events: `:ppp`, `/freq=99/` or `/freq=99/u`. */
static bool is_event_suffix(const char *text)
{
    const char *last = *text == '/' ? strchr(text + 1, '/') : *text == ':' ? text : NULL;
    return last && strspn(last + 1, EVENT_MODIFIERS) == strlen(last + 1);
}

MetricMatch match_metric(const char *wanted, const char *metric)
{
    Span exact = span_of(wanted);
    if (span_is(exact, metric) || (take_suffix(&exact, ":") && span_is(exact, metric)))
        return MATCH_EXACT;
    const size_t length = strlen(wanted);
    if (g_ascii_strncasecmp(metric, wanted, length) != 0)
        return MATCH_NONE;
    return metric[length] == '\0' || is_event_suffix(metric + length) ? MATCH_NEAR : MATCH_NONE;
}

void reader_prefer_metric(Reader *reader, Span name)
{
    if (!reader->options->metric)
        metric_set_name(&reader->profile->metric, name);
}

bool reader_offer_metric(Reader *reader, Span name)
{
    Metric *chosen = &reader->profile->metric;
    GPtrArray *metrics = reader->input->metrics;
    const char *wanted = reader->options->metric;
    Metric offered = metric_default();
    metric_set_name(&offered, name);
    if (!chosen->name && (!wanted || match_metric(wanted, offered.name) != MATCH_NONE))
        metric_set_name(chosen, name);
    const bool is_chosen = chosen->name == offered.name;
    if (g_ptr_array_find(metrics, offered.name, NULL))
        return is_chosen;
    if (metrics->len < LIMIT_METRICS)
        g_ptr_array_add(metrics, (char *)offered.name);
    else
        reader_fail(reader, "there are more metrics than the limit of 10,000");
    return is_chosen;
}

bool reader_in_window(Reader *reader, double seconds)
{
    if (!reader->saw_time)
        reader->start_seconds = seconds;
    reader->saw_time = true;
    const ReadOptions *options = reader->options;
    /* Stamps are decimal, so their difference may fall a hair short of a bound that it meets. */
    const double elapsed = MAX(seconds - reader->start_seconds, 0) + 4e-10;
    return !options->has_window ||
           (elapsed >= options->from_seconds && elapsed < options->to_seconds);
}

void reader_skip_line(Reader *reader)
{
    line_count_skip(&reader->lines, reader->line);
}

void reader_skip_lines(Reader *reader, LineSet lines)
{
    line_set_add(&reader->lines.unreadable, lines);
}

void reader_fail(Reader *reader, const char *format, ...)
{
    if (reader->failure)
        return;
    va_list arguments;
    va_start(arguments, format);
    reader->failure = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    reader->failure_line = reader->line;
}

bool reader_failed(Reader *reader)
{
    reader_fail_at_limit(reader, profile_exceeded(reader->profile));
    return reader->failure != NULL;
}
