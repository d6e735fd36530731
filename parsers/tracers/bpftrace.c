/* The maps that bpftrace and OpenBSD's btrace print. Each is a metric, and so is each histogram. */
#include "model/limits.h"
#include "model/text.h"
#include "parsers/format.h"
#include "parsers/tracers/bpftrace_line.h"
#include "parsers/tracers/printed_stack.h"

/* The default is the first map of the last of these that the input has: a script's leftovers, such
 * as `@start[tid]`, are printed among its results. */
typedef enum { MAP_SCALAR, MAP_ROWS, MAP_HISTOGRAM, MAP_STACKS } MapKind;

typedef enum { BETWEEN_ENTRIES, IN_KEY, IN_HISTOGRAM, IN_HISTOGRAM_OF_STACK } Place;

typedef struct {
    MapKind kind;
    bool has_repeats;
} Map;

typedef struct {
    Reader *reader;
    Symbols *names;   /* of the maps */
    GArray *maps;     /* Map, for each of `names` */
    CallTree *rows;   /* below each map, its entries that have no frames */
    SymbolId stacked; /* the map whose stacks are in the profile's tree, or NO_SYMBOL */

    Place place;
    GString *name; /* of the entry's map */
    PrintedStack stack;
    GArray *commands; /* SymbolId: the parts of the key that are no stack */
    NodeId node;      /* of the stack that a histogram is for; NO_NODE if that is not wanted */
    double lost;
} Parser;

static Span name_of_map(const Parser *parser)
{
    return (Span){parser->name->str, parser->name->len};
}

static SymbolId find_map(Parser *parser, MapKind kind)
{
    const SymbolId id = symbols_intern(parser->names, name_of_map(parser), KIND_UNSTATED);
    if (id >= LIMIT_METRICS)
        reader_fail(parser->reader, "there are more maps and histograms than the limit of 10,000");
    if (parser->names->exceeded)
        reader_fail(parser->reader, "%s", parser->names->exceeded);
    g_array_set_size(parser->maps, MAX(parser->maps->len, id + 1));
    Map *map = &g_array_index(parser->maps, Map, id);
    map->kind = MAX(map->kind, kind);
    return id;
}

/* The `@` may be left out. */
static bool is_asked_for(const Reader *reader, Span name)
{
    const char *wanted = reader->options->metric;
    return wanted &&
           (span_is_caseless(name, wanted) || span_is_caseless(span_after(name, 1), wanted));
}

static void add_row(Parser *parser, MapKind kind, Span key, double value)
{
    CallTree *rows = parser->rows;
    const SymbolId map = find_map(parser, kind);
    const NodeId parent = tree_child(rows, ROOT, map);
    const SymbolId name = reader_row_name(parser->reader, key.length ? key : SPAN(NAME_UNKNOWN));
    g_array_index(parser->maps, Map, map).has_repeats |=
        tree_find_child(rows, parent, name) != NO_NODE;
    tree_add(rows, tree_child(rows, parent, name), value);
    if (rows->exceeded)
        reader_fail(parser->reader, "%s", rows->exceeded);
}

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
    const SymbolId map = find_map(parser, MAP_STACKS);
    if (parser->stacked == NO_SYMBOL &&
        (!reader->options->metric || is_asked_for(reader, name_of_map(parser))))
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
    g_string_append_len(g_string_truncate(parser->name, 0), name.data, (gssize)name.length);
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
        add_row(parser, has_key ? MAP_ROWS : MAP_SCALAR, key, value);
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
            add_row(parser, MAP_HISTOGRAM, word, count);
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

static SymbolId choose_map(const Parser *parser)
{
    Reader *reader = parser->reader;
    const Map *maps = (const Map *)parser->maps->data;
    SymbolId chosen = NO_SYMBOL;
    for (SymbolId id = 0; id < parser->maps->len; id++) {
        const Span name = symbol_name(&parser->names->items[id]);
        reader_offer_metric(reader, name);
        const bool is_better = chosen == NO_SYMBOL || maps[id].kind > maps[chosen].kind;
        if (is_better && (!reader->options->metric || is_asked_for(reader, name)))
            chosen = id;
    }
    g_clear_pointer(&reader->profile->metric, g_free);
    if (chosen != NO_SYMBOL)
        reader->profile->metric = text_clean(symbol_name(&parser->names->items[chosen]));
    return chosen;
}

typedef struct {
    double start; /* of a bucket; else 0 */
    NodeId id;
} RowOrder;

static int compare_rows(gconstpointer left, gconstpointer right)
{
    const RowOrder *a = left;
    const RowOrder *b = right;
    if (a->start != b->start)
        return a->start < b->start ? -1 : 1;
    return (a->id > b->id) - (a->id < b->id);
}

/* In the order of the input, except that a later print of a histogram may add lower buckets. */
static GArray *rows_of(const Parser *parser, SymbolId map, MapKind kind)
{
    GArray *order = g_array_new(false, false, sizeof(RowOrder));
    const NodeId parent = tree_child(parser->rows, ROOT, map);
    const Node *nodes = parser->rows->nodes;
    for (NodeId id = nodes[parent].first_child; id != NO_NODE; id = nodes[id].next_sibling) {
        const Span label = symbol_name(profile_symbol(parser->reader->profile, nodes[id].symbol));
        const RowOrder row = {kind == MAP_HISTOGRAM ? bpftrace_bucket_start(label) : 0, id};
        g_array_append_val(order, row);
    }
    g_array_sort(order, compare_rows);
    return order;
}

static void deliver(Parser *parser, SymbolId id)
{
    Profile *profile = parser->reader->profile;
    const Map map = g_array_index(parser->maps, Map, id);
    if (map.kind != MAP_STACKS) {
        profile->table = table_new();
        profile->table->chosen = table_column(profile->table, profile->metric);
        profile->table->ordered = map.kind == MAP_HISTOGRAM;
    }
    g_autoptr(GArray) order = rows_of(parser, id, map.kind);
    for (guint i = 0; i < order->len; i++) {
        const Node *row = &parser->rows->nodes[g_array_index(order, RowOrder, i).id];
        if (profile->table) {
            table_add(profile->table, table_row(profile->table, row->symbol), 0, row->self);
        } else {
            /* Its stacks were empty. */
            begin_key(parser, symbol_name(profile_symbol(profile, row->symbol)));
            add_stack(parser, row->self);
        }
    }
    if (map.kind == MAP_HISTOGRAM)
        profile->unit = unit_canonical("events");
    if (map.has_repeats && profile->table)
        profile_note(profile, NOTE_LIMIT, 0, "Repeated prints of the map are added up.");
}

static void read_bpftrace(Reader *reader)
{
    g_autoptr(Symbols) names = symbols_new();
    g_autoptr(GArray) maps = g_array_new(false, true, sizeof(Map));
    g_autoptr(CallTree) rows = tree_new();
    g_autoptr(GString) map_name = g_string_new(NULL);
    g_autoptr(GArray) commands = g_array_new(false, false, sizeof(SymbolId));
    Parser parser = {.reader = reader,
                     .names = names,
                     .maps = maps,
                     .rows = rows,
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
    const SymbolId chosen = reader_failed(reader) ? NO_SYMBOL : choose_map(&parser);
    if (chosen != NO_SYMBOL)
        deliver(&parser, chosen);
    if (parser.lost > 0) {
        profile_note(reader->profile, NOTE_LIMIT, 0, "bpftrace lost %s of its events.",
                     number_grouped(parser.lost).text);
    }
    printed_stack_clear(&parser.stack);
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
