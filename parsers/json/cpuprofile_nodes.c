#include "parsers/json/cpuprofile_nodes.h"

#include "parsers/common/json_values.h"
#include "parsers/json/script_frame.h"

#define DAMAGED(what) "the profile " what "; get the file again"

enum { MAX_NODES = 4000000 };

/* A call that the file states by ids, from either end. */
typedef struct {
    uint64_t parent;
    uint64_t child;
} Link;

static SymbolId symbol_of_frame(Reader *reader, json_object *frame)
{
    const Span name = json_string(json_member(frame, "functionName"));
    const Span url = json_string(json_member(frame, "url"));
    if (span_is(name, "(root)"))
        return NO_SYMBOL;
    if (name.length > 0 && !span_is(name, "(anonymous function)") && !span_is(name, "(anonymous)"))
        return script_frame(reader, name, url);

    /* A function is its name, so those that have none are told apart by where they start. */
    const Span file = source_file_name(url);
    g_autoptr(GString) placed = g_string_new("(anonymous)");
    uint64_t line = 0;
    if (file.length > 0)
        g_string_append_printf(placed, " %.*s", SPAN_ARGS(file));
    if (file.length > 0 && json_index(json_member(frame, "lineNumber"), &line)) {
        const bool counts_from_zero = !json_member(frame, "children");
        g_string_append_printf(placed, ":%" G_GUINT64_FORMAT, line + counts_from_zero);
    }
    return script_frame(reader, span_of_string(placed), url);
}

static void add_record(V8Nodes *nodes, Reader *reader, json_object *node, size_t parent)
{
    json_object *frame = json_member(node, "callFrame");
    json_object *hits = json_member(node, "hitCount");
    const V8Node record = {symbol_of_frame(reader, frame ? frame : node), parent,
                           hits ? json_number(hits) : 0, NO_NODE};
    if (!json_member(frame ? frame : node, "functionName"))
        reader_fail(reader, DAMAGED("has a node with no function"));
    if (!(record.hits >= 0))
        reader_fail(reader, DAMAGED("has a hitCount that is negative or no number"));
    if (nodes->records->len == MAX_NODES)
        reader_fail(reader, "there are more nodes than the limit of 4 million");
    g_array_append_val(nodes->records, record);
}

static uint64_t read_id(Reader *reader, const json_object *value)
{
    uint64_t id = 0;
    if (!json_index(value, &id))
        reader_fail(reader, DAMAGED("has a node id that is missing or no whole number"));
    return id;
}

static void add_link(GArray *links, Reader *reader, Link link)
{
    if (links->len < 2 * MAX_NODES)
        g_array_append_val(links, link);
    else
        reader_fail(reader, "there are more calls than the limit of 4 million");
}

static void read_list(V8Nodes *nodes, Reader *reader, Span list, GArray *links)
{
    g_auto(JsonWalk) walk = json_walk(reader, list);
    for (json_object *node; json_walk_next(&walk, &node);) {
        const uint64_t id = read_id(reader, json_member(node, "id"));
        add_record(nodes, reader, node, NO_RECORD);
        id_index_add(nodes->ids, id);
        const json_object *parent = json_member(node, "parent");
        if (parent)
            add_link(links, reader, (Link){read_id(reader, parent), id});
        const json_object *children = json_member(node, "children");
        for (size_t i = 0; i < json_length(children); i++)
            add_link(links, reader,
                     (Link){id, read_id(reader, json_object_array_get_idx(children, i))});
    }
}

static void read_nested(V8Nodes *nodes, Reader *reader, Span text)
{
    g_autoptr(json_object) head = json_decode(reader, text);
    g_autoptr(GPtrArray) queue = g_ptr_array_new();
    g_ptr_array_add(queue, head);
    add_record(nodes, reader, head, NO_RECORD);
    for (guint record = 0; record < queue->len && !reader_failed(reader); record++) {
        /* The oldest files have no samples, and so no ids. */
        const json_object *id = json_member(queue->pdata[record], "id");
        id_index_add(nodes->ids, id ? read_id(reader, id) : UINT64_MAX - record);
        const json_object *children = json_member(queue->pdata[record], "children");
        for (size_t i = 0; i < json_length(children); i++) {
            json_object *child = json_object_array_get_idx(children, i);
            g_ptr_array_add(queue, child);
            add_record(nodes, reader, child, record);
        }
    }
}

static void set_parents(V8Nodes *nodes, Reader *reader, const GArray *links)
{
    for (guint i = 0; i < links->len && !reader_failed(reader); i++) {
        const Link link = g_array_index(links, Link, i);
        const size_t parent = id_index_find(nodes->ids, link.parent);
        const size_t child = id_index_find(nodes->ids, link.child);
        if (parent == NO_RECORD || child == NO_RECORD) {
            reader_fail(reader, DAMAGED("refers to a node that it lacks"));
            return;
        }
        V8Node *node = v8_node(nodes, child);
        if (node->parent != NO_RECORD && node->parent != parent)
            reader_fail(reader, DAMAGED("has a node with two parents"));
        node->parent = parent;
    }
}

/* Enters a node and those of its callers that are not yet in the tree, with `path` as scratch. */
static void enter_node(V8Nodes *nodes, Reader *reader, size_t record, GPtrArray *path)
{
    for (; record != NO_RECORD && v8_node(nodes, record)->node == NO_NODE;
         record = v8_node(nodes, record)->parent) {
        if (path->len == nodes->records->len) {
            reader_fail(reader, DAMAGED("has a cycle among its nodes"));
            return;
        }
        g_ptr_array_add(path, v8_node(nodes, record));
    }
    NodeId caller = record == NO_RECORD ? ROOT : v8_node(nodes, record)->node;
    while (path->len > 0) {
        V8Node *node = g_ptr_array_steal_index(path, path->len - 1);
        if (node->symbol != NO_SYMBOL)
            caller = tree_child(reader->profile->tree, caller, node->symbol);
        node->node = caller;
    }
}

bool v8_nodes_read(V8Nodes *nodes, Reader *reader, Span profile)
{
    *nodes = (V8Nodes){g_array_new(false, false, sizeof(V8Node)), id_index_new()};
    g_autoptr(GArray) links = g_array_new(false, false, sizeof(Link));
    const Span list = json_text_member(profile, "nodes");
    if (list.length > 0)
        read_list(nodes, reader, list, links);
    else if (json_text_has(profile, "head"))
        read_nested(nodes, reader, json_text_member(profile, "head"));
    else
        reader_fail(
            reader,
            "has no “nodes”, as a .cpuprofile must; leave out --from, or get the file again");
    if (!id_index_seal(nodes->ids))
        reader_fail(reader, DAMAGED("gives two nodes one id"));
    set_parents(nodes, reader, links);

    g_autoptr(GPtrArray) path = g_ptr_array_new();
    for (size_t record = 0; record < nodes->records->len && !reader_failed(reader); record++)
        enter_node(nodes, reader, record, path);
    return !reader_failed(reader);
}

void v8_nodes_clear(V8Nodes *nodes)
{
    g_clear_pointer(&nodes->records, g_array_unref);
    g_clear_pointer(&nodes->ids, g_array_unref);
}
