#include "model/waits.h"

#include "model/compare.h"

#include <math.h>

#define FROM " from "

/* What is known of one caller among the stacks that end in one leaf. */
typedef struct {
    guint sites;     /* that have it */
    guint last_site; /* the last one counted, from 1 */
    guint namings;   /* sites named after it so far */
    bool in_heavier; /* a site that is already named has it */
} Pair;

typedef struct {
    const Profile *profile;
    CallTree *pair_ids; /* leaves, then their callers, then how those stacks begin */
    GArray *pairs;      /* Pair, for each node of `pair_ids` */
} Namer;

static void clear_wait(gpointer wait)
{
    g_free(((NamedWait *)wait)->caller);
}

static GArray *merge_sites(const Profile *profile)
{
    GArray *waits = g_array_new(false, false, sizeof(NamedWait));
    g_array_set_clear_func(waits, clear_wait);
    g_autofree guint *number_of_node = g_new0(guint, profile->tree->count); /* from 1 */
    for (guint i = 0; i < profile->waits->len; i++) {
        const WaitSite site = g_array_index(profile->waits, WaitSite, i);
        if (site.node == ROOT)
            continue;
        guint *number = &number_of_node[site.node];
        if (*number == 0) {
            const NamedWait wait = {.site.node = site.node,
                                    .leaf = profile_node(profile, site.node)->symbol};
            *number = g_array_append_val(waits, wait)->len;
        }
        WaitSite *merged = &g_array_index(waits, NamedWait, *number - 1).site;
        merged->count += site.count;
        merged->total += site.total;
        merged->longest = fmax(merged->longest, site.longest);
    }
    return waits;
}

static double measure(const WaitSite *site, WaitOrder order)
{
    return order == WAITS_BY_LONGEST ? site->longest : site->total;
}

static int compare_waits(gconstpointer left, gconstpointer right, gpointer data)
{
    const WaitOrder order = *(const WaitOrder *)data;
    const WaitSite *a = &((const NamedWait *)left)->site;
    const WaitSite *b = &((const NamedWait *)right)->site;
    if (measure(a, order) != measure(b, order))
        return measure(a, order) > measure(b, order) ? -1 : 1;
    if (a->total != b->total)
        return a->total > b->total ? -1 : 1;
    return COMPARE(a->node, b->node);
}

/* The next frame outwards that is no placeholder, or ROOT. */
static NodeId caller_of(const Profile *profile, NodeId node)
{
    do
        node = profile_node(profile, node)->parent;
    while (node != ROOT && profile_frame(profile, node)->kind == KIND_PLACEHOLDER);
    return node;
}

static NodeId pair_id(const Namer *namer, const NamedWait *wait, NodeId caller)
{
    const NodeId leaf = tree_child(namer->pair_ids, ROOT, wait->leaf);
    return tree_child(namer->pair_ids, leaf, profile_node(namer->profile, caller)->symbol);
}

/* Valid until the next call. */
static Pair *pair_at(const Namer *namer, NodeId id)
{
    g_array_set_size(namer->pairs, namer->pair_ids->count);
    return &g_array_index(namer->pairs, Pair, id);
}

static Pair *pair_of(const Namer *namer, const NamedWait *wait, NodeId caller)
{
    return pair_at(namer, pair_id(namer, wait, caller));
}

static void count_callers(const Namer *namer, const NamedWait *wait, guint number)
{
    for (NodeId node = wait->site.node; (node = caller_of(namer->profile, node)) != ROOT;) {
        Pair *pair = pair_of(namer, wait, node);
        pair->sites += pair->last_site != number;
        pair->last_site = number;
    }
}

/* The way into the kernel is the same for nearly every stack, and says nothing about the wait. */
static bool is_entry_code(const char *name)
{
    static const char *const prefixes[] = {
        "entry_",    "do_syscall",   "return_from_", "ret_from_",      "ret_fast_", "system_call",
        "el0",       "do_el0",       "asm_",         "invoke_syscall", "syscall_",  "tracesys",
        "sysenter_", "x64_sys_call", "exit_to_user", "do_fast_syscall"};
    for (size_t i = 0; i < G_N_ELEMENTS(prefixes); i++) {
        if (g_str_has_prefix(name, prefixes[i]))
            return true;
    }
    return false;
}

static bool is_system_call(const char *name)
{
    return g_ascii_strncasecmp(name, "sys_", 4) == 0 ||
           (g_str_has_prefix(name, "__") && strstr(name, "_sys_"));
}

/* Lower is better. Each reason outweighs all that follow it. */
static uint64_t naming_cost(const Pair *pair, const char *name)
{
    return (uint64_t)is_entry_code(name) << 34 | (uint64_t)pair->in_heavier << 33 |
           (uint64_t)pair->sites << 1 | !is_system_call(name);
}

/* Of equally good callers the nearest, but of a system call's wrappers the outermost. */
static NodeId best_caller(const Namer *namer, const NamedWait *wait)
{
    NodeId best = ROOT;
    uint64_t lowest = UINT64_MAX;
    for (NodeId node = wait->site.node; (node = caller_of(namer->profile, node)) != ROOT;) {
        const char *name = profile_frame(namer->profile, node)->name;
        const uint64_t cost = naming_cost(pair_of(namer, wait, node), name);
        if (cost < lowest || (cost == lowest && is_system_call(name))) {
            lowest = cost;
            best = node;
        }
    }
    return best;
}

static NodeId outermost_caller(const Profile *profile, NodeId node)
{
    for (NodeId next; (next = caller_of(profile, node)) != ROOT;)
        node = next;
    return node;
}

/* Where a heavier site has the best caller too, the stacks likely differ in how they begin. */
static void name_site(const Namer *namer, NamedWait *wait)
{
    const Profile *profile = namer->profile;
    NodeId caller = best_caller(namer, wait);
    if (caller == ROOT)
        caller = profile_node(profile, wait->site.node)->parent;
    if (caller == ROOT)
        return;
    GString *name = g_string_new(profile_frame(profile, caller)->name);
    NodeId id = pair_id(namer, wait, caller);
    const NodeId outermost = outermost_caller(profile, caller);
    if (pair_at(namer, id)->in_heavier && outermost != caller) {
        g_string_append_printf(name, " via %s", profile_frame(profile, outermost)->name);
        id = tree_child(namer->pair_ids, id, profile_node(profile, outermost)->symbol);
    }
    const guint number = ++pair_at(namer, id)->namings;
    if (number > 1)
        g_string_append_printf(name, " #%u", number);
    wait->caller = g_string_free(name, false);
    for (NodeId node = wait->site.node; (node = caller_of(profile, node)) != ROOT;)
        pair_of(namer, wait, node)->in_heavier = true;
}

GArray *waits_rank(const Profile *profile, WaitOrder order)
{
    GArray *waits = merge_sites(profile);
    g_array_sort_with_data(waits, compare_waits, &(WaitOrder){WAITS_BY_TOTAL});

    g_autoptr(CallTree) pair_ids = tree_new();
    g_autoptr(GArray) pairs = g_array_new(false, true, sizeof(Pair));
    const Namer namer = {profile, pair_ids, pairs};
    for (guint i = 0; i < waits->len; i++)
        count_callers(&namer, &g_array_index(waits, NamedWait, i), i + 1);
    for (guint i = 0; i < waits->len; i++)
        name_site(&namer, &g_array_index(waits, NamedWait, i));

    g_array_sort_with_data(waits, compare_waits, &order);
    return waits;
}

char *wait_label(const Profile *profile, const NamedWait *wait)
{
    return wait_label_join(profile_symbol(profile, wait->leaf)->name, wait->caller);
}

char *wait_label_join(const char *leaf, const char *caller)
{
    return caller ? g_strconcat(leaf, FROM, caller, NULL) : g_strdup(leaf);
}

size_t wait_label_split(const char *label, const char **caller)
{
    const char *from = strstr(label, FROM);
    *caller = from ? from + strlen(FROM) : NULL;
    return from ? (size_t)(from - label) : strlen(label);
}

Profile *waits_join(const Profile *const *profiles, size_t count)
{
    Profile *all = profile_new("");
    symbols_free(all->symbols);
    all->symbols = symbols_share(profiles[0]->symbols);
    g_autoptr(GArray) path = g_array_new(false, false, sizeof(NodeId));
    for (const Profile *const *each = profiles; each < profiles + count; each++) {
        for (guint i = 0; i < (*each)->waits->len; i++) {
            WaitSite site = g_array_index((*each)->waits, WaitSite, i);
            tree_path((*each)->tree, site.node, path);
            site.node = ROOT;
            for (guint depth = 0; depth < path->len; depth++) {
                const Node *frame = profile_node(*each, g_array_index(path, NodeId, depth));
                site.node = tree_child(all->tree, site.node, frame->symbol);
            }
            g_array_append_val(all->waits, site);
        }
    }
    return all;
}

bool waits_are_rows(const Profile *profile)
{
    return profile_has_rows(profile) && profile->table->kind == ROWS_OF_WAITS;
}

static double value_named(const Table *table, size_t row, const char *name)
{
    const size_t column = table_find_column(table, name);
    return column != NO_COLUMN ? table_value(table, row, column) : 0;
}

WaitSite waits_of_row(const Table *table, size_t row)
{
    return (WaitSite){NO_NODE, value_named(table, row, "count"), value_named(table, row, "wait"),
                      value_named(table, row, "max")};
}
