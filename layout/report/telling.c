#include "layout/report/telling.h"

#include "analysis/short_names.h"

/* In characters. Longer names are given in full by the tables. */
enum { LONGEST_NAME = 72 };

const char *telling_name(const Telling *telling, const Symbol *symbol)
{
    g_autofree char *name =
        g_utf8_substring(symbol->name, 0, MIN(g_utf8_strlen(symbol->name, -1), 100 * LONGEST_NAME));
    g_autoptr(GPtrArray) forms = short_names(name);
    const guint count = telling->profile->table ? 1 : forms->len;
    for (guint i = 0; i < count; i++) {
        if (g_utf8_strlen(forms->pdata[i], -1) <= LONGEST_NAME)
            return g_string_chunk_insert(telling->names, forms->pdata[i]);
    }
    g_autofree char *start = g_utf8_substring(name, 0, LONGEST_NAME);
    g_autofree char *cut = g_strconcat(start, "…", NULL);
    return g_string_chunk_insert(telling->names, cut);
}

NumberText telling_share(const Profile *profile, double weight)
{
    return profile->total > 0 ? number_percent(profile_share(profile, weight))
                              : number_with_unit(weight, profile->unit);
}

void telling_say(GString *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_string_append(text, text->len > 0 ? " " : "");
    g_string_append_vprintf(text, format, arguments);
    va_end(arguments);
}

/* How much a call path accounts for: its own weight, or how far that moved. */
static double importance_of(const Telling *telling, NodeId node, double direction)
{
    const Comparison *comparison = telling->comparison;
    const double self = profile_node(telling->profile, node)->self;
    if (!comparison)
        return self;
    const NodeId old = comparison->node_before[node];
    const double before = old == NO_NODE ? 0 : profile_node(comparison->before, old)->self;
    return direction * comparison_difference(comparison, before, self);
}

NodeId telling_path_to(const Telling *telling, SymbolId function, double direction)
{
    NodeId best = NO_NODE;
    double most = 0;
    for (NodeId node = 1; node < telling->profile->tree->count; node++) {
        if (profile_node(telling->profile, node)->symbol == function &&
            importance_of(telling, node, direction) > most) {
            most = importance_of(telling, node, direction);
            best = node;
        }
    }
    return best;
}
