#include "parsers/json/v8_tree.h"

#include "parsers/json/script_frame.h"

enum { MAX_NODES = 8000000 };

#define NO_ID UINT64_MAX

typedef struct {
    uint64_t parent;
    uint64_t child;
} Call;

typedef struct {
    uint32_t line;
    uint32_t ticks_so_far; /* of this line and those before it in the node */
    NodeId stack;          /* NO_NODE until a sample needs it */
} LineTicks;

/* A place in NodeParser.texts. */
typedef struct {
    size_t start;
    size_t length;
} StoredText;

/* A node whose object has not ended. Its members may come in any order, with children between. */
typedef struct {
    size_t record;
    JsonLevel members;
    JsonLevel children; /* while their list is being read; else 0 */
    size_t texts_before;
    guint child_ids_before;
    StoredText name;
    StoredText url;
    uint64_t line; /* where the function starts, or NO_ID */
    uint64_t parent_id;
    bool has_name;
    bool has_call_frame;
    bool has_children;
} OpenNode;

typedef struct {
    V8Tree *tree;
    Json *json;
    GArray *open;      /* OpenNode, outermost first */
    GString *texts;    /* of the open nodes */
    GArray *child_ids; /* uint64_t, likewise */
} NodeParser;

void v8_tree_init(V8Tree *tree)
{
    *tree = (V8Tree){
        .nodes = g_array_new(false, false, sizeof(V8Node)),
        .calls = g_array_new(false, false, sizeof(Call)),
        .lines = g_array_new(false, false, sizeof(LineTicks)),
    };
}

void v8_tree_clear(V8Tree *tree)
{
    g_array_unref(tree->nodes);
    g_array_unref(tree->calls);
    g_array_unref(tree->lines);
    g_clear_pointer(&tree->ids, g_array_unref);
    g_free(tree->stacks);
}

static uint64_t read_id(Json *json)
{
    uint64_t id = 0;
    if (!json_index(json, &id))
        reader_fail(json->reader, V8_DAMAGED("has a node id that is no whole number"));
    return id;
}

static StoredText store_text(NodeParser *parser)
{
    const Span text = json_string(parser->json);
    const StoredText stored = {parser->texts->len, text.length};
    span_append(parser->texts, text);
    return stored;
}

static void read_frame_member(NodeParser *parser, OpenNode *open)
{
    const Json *json = parser->json;
    if (json_key_is(json, "functionName")) {
        open->name = store_text(parser);
        open->has_name = true;
    } else if (json_key_is(json, "url")) {
        open->url = store_text(parser);
    } else if (json_key_is(json, "lineNumber")) {
        json_index(json, &open->line);
    }
}

static void read_line_ticks(V8Tree *tree, Json *json, V8Node *node)
{
    node->first_line = tree->lines->len;
    uint64_t sum = 0;
    for (JsonLevel lines = json_elements(json); json_next(json, lines);) {
        uint64_t line = 0;
        uint64_t ticks = 0;
        for (JsonLevel members = json_members(json); json_next(json, members);) {
            if (json_key_is(json, "line"))
                json_index(json, &line);
            else if (json_key_is(json, "ticks"))
                json_index(json, &ticks);
        }
        if (ticks == 0 || sum + ticks > INT32_MAX || line > UINT32_MAX)
            continue;
        sum += ticks;
        const LineTicks entry = {(uint32_t)line, (uint32_t)sum, NO_NODE};
        if (g_array_append_val(tree->lines, entry)->len > 2 * MAX_NODES)
            reader_fail(json->reader, "there are more lines than the limit of 16 million");
    }
    node->line_count = tree->lines->len - node->first_line;
}

static void read_node_member(NodeParser *parser, OpenNode *open)
{
    Json *json = parser->json;
    V8Node *node = v8_node(parser->tree, open->record);
    if (json_key_is(json, "id")) {
        node->id = read_id(json);
    } else if (json_key_is(json, "parent")) {
        open->parent_id = read_id(json);
    } else if (json_key_is(json, "hitCount") || json_key_is(json, "selfSize")) {
        node->self = json_amount(json);
    } else if (json_key_is(json, "children")) {
        open->children = json_elements(json);
        open->has_children = true;
    } else if (json_key_is(json, "callFrame")) {
        open->has_call_frame = true;
        for (JsonLevel members = json_members(json); json_next(json, members);)
            read_frame_member(parser, open);
    } else if (json_key_is(json, "positionTicks") && json->reader->options->keeps_lines) {
        read_line_ticks(parser->tree, json, node);
    } else {
        read_frame_member(parser, open);
    }
}

static SymbolId symbol_of(const NodeParser *parser, const OpenNode *open)
{
    Reader *reader = parser->json->reader;
    const Span name = {parser->texts->str + open->name.start, open->name.length};
    const Span url = {parser->texts->str + open->url.start, open->url.length};
    if (span_is(name, "(root)"))
        return NO_SYMBOL;
    if (name.length > 0 && !span_is(name, "(anonymous function)") && !span_is(name, "(anonymous)"))
        return script_frame(reader, name, url, 0);

    /* Functions that have no name are told apart by where they start. */
    const Span file = source_file_name(url);
    g_autoptr(GString) placed = g_string_new("(anonymous)");
    if (file.length > 0)
        g_string_append_printf(placed, " %.*s", SPAN_ARGS(file));
    if (file.length > 0 && open->line != NO_ID) {
        const bool counts_from_zero = open->has_call_frame || !open->has_children;
        g_string_append_printf(placed, ":%" G_GUINT64_FORMAT, open->line + counts_from_zero);
    }
    return script_frame(reader, span_of_string(placed), url, 0);
}

static void open_node(NodeParser *parser, size_t parent)
{
    GArray *nodes = parser->tree->nodes;
    const OpenNode open = {
        .record = nodes->len,
        .members = json_members(parser->json),
        .texts_before = parser->texts->len,
        .child_ids_before = parser->child_ids->len,
        .line = NO_ID,
        .parent_id = NO_ID,
    };
    const V8Node node = {.id = NO_ID, .parent = parent, .symbol = NO_SYMBOL};
    g_array_append_val(parser->open, open);
    g_array_append_val(nodes, node);
    if (nodes->len > MAX_NODES)
        reader_fail(parser->json->reader, "there are more nodes than the limit of 8 million");
}

static void close_node(NodeParser *parser, const OpenNode *open)
{
    V8Tree *tree = parser->tree;
    V8Node *node = v8_node(tree, open->record);
    if (open->has_name)
        node->symbol = symbol_of(parser, open);
    else if (!parser->json->is_cut)
        reader_fail(parser->json->reader, V8_DAMAGED("has a node with no function"));
    if (open->parent_id != NO_ID)
        g_array_append_vals(tree->calls, &(Call){open->parent_id, node->id}, 1);
    for (guint i = open->child_ids_before; i < parser->child_ids->len; i++) {
        const Call call = {node->id, g_array_index(parser->child_ids, uint64_t, i)};
        g_array_append_val(tree->calls, call);
    }
    g_array_set_size(parser->child_ids, open->child_ids_before);
    g_string_truncate(parser->texts, open->texts_before);
    g_array_set_size(parser->open, parser->open->len - 1);
}

static void read_child(NodeParser *parser, size_t parent)
{
    if (json_is(parser->json, JSON_OBJECT)) {
        open_node(parser, parent);
        return;
    }
    const uint64_t id = read_id(parser->json);
    g_array_append_val(parser->child_ids, id);
    if (parser->child_ids->len + parser->tree->calls->len > 2 * MAX_NODES)
        reader_fail(parser->json->reader, "there are more calls than the limit of 16 million");
}

/* Reads the current value, with all the nodes that nest in it. */
static void read_node(NodeParser *parser)
{
    Json *json = parser->json;
    for (open_node(parser, NO_RECORD); parser->open->len > 0;) {
        OpenNode *open = &g_array_index(parser->open, OpenNode, parser->open->len - 1);
        if (json_next(json, open->children)) {
            read_child(parser, open->record);
            continue;
        }
        open->children = 0;
        if (json_next(json, open->members))
            read_node_member(parser, open);
        else
            close_node(parser, open);
    }
}

void v8_tree_read(V8Tree *tree, Json *json)
{
    g_autoptr(GArray) open = g_array_new(false, false, sizeof(OpenNode));
    g_autoptr(GString) texts = g_string_new(NULL);
    g_autoptr(GArray) child_ids = g_array_new(false, false, sizeof(uint64_t));
    NodeParser parser = {tree, json, open, texts, child_ids};
    if (json_is(json, JSON_OBJECT)) {
        read_node(&parser);
        return;
    }
    for (JsonLevel nodes = json_elements(json); json_next(json, nodes);) {
        const size_t record = tree->nodes->len;
        read_node(&parser);
        if (v8_node(tree, record)->id == NO_ID && !json->is_cut)
            reader_fail(json->reader, V8_DAMAGED("has a node with no id"));
    }
}

void v8_tree_append(V8Tree *tree, const V8Tree *more)
{
    const size_t offset = tree->nodes->len;
    for (size_t record = 0; record < more->nodes->len; record++) {
        V8Node node = *v8_node(more, record);
        node.parent += node.parent == NO_RECORD ? 0 : offset;
        node.line_count = 0;
        g_array_append_val(tree->nodes, node);
    }
    g_array_append_vals(tree->calls, more->calls->data, more->calls->len);
}

static void set_parents(V8Tree *tree, Reader *reader)
{
    tree->ids = id_index_new();
    /* Nodes that nest need no ids. */
    for (size_t record = 0; record < tree->nodes->len; record++) {
        const uint64_t id = v8_node(tree, record)->id;
        id_index_add(tree->ids, id == NO_ID ? NO_ID - 1 - record : id);
    }
    if (!id_index_seal(tree->ids))
        reader_fail(reader, V8_DAMAGED("gives two nodes one id"));
    for (guint i = 0; i < tree->calls->len; i++) {
        const Call call = g_array_index(tree->calls, Call, i);
        const size_t parent = id_index_find(tree->ids, call.parent);
        const size_t child = id_index_find(tree->ids, call.child);
        if (parent == NO_RECORD || child == NO_RECORD) {
            reader_fail(reader, V8_DAMAGED("refers to a node that it lacks"));
            return;
        }
        V8Node *node = v8_node(tree, child);
        if (node->parent != NO_RECORD && node->parent != parent)
            reader_fail(reader, V8_DAMAGED("has a node with two parents"));
        node->parent = parent;
    }
}

/* Enters a node and those of its callers that are not yet in the tree, with `path` as scratch. */
static void enter_node(V8Tree *tree, Reader *reader, size_t record, NodeId root, size_t *path)
{
    size_t depth = 0;
    for (; record != NO_RECORD && tree->stacks[record] == NO_NODE;
         record = v8_node(tree, record)->parent) {
        if (depth == tree->nodes->len) {
            reader_fail(reader, V8_DAMAGED("has a cycle among its nodes"));
            return;
        }
        path[depth++] = record;
    }
    NodeId caller = record == NO_RECORD ? root : tree->stacks[record];
    while (depth-- > 0) {
        const SymbolId symbol = v8_node(tree, path[depth])->symbol;
        if (symbol != NO_SYMBOL)
            caller = tree_child(reader->profile->tree, caller, symbol);
        tree->stacks[path[depth]] = caller;
    }
}

bool v8_tree_enter(V8Tree *tree, Reader *reader, NodeId root)
{
    const size_t count = tree->nodes->len;
    set_parents(tree, reader);
    tree->stacks = g_new(NodeId, count);
    for (size_t record = 0; record < count; record++)
        tree->stacks[record] = NO_NODE;
    g_autofree size_t *path = g_new(size_t, count);
    for (size_t record = 0; record < count && !reader_failed(reader); record++)
        enter_node(tree, reader, record, root, path);
    return !reader_failed(reader);
}

/* V8 counts the samples on each line of a node, but does not say which they were. Steps of a large
 * prime visit each tick once, and spread those of a line over the whole time. */
static LineTicks *next_line(V8Tree *tree, V8Node *node)
{
    const uint64_t prime = 2654435761;
    LineTicks *lines = &g_array_index(tree->lines, LineTicks, node->first_line);
    size_t low = 0;
    size_t high = node->line_count - 1;
    const uint64_t tick = node->samples_taken++ * prime % lines[high].ticks_so_far;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (tick < lines[middle].ticks_so_far)
            high = middle;
        else
            low = middle + 1;
    }
    return &lines[low];
}

/* Weight belongs to a frame, so what hit V8's root is [unknown]. */
static NodeId stack_of(const V8Tree *tree, Reader *reader, size_t record)
{
    return tree->stacks[record] == ROOT ? reader_stack(reader, NULL, 0) : tree->stacks[record];
}

NodeId v8_tree_take_sample(V8Tree *tree, Reader *reader, size_t record)
{
    V8Node *node = v8_node(tree, record);
    if (tree->lines->len == 0 || node->line_count == 0 || node->symbol == NO_SYMBOL)
        return stack_of(tree, reader, record);
    LineTicks *line = next_line(tree, node);
    if (line->stack == NO_NODE) {
        Profile *profile = reader->profile;
        Frame frame = symbol_frame(profile_symbol(profile, node->symbol));
        frame.line = line->line;
        line->stack = tree_child(profile->tree, profile_node(profile, tree->stacks[record])->parent,
                                 symbols_intern_frame(profile->symbols, &frame));
    }
    return line->stack;
}

double v8_tree_add_self(const V8Tree *tree, Reader *reader)
{
    double sum = 0;
    for (size_t record = 0; record < tree->nodes->len; record++) {
        const V8Node *node = v8_node(tree, record);
        if (node->self > 0)
            reader_add_sample(
                reader, (Sample){.stack = stack_of(tree, reader, record), .weight = node->self});
        sum += node->self;
    }
    return sum;
}
