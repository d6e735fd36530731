/* The maps that bpftrace and OpenBSD's btrace print. Each is a metric, and so is each histogram. */
#include "model/limits.h"
#include "parsers/common/non_profile.h"
#include "parsers/format.h"
#include "parsers/tracers/bpf_frame.h"
#include "parsers/tracers/bpftrace_maps.h"
#include "parsers/tracers/printed_stack.h"

/* Takes `@name` if `[` or `:` follows it. */
static bool take_map(Span *text, Span *name)
{
    if (!span_starts_with(*text, "@"))
        return false;
    size_t length = 1;
    while (length < text->length &&
           (g_ascii_isalnum(text->data[length]) || text->data[length] == '_'))
        length++;
    if (length == text->length || (text->data[length] != '[' && text->data[length] != ':'))
        return false;
    *name = span_head(*text, length);
    *text = span_after(*text, length);
    return true;
}

/* Splits `KEY]: VALUE`, the end of an entry. The value is empty if a histogram follows. */
static bool split_entry(Span text, Span *key, Span *value)
{
    for (size_t end = text.length; end >= 2; end--) {
        if (text.data[end - 2] == ']' && text.data[end - 1] == ':' &&
            (end == text.length || is_blank(text.data[end]))) {
            *key = span_head(text, end - 2);
            *value = span_trim_start(span_after(text, end));
            return true;
        }
    }
    return false;
}

/* A number, or the total of what stats() prints. */
static bool parse_value(Span text, double *value)
{
    /* `count 2, average 3, total 6`, or later `{ .count = 2, .average = 3, .total = 6 }` */
    if (span_contains(text, "average") && span_contains(text, "total")) {
        Span rest = text;
        take_suffix(&rest, "}");
        take_last_word(&rest, &text);
    }
    return parse_number(text, value);
}

/* `[4K, 8K)   12 |@@@   |` */
static bool parse_bucket(Span text, Span *label, double *count)
{
    Span number = {0};
    if (!(span_starts_with(text, "[") || span_starts_with(text, "(")) ||
        !take_field(&text, '|', label) || !text.data)
        return false;
    /* A long label runs into the count. */
    *label = span_trim_end(*label);
    size_t length = label->length;
    while (is_digit(label->data[length - 1]))
        length--;
    number = span_after(*label, length);
    *label = span_trim_end(span_head(*label, length));
    return (span_ends_with(*label, ")") || span_ends_with(*label, "]")) &&
           parse_number(number, count);
}

/* What follows the last frame of a stack: the end of the key, of a record or a tuple, or a comma.
 */
static bool continues_key(Span text)
{
    return text.length > 0 && text.data[0] && strchr(",]})", text.data[0]);
}

typedef enum { BETWEEN_ENTRIES, IN_KEY, IN_HISTOGRAM, IN_HISTOGRAM_OF_STACK } Place;

typedef struct {
    Reader *reader;
    Maps maps;
    SymbolId stacked; /* the map whose stacks are in the profile's tree, or NO_SYMBOL */

    Place place;
    GString *name; /* of the entry's map */
    PrintedStack stack;
    GString *keys;     /* the parts of the key that are no stack, with commas between */
    uint32_t spelling; /* a hash of the lines of the key */
    NodeId node;       /* of the stack that a histogram is for; NO_NODE if that is not wanted */
    double lost;
} BpftraceParser;

/* A field of a record is `.name = value`, and braces stand around them all. */
static Span without_record_marks(Span key)
{
    key = span_trim(key);
    while (take_prefix(&key, "{ ") || take_suffix(&key, "}"))
        key = span_trim(key);
    if (span_starts_with(key, ".") && take_through(&key, " ="))
        key = span_trim(key);
    return span_is(key, "(") || span_is(key, ")") ? SPAN("") : key;
}

/* The first part of the key is the root. */
static NodeId add_stack(BpftraceParser *parser, Span keys, double value)
{
    PrintedStack *stack = &parser->stack;
    printed_stack_find_kernel(stack);
    while (keys.length > 0 && !reader_failed(parser->reader)) {
        const char *comma = span_find_last(keys, ',');
        const Span key = without_record_marks(span_from(keys, comma ? comma + 1 : keys.data));
        if (key.length > 0 && !span_is(key, NAME_UNKNOWN))
            printed_stack_push_command(stack, key);
        keys = span_between(keys.data, comma ? comma : keys.data);
    }
    return printed_stack_add(stack, value);
}

static void add_keys(BpftraceParser *parser, Span keys)
{
    span_append(g_string_append_c(parser->keys, ','), keys);
    if (parser->keys->len > LIMIT_LINE_BYTES)
        reader_fail(parser->reader, LIMIT_LINE_MESSAGE);
    printed_stack_end_part(&parser->stack);
    reader_use_line(parser->reader);
}

static void end_key(BpftraceParser *parser, Span value_text)
{
    Reader *reader = parser->reader;
    double value = 0;
    parser->place = value_text.length == 0 ? IN_HISTOGRAM_OF_STACK : BETWEEN_ENTRIES;
    if (value_text.length > 0 && !parse_value(value_text, &value)) {
        reader_skip_line(reader);
        printed_stack_discard(&parser->stack);
        return;
    }
    const SymbolId map = maps_find(&parser->maps, span_of_string(parser->name), MAP_STACKS);
    if (parser->stacked == NO_SYMBOL && maps_may_choose(&parser->maps, map))
        parser->stacked = map;
    parser->node =
        map == parser->stacked ? add_stack(parser, span_of_string(parser->keys), 0) : NO_NODE;
    if (value_text.length == 0)
        maps_break(&parser->maps);
    else if (parser->node != NO_NODE)
        maps_add_stack(&parser->maps, map, parser->node, parser->spelling, value);
    printed_stack_discard(&parser->stack);
}

static void read_key_line(BpftraceParser *parser, Span text, size_t indent)
{
    if (!continues_key(text)) {
        parser->spelling = span_hash(parser->spelling, text);
        printed_stack_push(&parser->stack, bpf_frame(text), indent);
        return;
    }
    Span value = {0};
    const bool is_last = split_entry(text, &text, &value);
    add_keys(parser, text);
    if (is_last)
        end_key(parser, value);
}

static void leave_entry(BpftraceParser *parser)
{
    if (parser->place == IN_KEY)
        printed_stack_abandon(&parser->stack, true);
    parser->place = BETWEEN_ENTRIES;
}

/* A stack starts on a line of its own, after `@[`, a comma, or the name of a record's field. */
static bool opens_stack(Span keys)
{
    return keys.length == 0 || span_ends_with(keys, ",") || span_ends_with(keys, "(") ||
           (span_ends_with(keys, " =") && span_contains(keys, "{ ."));
}

static void read_entry(BpftraceParser *parser, Span name, Span rest)
{
    Reader *reader = parser->reader;
    leave_entry(parser);
    if (!span_equals(name, span_of_string(parser->name)))
        maps_break(&parser->maps);
    span_assign(parser->name, name);
    const bool has_key = take_prefix(&rest, "[");
    Span key = name;
    Span text = span_trim_start(span_after(rest, 1));
    double value = 0;
    if (has_key && !split_entry(rest, &key, &text)) {
        if (opens_stack(rest)) {
            g_string_truncate(parser->keys, 0);
            parser->spelling = 0;
            add_keys(parser, rest);
            parser->place = IN_KEY;
            parser->stack.is_data = true;
        } else if (span_contains(rest, "=") && !span_contains(rest, "{ .")) {
            reader_ignore_line(reader); /* It is a line of the script. */
        } else {
            reader_skip_line(reader);
        }
    } else if (text.length == 0) {
        reader_use_line(reader);
        parser->place = IN_HISTOGRAM;
        span_assign(parser->keys, !has_key ? SPAN("") : key.length > 0 ? key : SPAN(NAME_UNKNOWN));
        maps_break(&parser->maps);
    } else if (parse_value(text, &value)) {
        reader_use_line(reader);
        maps_add_row(&parser->maps, span_of_string(parser->name), has_key ? MAP_ROWS : MAP_SCALAR,
                     key, value);
    } else if (has_key) {
        reader_skip_line(reader);
    } else {
        reader_ignore_line(reader); /* A map with no key may hold a string. */
    }
}

static void read_bucket(BpftraceParser *parser, Span label, double count)
{
    if (parser->place == BETWEEN_ENTRIES) {
        reader_skip_line(parser->reader);
        return;
    }
    reader_use_line(parser->reader);
    if (parser->place == IN_HISTOGRAM)
        maps_add_bucket(&parser->maps, span_of_string(parser->name), span_of_string(parser->keys),
                        label, count);
    else if (parser->node != NO_NODE)
        maps_add_stack(&parser->maps, parser->stacked, parser->node,
                       span_hash(parser->spelling, label), count);
}

static bool is_banner(Span text)
{
    return span_starts_with(text, "Attach") && span_contains(text, " probe");
}

/* A script prints headings of its own between its maps. */
static bool is_script_output(Span text)
{
    return is_time_of_day(text) || (!looks_like_data(text) && !looks_like_run_heading(text));
}

static void read_other(BpftraceParser *parser, Span text)
{
    Span rest = text;
    Span word = {0};
    double count = 0;
    if (parse_bucket(text, &word, &count)) {
        read_bucket(parser, word, count);
        return;
    }
    maps_break(&parser->maps);
    if (take_prefix(&rest, "Lost ") && take_word(&rest, &word) && parse_number(word, &count)) {
        reader_ignore_line(parser->reader);
        parser->lost += count;
    } else if (span_contains(text, " |@") || span_contains(text, "]: ") ||
               (parser->place == IN_HISTOGRAM && span_starts_with(text, "[")) ||
               (continues_key(text) && span_contains(text, "]:"))) {
        reader_skip_line(parser->reader);
    } else if (is_banner(text) || is_script_output(text)) {
        reader_ignore_line(parser->reader);
    }
}

static void add_chosen_map(BpftraceParser *parser)
{
    const SymbolId map = maps_choose(&parser->maps);
    if (map == NO_SYMBOL)
        return;
    if (map != parser->stacked) {
        maps_tabulate(&parser->maps, map);
        return;
    }
    g_autoptr(GArray) stacks = maps_stacks(&parser->maps, map);
    for (guint i = 0; i < stacks->len; i++) {
        const MapStack *stack = &g_array_index(stacks, MapStack, i);
        /* An entry whose stacks are empty stands on one line, like a row. */
        if (stack->key != NO_SYMBOL)
            add_stack(parser, symbol_name(profile_symbol(parser->reader->profile, stack->key)),
                      stack->value);
        else
            reader_add_sample(parser->reader,
                              (Sample){.stack = stack->node, .weight = stack->value});
    }
}

static void read_bpftrace(Reader *reader)
{
    g_autoptr(GString) map_name = g_string_new(NULL);
    g_autoptr(GString) keys = g_string_new(NULL);
    BpftraceParser parser = {.reader = reader,
                             .maps = maps_new(reader),
                             .stacked = NO_SYMBOL,
                             .name = map_name,
                             .stack = printed_stack_new(reader),
                             .keys = keys};
    for (Span text, name; reader_next_line(reader, &text);) {
        take_prefix(&text, "^C"); /* It may follow more output than detection looks at. */
        const size_t indent = take_indent(&text);
        if (take_map(&text, &name))
            read_entry(&parser, name, text);
        else if (text.length > 0 && parser.place == IN_KEY)
            read_key_line(&parser, text, indent);
        else if (text.length > 0)
            read_other(&parser, text);
        else if (parser.place != IN_KEY)
            maps_break(&parser.maps);
    }
    leave_entry(&parser);
    if (!reader_failed(reader))
        add_chosen_map(&parser);
    if (parser.lost > 0) {
        input_note(reader->input, NOTE_LIMIT, 0, "bpftrace lost %s of its events.",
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
        has_banner |= is_banner(text);
        const bool starts_entry = take_map(&text, &name);
        is_in_entry |= starts_entry;
        Span value = span_trim_start(span_after(text, 1));
        double number = 0;
        const bool has_key = is_in_entry && (span_starts_with(text, "[") || continues_key(text)) &&
                             split_entry(text, &name, &value);
        if (((has_key || (starts_entry && has_banner)) && parse_value(value, &number)) ||
            (is_in_entry && parse_bucket(text, &name, &number)))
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
