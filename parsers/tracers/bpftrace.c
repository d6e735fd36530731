/* The maps that bpftrace and OpenBSD's btrace print. Each is a metric, and so is each histogram. */
#include "model/limits.h"
#include "parsers/format.h"
#include "parsers/tracers/bpftrace_line.h"
#include "parsers/tracers/bpftrace_maps.h"
#include "parsers/tracers/printed_stack.h"

typedef enum { BETWEEN_ENTRIES, IN_KEY, IN_HISTOGRAM, IN_HISTOGRAM_OF_STACK } Place;

typedef struct {
    Reader *reader;
    Maps maps;
    SymbolId stacked; /* the map whose stacks are in the profile's tree, or NO_SYMBOL */

    Place place;
    GString *name; /* of the entry's map */
    PrintedStack stack;
    GArray *commands; /* SymbolId: the parts of the key that are no stack */
    NodeId node;      /* of the stack that a histogram is for; NO_NODE if that is not wanted */
    double lost;
} Parser;

static void read_commands(Parser *parser, Span keys)
{
    for (Span key; parser->commands->len <= LIMIT_STACK_FRAMES && take_field(&keys, ',', &key);) {
        key = span_trim(key);
        if (key.length == 0 || span_is(key, NAME_UNKNOWN))
            continue;
        const SymbolId command = reader_frame(parser->reader, key, KIND_COMMAND, SPAN(""));
        g_array_append_val(parser->commands, command);
    }
    printed_stack_end_part(&parser->stack);
}

static NodeId add_stack(Parser *parser, double value)
{
    PrintedStack *stack = &parser->stack;
    printed_stack_settle(stack);
    for (guint i = parser->commands->len; i > 0; i--)
        printed_stack_push(stack, g_array_index(parser->commands, SymbolId, i - 1));
    return reader_add_leaf_first(parser->reader, (SymbolId *)stack->frames->data,
                                 stack->frames->len, value);
}

static void begin_key(Parser *parser, Span keys)
{
    printed_stack_reset(&parser->stack);
    g_array_set_size(parser->commands, 0);
    read_commands(parser, keys);
    parser->place = IN_KEY;
}

static void end_key(Parser *parser, Span value_text)
{
    Reader *reader = parser->reader;
    double value = 0;
    parser->place = value_text.length == 0 ? IN_HISTOGRAM_OF_STACK : BETWEEN_ENTRIES;
    if (value_text.length > 0 && !bpftrace_parse_value(value_text, &value)) {
        reader_skip_line(reader);
        return;
    }
    const SymbolId map = maps_find(&parser->maps, span_of_string(parser->name), MAP_STACKS);
    if (parser->stacked == NO_SYMBOL && maps_may_choose(&parser->maps, map))
        parser->stacked = map;
    parser->node = map == parser->stacked ? add_stack(parser, value) : NO_NODE;
}

static void read_key_line(Parser *parser, Span text)
{
    Span value = {0};
    const bool is_last = strchr(",]", text.data[0]) && bpftrace_split_entry(text, &text, &value);
    if (span_starts_with(text, ","))
        read_commands(parser, text);
    else if (text.length > 0)
        printed_stack_push(&parser->stack, printed_frame(parser->reader, text));
    if (is_last)
        end_key(parser, value);
}

static void leave_entry(Parser *parser)
{
    if (parser->place == IN_KEY)
        profile_note(parser->reader->profile, NOTE_DAMAGE, parser->reader->line, NOTE_CUT_STACK);
    parser->place = BETWEEN_ENTRIES;
}

static void read_entry(Parser *parser, Span name, Span rest)
{
    leave_entry(parser);
    span_append(g_string_truncate(parser->name, 0), name);
    const bool has_key = take_prefix(&rest, "[");
    Span key = name;
    Span text = span_trim_start(span_after(rest, 1));
    double value = 0;
    if (has_key && !bpftrace_split_entry(rest, &key, &text)) {
        if (rest.length == 0 || span_ends_with(rest, ","))
            begin_key(parser, rest);
        else if (!span_contains(rest, "="))
            reader_skip_line(parser->reader); /* With `=`, it is a line of the script. */
    } else if (text.length == 0) {
        parser->place = IN_HISTOGRAM;
        if (has_key)
            g_string_append_printf(parser->name, "[%.*s]", SPAN_ARGS(key));
    } else if (bpftrace_parse_value(text, &value)) {
        maps_add_row(&parser->maps, span_of_string(parser->name), has_key ? MAP_ROWS : MAP_SCALAR,
                     key, value);
    } else if (has_key) {
        reader_skip_line(parser->reader);
    }
}

static void read_other(Parser *parser, Span text)
{
    Span word = {0};
    double count = 0;
    if (bpftrace_parse_bucket(text, &word, &count)) {
        if (parser->place == IN_HISTOGRAM)
            maps_add_row(&parser->maps, span_of_string(parser->name), MAP_HISTOGRAM, word, count);
        else if (parser->place != IN_HISTOGRAM_OF_STACK)
            reader_skip_line(parser->reader);
        else if (parser->node != NO_NODE)
            tree_add(parser->reader->profile->tree, parser->node, count);
    } else if (take_prefix(&text, "Lost ") && take_word(&text, &word) &&
               parse_number(word, &count)) {
        parser->lost += count;
    } else if (span_contains(text, " |@") ||
               (parser->place == IN_HISTOGRAM && span_starts_with(text, "[")) ||
               (text.length > 0 && strchr(",]", text.data[0]) && span_contains(text, "]:"))) {
        reader_skip_line(parser->reader);
    }
}

static void deliver(Parser *parser)
{
    const SymbolId map = maps_choose(&parser->maps);
    if (map == NO_SYMBOL)
        return;
    if (map != parser->stacked) {
        maps_tabulate(&parser->maps, map);
        return;
    }
    /* An entry whose stacks are empty stands on one line, like a row. */
    g_autoptr(GArray) rows = maps_rows(&parser->maps, map);
    for (guint i = 0; i < rows->len; i++) {
        const MapRow *row = &g_array_index(rows, MapRow, i);
        begin_key(parser, symbol_name(profile_symbol(parser->reader->profile, row->key)));
        add_stack(parser, row->value);
    }
}

static void read_bpftrace(Reader *reader)
{
    g_autoptr(GString) map_name = g_string_new(NULL);
    g_autoptr(GArray) commands = g_array_new(false, false, sizeof(SymbolId));
    Parser parser = {.reader = reader,
                     .maps = maps_new(reader),
                     .stacked = NO_SYMBOL,
                     .name = map_name,
                     .stack = printed_stack_new(reader),
                     .commands = commands};
    for (Span text, name; reader_next_line(reader, &text);) {
        text = span_trim_start(text);
        take_prefix(&text, "^C");
        if (bpftrace_take_map(&text, &name))
            read_entry(&parser, name, text);
        else if (text.length > 0 && parser.place == IN_KEY)
            read_key_line(&parser, text);
        else if (text.length > 0)
            read_other(&parser, text);
    }
    leave_entry(&parser);
    if (!reader_failed(reader))
        deliver(&parser);
    if (parser.lost > 0) {
        profile_note(reader->profile, NOTE_LIMIT, 0, "bpftrace lost %s of its events.",
                     number_grouped(parser.lost).text);
    }
    printed_stack_clear(&parser.stack);
    maps_clear(&parser.maps);
}

static Sniff sniff_bpftrace(Span head)
{
    bool has_banner = false;
    bool is_in_entry = false;
    for (Span text, name; take_line(&head, &text);) {
        text = span_trim_start(text);
        has_banner |= span_starts_with(text, "Attach") && span_contains(text, " probe");
        const bool starts_entry = bpftrace_take_map(&text, &name);
        is_in_entry |= starts_entry;
        Span value = span_trim_start(span_after(text, 1));
        double number = 0;
        const bool has_key = is_in_entry && text.length > 0 && strchr("[,]", text.data[0]) &&
                             bpftrace_split_entry(text, &name, &value);
        if (((has_key || (starts_entry && has_banner)) && bpftrace_parse_value(value, &number)) ||
            (is_in_entry && bpftrace_parse_bucket(text, &name, &number)))
            return SNIFF_STRONG;
    }
    return SNIFF_NO;
}

const Format bpftrace_format = {
    .name = "bpftrace",
    .summary = "maps and histograms from bpftrace or btrace",
    .sniff = sniff_bpftrace,
    .read = read_bpftrace,
};
