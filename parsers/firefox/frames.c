#include "parsers/firefox/frames.h"

#include "config.h"
#include "parsers/json/script_frame.h"

/* What the file says of a frame. */
typedef struct {
    Frame frame;
    Span script;                   /* the URL of interpreted code */
    const FirefoxLibrary *library; /* or NULL */
    double address;                /* in the library, if the frame has no name; else NAN */
} ListedFrame;

static Span string_at(const FirefoxTables *tables, FirefoxColumn column, size_t row)
{
    if (!tables->strings)
        return SPAN("");
    const size_t index = index_at(tables->columns[column], row, tables->strings->len);
    return index == NO_INDEX ? SPAN("") : span_of(tables->strings->pdata[index]);
}

static size_t reference_at(const FirefoxTables *tables, FirefoxColumn column, size_t row)
{
    return index_at(tables->columns[column], row, UINT32_MAX);
}

static ListedFrame processed_frame(const FirefoxTables *tables, size_t row)
{
    const size_t function = reference_at(tables, FRAME_FUNCTION, row);
    const size_t resource = reference_at(tables, FUNCTION_RESOURCE, function);
    const size_t source = reference_at(tables, FUNCTION_SOURCE, function);
    const size_t library = tables->columns[FRAME_LIBRARY]
                               ? reference_at(tables, FRAME_LIBRARY, row)
                               : reference_at(tables, RESOURCE_LIBRARY, resource);
    const Span file = source != NO_INDEX ? string_at(tables, SOURCE_FILE, source)
                                         : string_at(tables, FUNCTION_FILE, function);
    ListedFrame listed = {.frame = {.name = string_at(tables, FUNCTION_NAME, function)},
                          .address = NAN};
    listed.frame.is_inlined = number_at(tables->columns[FRAME_INLINE_DEPTH], row) > 0;
    if (tables->libraries && library < tables->libraries->len) {
        listed.library = &g_array_index(tables->libraries, FirefoxLibrary, library);
        listed.frame.file = file;
    } else if (file.length > 0) {
        listed.script = file;
    } else {
        listed.frame.module = string_at(tables, RESOURCE_NAME, resource);
    }
    if (span_is_address(listed.frame.name))
        listed.address = number_at(tables->columns[FRAME_ADDRESS], row);
    return listed;
}

static int compare_with_library(const void *address, const void *element)
{
    const FirefoxLibrary *library = element;
    const double wanted = *(const double *)address;
    return wanted < library->start ? -1 : wanted >= library->end;
}

/* Firefox lists the libraries in the order of their addresses. */
static void place_address(const GArray *libraries, ListedFrame *listed)
{
    /* The name is all of a string, and so ends in a NUL. */
    const double address = (double)g_ascii_strtoull(listed->frame.name.data, NULL, 16);
    if (libraries && libraries->len > 0)
        listed->library = bsearch(&address, libraries->data, libraries->len, sizeof(FirefoxLibrary),
                                  compare_with_library);
    if (listed->library)
        listed->address = address - listed->library->start + listed->library->offset;
}

/* `URL:12` or `URL:12:5`. A script that a loader ran is written `LOADER -> URL`. */
static bool parse_script_place(Span place, Span *script)
{
    uint32_t line = 0;
    if (!take_line_number(&place, &line) || !span_contains(place, "/"))
        return false;
    take_line_number(&place, &line);
    while (take_through(&place, " -> "))
        continue;
    *script = place;
    return true;
}

/* `0x7f12ab`, `paint (in libxul.so) + 12`, `alpha (URL:1:14)[3]`, `URL:1`, or else a label. */
static ListedFrame raw_frame(const FirefoxTables *tables, size_t row)
{
    Span text = string_at(tables, FRAME_LOCATION, row);
    ListedFrame listed = {.frame = {.name = text}, .address = NAN};
    const char *bracket = span_ends_with(text, "]") ? span_find_last(text, '[') : NULL;
    text = bracket ? span_between(text.data, bracket) : text;
    const char *open = span_ends_with(text, ")") ? find_opening_parenthesis(text) : NULL;
    const char *in = span_find(text, " (in ");
    if (span_is_address(listed.frame.name)) {
        place_address(tables->libraries, &listed);
    } else if (in) {
        Span rest = span_from(text, in + strlen(" (in "));
        listed.frame.name = span_between(text.data, in);
        take_field(&rest, ')', &listed.frame.module);
    } else if (open &&
               parse_script_place(span_between(open + 1, span_end(text) - 1), &listed.script)) {
        listed.frame.name = span_trim_end(span_between(text.data, open));
    } else if (!span_contains(text, " ") && parse_script_place(text, &listed.script)) {
        listed.frame.name = SPAN("(root scope)");
    }
    return listed;
}

static ListedFrame listed_frame(const FirefoxTables *tables, size_t row)
{
    ListedFrame listed =
        tables->columns[FRAME_LOCATION] ? raw_frame(tables, row) : processed_frame(tables, row);
    const size_t line = reference_at(tables, FRAME_LINE, row);
    listed.frame.line = line == NO_INDEX ? 0 : (uint32_t)line;
    if (listed.library)
        listed.frame.module = span_of(listed.library->name);
    if (span_is_address(listed.frame.name))
        listed.frame.name = SPAN("");
    return listed;
}

/* In the raw form a caller's address is the one to return to, which may lie in the next line or
 * function. The processed form has moved it into the call. Free with g_free(). */
static bool *find_return_addresses(const FirefoxTables *tables, size_t count)
{
    bool *is_return = g_new0(bool, count);
    const NumberList *prefixes = tables->columns[STACK_PREFIX];
    for (size_t i = 0; tables->columns[FRAME_LOCATION] && i < number_count(prefixes); i++) {
        const size_t caller = reference_at(tables, STACK_PREFIX, i);
        const size_t frame = index_at(tables->columns[STACK_FRAME], caller, count);
        if (frame != NO_INDEX)
            is_return[frame] = true;
    }
    return is_return;
}

/* The location of each frame, or NO_LOCATION. Free with g_free(). */
static uint32_t *locate_frames(const FirefoxTables *tables, size_t count, AddressNames *addresses)
{
    g_autofree bool *is_return = find_return_addresses(tables, count);
    uint32_t *locations = g_new(uint32_t, count);
    for (size_t row = 0; row < count; row++) {
        const ListedFrame listed = listed_frame(tables, row);
        const bool has_address = listed.library && listed.address >= 0 && listed.address < 0x1p63;
        locations[row] = HAVE_LIBDW && has_address
                             ? address_names_locate(addresses, listed.library,
                                                    (uint64_t)listed.address, is_return[row])
                             : NO_LOCATION;
    }
    return locations;
}

static void append_listed(Reader *reader, ListedFrame listed, GArray *symbols)
{
    if (span_is(listed.frame.name, "(root)"))
        return;
    const SymbolId id = listed.script.length > 0 ? script_frame(reader, listed.frame.name,
                                                                listed.script, listed.frame.line)
                                                 : reader_source_frame(reader, &listed.frame);
    g_array_append_val(symbols, id);
}

FrameSymbols frame_symbols_new(Reader *reader, const FirefoxTables *tables, AddressNames *addresses)
{
    const size_t count = MAX(number_count(tables->columns[FRAME_LOCATION]),
                             number_count(tables->columns[FRAME_FUNCTION]));
    g_autofree uint32_t *locations = locate_frames(tables, count, addresses);
    const FrameSymbols frames = {g_array_new(false, false, sizeof(SymbolId)),
                                 g_array_new(false, false, sizeof(guint))};
    for (size_t row = 0; row < count; row++) {
        g_array_append_val(frames.starts, frames.symbols->len);
        if (HAVE_LIBDW && locations[row] != NO_LOCATION)
            address_names_append(addresses, locations[row], frames.symbols);
        else
            append_listed(reader, listed_frame(tables, row), frames.symbols);
    }
    g_array_append_val(frames.starts, frames.symbols->len);
    return frames;
}

void frame_symbols_clear(FrameSymbols *frames)
{
    g_clear_pointer(&frames->symbols, g_array_unref);
    g_clear_pointer(&frames->starts, g_array_unref);
}

NodeId frame_symbols_enter(const FrameSymbols *frames, size_t frame, CallTree *tree, NodeId caller)
{
    if (frame >= frames->starts->len - 1)
        return NO_NODE;
    const guint *bounds = &g_array_index(frames->starts, guint, frame);
    for (guint i = bounds[0]; i < bounds[1]; i++)
        caller = tree_child(tree, caller, g_array_index(frames->symbols, SymbolId, i));
    return caller;
}
