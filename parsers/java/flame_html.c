/* The HTML flame graphs of async-profiler. Their frames are a list of calls at the end of a script,
 * one to a line, which is read as data. */
#include "parsers/common/printed_tree.h"
#include "parsers/format.h"

/* An index into the page's palette. */
enum { COLOUR_BITS = 3, COLOUR_MASK = 7 };

typedef struct {
    Reader *reader;
    PrintedTree printed;
    GPtrArray *names;    /* char * */
    GHashTable *symbols; /* SymbolId, by the key of a name and a colour */
    unsigned kernel_colour;
    unsigned inlined_colour;
    unsigned colour_count;
    bool is_in_names;

    bool has_end;
    double level; /* of the frame before, and its width */
    double width;
} FlameHtmlParser;

static Sniff sniff_flame_html(Span head)
{
    head = span_head(head, 1 << 16);
    return span_contains(span_head(head, 1024), "<html") &&
                   span_contains(head, "<canvas id='canvas'") &&
                   span_contains(head, "const levels = Array(")
               ? SNIFF_CERTAIN
               : SNIFF_NO;
}

/* Appends what stands between single quotes. */
static bool take_string(Span *text, GString *string)
{
    for (size_t at = 1; at < text->length && text->data[0] == '\''; at++) {
        if (text->data[at] == '\'') {
            *text = span_after(*text, at + 1);
            return true;
        }
        at += text->data[at] == '\\' && at + 1 < text->length;
        g_string_append_c(string, text->data[at]);
    }
    return false;
}

/* JavaScript counts a character outside the basic plane as two. */
static size_t bytes_of_utf16_units(const char *text, size_t units)
{
    size_t bytes = 0;
    for (size_t counted = 0; text[bytes]; bytes++) {
        const uint8_t byte = (uint8_t)text[bytes];
        counted += byte >= 0xF0 ? 2 : (byte & 0xC0) != 0x80;
        if (counted > units)
            break;
    }
    return bytes;
}

/* Each name but the first starts with how much of the one before it repeats, plus 32. */
static bool read_name(FlameHtmlParser *parser, Span line)
{
    g_autoptr(GString) name = g_string_new(NULL);
    if (!take_string(&line, name) || (parser->names->len > 0 && (uint8_t)name->str[0] < ' '))
        return false;
    if (parser->names->len > 0) {
        const char *before = parser->names->pdata[parser->names->len - 1];
        const size_t shared = bytes_of_utf16_units(before, (uint8_t)name->str[0] - ' ');
        g_string_prepend_len(g_string_erase(name, 0, 1), before, (gssize)shared);
    }
    g_ptr_array_add(parser->names, g_strdup(name->str));
    return true;
}

/* Takes as many as `max_count` numbers, each with the comma after it. Returns how many there were.
 */
static size_t take_arguments(Span *text, double *numbers, size_t max_count)
{
    size_t count = 0;
    for (; count < max_count; count++) {
        const Span digits = span_leading_digits(*text);
        if (!parse_number(digits, &numbers[count]) || numbers[count] > 0x1p63)
            break;
        *text = span_after(*text, digits.length);
        take_prefix(text, ",");
    }
    return count;
}

static SymbolId frame_symbol(const FlameHtmlParser *parser, Span name, unsigned colour)
{
    const Frame frame = {.name = name,
                         .kind = colour == parser->kernel_colour ? KIND_KERNEL : KIND_UNSTATED,
                         .is_inlined = colour == parser->inlined_colour};
    return parser->level > 0 ? reader_source_frame(parser->reader, &frame) : NO_SYMBOL;
}

/* Level 0 is `all`, which is no frame. */
static bool add_frame(FlameHtmlParser *parser, SymbolId frame)
{

    if (parser->level == 0) {
        parser->reader->profile->total = parser->width;
        return true;
    }
    if (parser->level > parser->printed.open->len + 1)
        return false;
    printed_tree_add(&parser->printed, (size_t)parser->level, frame, parser->width);
    return true;
}

/* Before version 3: `f(level,left,width,colour,'name')`. */
static bool read_named_frame(FlameHtmlParser *parser, Span arguments)
{
    g_autoptr(GString) name = g_string_new(NULL);
    double numbers[4];
    if (take_arguments(&arguments, numbers, 4) < 4 || !take_string(&arguments, name))
        return false;
    parser->level = numbers[0];
    parser->width = numbers[2];
    return add_frame(
        parser, frame_symbol(parser, span_of_string(name), (uint64_t)numbers[3] & COLOUR_MASK));
}

/* `f(key,level,left,width)`, or `u(key,width)` for a callee and `n(key,width)` for a sibling of the
 * frame before, whose width holds where none is given. */
static bool read_keyed_frame(FlameHtmlParser *parser, char function, Span arguments)
{
    double numbers[4] = {0};
    const size_t width_at = function == 'f' ? 3 : 1;
    if (take_arguments(&arguments, numbers, width_at + 1) < width_at)
        return false;
    parser->level = function == 'f' ? numbers[1] : parser->level + (function == 'u');
    parser->width = numbers[width_at] > 0 ? numbers[width_at] : parser->width;
    const uint64_t key = (uint64_t)numbers[0];
    if (key >> COLOUR_BITS >= parser->names->len)
        return false;
    gpointer symbol = GUINT_TO_POINTER(NO_SYMBOL);
    if (parser->level > 0 &&
        !g_hash_table_lookup_extended(parser->symbols, GSIZE_TO_POINTER(key), NULL, &symbol)) {
        const Span name = span_of(parser->names->pdata[key >> COLOUR_BITS]);
        symbol = GUINT_TO_POINTER(frame_symbol(parser, name, key & COLOUR_MASK));
        g_hash_table_insert(parser->symbols, GSIZE_TO_POINTER(key), symbol);
    }
    return add_frame(parser, GPOINTER_TO_UINT(symbol));
}

static bool read_frame(FlameHtmlParser *parser, Span line)
{
    const Span arguments = span_after(line, strlen("f("));
    return span_ends_with(line, ")") &&
           (parser->names->len > 0 ? read_keyed_frame(parser, line.data[0], arguments)
                                   : read_named_frame(parser, arguments));
}

/* The order of the palette differs by version, but its colours do not. */
static void read_setting(FlameHtmlParser *parser, Span line)
{
    Profile *profile = parser->reader->profile;
    if (take_prefix(&line, "<h1>") && take_suffix(&line, "</h1>")) {
        if (!span_is(line, "Flame Graph"))
            input_set_title(profile->input, line);
    } else if (take_prefix(&line, "const units = '") && take_suffix(&line, "';")) {
        metric_set_unit(&profile->metric, parse_unit(line));
    } else if (take_prefix(&line, "[0x")) {
        if (span_starts_with(line, "e17d00"))
            parser->kernel_colour = parser->colour_count;
        if (span_starts_with(line, "50cccc") || span_starts_with(line, "50bebe"))
            parser->inlined_colour = parser->colour_count;
        parser->colour_count++;
    } else if (span_ends_with(line, " reverse = true;") || span_is(line, "let inverted = true;")) {
        input_note(profile->input, NOTE_LIMIT, 0,
                   "The page is an icicle, whose stacks may run from the leaf to the callers.");
    } else if (span_starts_with(line, "d=")) {
        input_note(profile->input, NOTE_LIMIT, 0,
                   "The page compares two profiles; this is the later.");
    }
    parser->is_in_names = span_is(line, "const cpool = [");
    parser->has_end |= span_contains(line, "</script>");
}

static void read_line(FlameHtmlParser *parser, Span line)
{
    const bool is_frame = line.length > 2 && strchr("fun", line.data[0]) && line.data[1] == '(' &&
                          is_digit(line.data[2]);
    if (parser->is_in_names && !span_is(line, "];")) {
        /* Each name rests on the one before, so none after this one can be known. */
        if (!read_name(parser, line))
            reader_fail(parser->reader, "has a damaged list of names; save the page again");
    } else if (!is_frame) {
        read_setting(parser, line);
    } else if (!read_frame(parser, line)) {
        reader_skip_line(parser->reader);
    }
    reader_ignore_line(parser->reader);
}

static void read_flame_html(Reader *reader)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) symbols = g_hash_table_new(NULL, NULL);
    FlameHtmlParser parser = {.reader = reader,
                              .printed = printed_tree_new(reader, TREE_OF_CALLEES),
                              .names = names,
                              .symbols = symbols,
                              .kernel_colour = UINT_MAX,
                              .inlined_colour = UINT_MAX};
    for (Span line; reader_next_line(reader, &line);) {
        if (line.length > 0)
            read_line(&parser, span_trim_start(line));
    }
    printed_tree_close(&parser.printed);
    add_stack_weights(reader, parser.printed.stacks, (Sample){0});
    printed_tree_clear(&parser.printed);
    if (!parser.has_end)
        input_note(reader->input, NOTE_DAMAGE, 0, "The page has no end; it may be cut.");
    if (g_str_equal(reader->profile->metric.unit, UNIT_SAMPLES) && reader->profile->total > 0)
        reader->profile->samples = reader->profile->total;
}

const Format flame_html_format = {
    .name = "flame-html",
    .summary = "a flame graph in HTML from async-profiler",
    .is_binary = true, /* It is no paste, and its script must not be stripped like one. */
    .sniff = sniff_flame_html,
    .read = read_flame_html,
};
