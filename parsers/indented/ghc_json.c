/* The report of `+RTS -pj`: a list of cost centres, and a tree of objects that refer to them. */
#include "model/pair_index.h"
#include "parsers/common/printed_tree.h"
#include "parsers/indented/ghc.h"

typedef struct {
    size_t depth;
    uint64_t id;
    double weight;
} CostNode;

typedef struct {
    Json *json;
    GhcMetric metric;
    PairIndex *ids;
    GArray *frames; /* SymbolId, by the numbers of `ids` */
    GArray *nodes;  /* CostNode, each before its children */
} GhcJson;

static void read_cost_centre(GhcJson *report)
{
    Json *json = report->json;
    g_autoptr(GString) label = g_string_new(NULL);
    g_autoptr(GString) module = g_string_new(NULL);
    g_autoptr(GString) source = g_string_new(NULL);
    uint64_t id = UINT32_MAX;
    for (JsonLevel members = json_members(json); json_next(json, members);) {
        if (json_key_is(json, "id"))
            json_index(json, &id);
        else if (json_key_is(json, "label"))
            json_copy_text(json, label);
        else if (json_key_is(json, "module"))
            json_copy_text(json, module);
        else if (json_key_is(json, "src_loc"))
            json_copy_text(json, source);
    }
    const uint32_t place = pair_index_add(report->ids, (uint32_t)id, 0, report->frames);
    g_array_index(report->frames, SymbolId, place) = ghc_cost_centre(
        json->reader, span_of_string(label), span_of_string(module), span_of_string(source));
}

/* Every object below the current one is a node, and GHC writes a node's numbers before its
 * children. So no stack is needed: a number belongs to the last object that was opened. */
static void read_tree(GhcJson *report)
{
    static const char *const keys[GHC_METRIC_COUNT] = {"ticks", "alloc", "entries"};
    Json *json = report->json;
    const JsonLevel top = json->value->level;
    if (!json_is(json, JSON_OBJECT))
        return;
    do {
        if (json_is(json, JSON_OBJECT))
            g_array_append_vals(report->nodes, &(CostNode){json->value->level, UINT32_MAX, 0}, 1);
        CostNode *node = &g_array_index(report->nodes, CostNode, report->nodes->len - 1);
        if (json_is(json, JSON_NUMBER) && json->value->level != node->depth + 1)
            reader_fail(json->reader,
                        PROFILE_DAMAGED("has its keys in another order than GHC writes"));
        else if (json_key_is(json, "id"))
            json_index(json, &node->id);
        else if (json_key_is(json, keys[report->metric]))
            node->weight = json_number(json);
    } while (json_advance(json) && json->value->level > top);
}

static void add_nodes(const GhcJson *report, double tick_microseconds)
{
    Reader *reader = report->json->reader;
    g_auto(PrintedTree) printed = printed_tree_new(reader, TREE_OF_CALLEES);
    if (!(tick_microseconds > 0))
        reader_fail(reader, PROFILE_DAMAGED("lacks its “tick_interval”"));
    for (guint i = 0; i < report->nodes->len && !reader_failed(reader); i++) {
        const CostNode node = g_array_index(report->nodes, CostNode, i);
        const uint32_t place = pair_index_find(report->ids, (uint32_t)node.id, 0);
        if (place == NO_PAIR || !(node.weight >= 0)) {
            reader_fail(reader, PROFILE_DAMAGED("has a node with no cost centre or no number"));
            return;
        }
        const SymbolId frame = g_array_index(report->frames, SymbolId, place);
        printed_tree_add_row(&printed, (PrintedRow){node.depth, frame, NAN, .self = node.weight});
        reader->profile->samples += report->metric == GHC_TIME ? node.weight : 0;
    }
    printed_tree_finish(&printed, report->metric == GHC_TIME ? tick_microseconds : 1);
}

static void read_command(Json *json)
{
    g_autoptr(GString) command = g_string_new(NULL);
    for (JsonLevel words = json_elements(json); json_next(json, words);)
        span_append(g_string_append(command, command->len > 0 ? " " : ""), json_string(json));
    input_add_fact(json->reader->input, FACT_COMMAND, span_of_string(command));
}

void ghc_read_json(Json *json)
{
    g_autoptr(PairIndex) ids = pair_index_new();
    g_autoptr(GArray) frames = g_array_new(false, false, sizeof(SymbolId));
    g_autoptr(GArray) nodes = g_array_new(false, false, sizeof(CostNode));
    GhcJson report = {json, ghc_choose_metric(json->reader), ids, frames, nodes};
    double tick_microseconds = NAN;
    for (JsonLevel members = json_members(json); json_next(json, members);) {
        if (json_key_is(json, "arguments")) {
            read_command(json);
        } else if (json_key_is(json, "tick_interval")) {
            tick_microseconds = json_number(json);
        } else if (json_key_is(json, "profile")) {
            read_tree(&report);
        } else if (json_key_is(json, "cost_centres")) {
            for (JsonLevel centres = json_elements(json); json_next(json, centres);)
                read_cost_centre(&report);
        }
    }
    add_nodes(&report, tick_microseconds);
}
