#include "analysis/wait_sites.h"

#include "analysis/groups/wait_split.h"
#include "analysis/names/frame_names.h"
#include "analysis/names/plumbing.h"
#include "model/compare.h"
#include "model/pair_index.h"

#include <math.h>

/* What is known of one caller among the stacks that end in one leaf. */
typedef struct {
    guint sites;     /* that have it */
    guint last_site; /* the last one counted, from 1 */

    bool in_heavier; /* a site that is already named has it */
} CallerUse;

typedef struct {
    const Profile *profile;
    PairIndex *ids; /* by leaf and caller */
    GArray *pairs;  /* CallerUse, for each of those */
    /* By such a pair and the outermost frame, or NO_SYMBOL: how many sites have that name. */
    PairIndex *name_ids;
    GArray *namings;
} SiteNamer;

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

static int compare_waits(gconstpointer left, gconstpointer right)
{
    const WaitSite *a = &((const NamedWait *)left)->site;
    const WaitSite *b = &((const NamedWait *)right)->site;

    if (a->total != b->total)
        return a->total > b->total ? -1 : 1;
    return COMPARE(a->node, b->node);
}

/* The next frame outwards that is no placeholder, or ROOT. */
static NodeId caller_of(const Profile *profile, NodeId node)
{
    do
        node = profile_node(profile, node)->parent;
    while (node != ROOT && profile_frame(profile, node)->kind >= KIND_PLACEHOLDER);
    return node;
}

static uint32_t pair_id(const SiteNamer *namer, const NamedWait *wait, NodeId caller)
{
    return pair_index_add(namer->ids, wait->leaf, profile_node(namer->profile, caller)->symbol,
                          namer->pairs);
}

/* Valid until the next call. */
static CallerUse *pair_of(const SiteNamer *namer, const NamedWait *wait, NodeId caller)
{
    const uint32_t id = pair_id(namer, wait, caller);
    return &g_array_index(namer->pairs, CallerUse, id);
}

static void count_callers(const SiteNamer *namer, const NamedWait *wait, guint number)
{
    for (NodeId node = wait->site.node; (node = caller_of(namer->profile, node)) != ROOT;) {
        CallerUse *pair = pair_of(namer, wait, node);
        pair->sites += pair->last_site != number;
        pair->last_site = number;
    }
}

/* The way into the kernel or into a thread is the same for nearly every stack, and says nothing
 * about the wait. */
static bool is_entry_code(const Symbol *frame)
{
    const Plumbing plumbing = plumbing_of(frame, NULL);
    return plumbing == PLUMBING_KERNEL_ENTRY || plumbing == PLUMBING_START_UP;
}

static bool is_system_call(const char *name)
{
    return g_ascii_strncasecmp(name, "sys_", 4) == 0 ||
           (g_str_has_prefix(name, "__") && strstr(name, "_sys_"));
}

/* Why a caller would name a site badly. Each reason outweighs all that follow it. */
typedef struct {
    bool is_entry_code;
    bool names_heavier_site;
    guint sites; /* that share it */
    bool is_no_system_call;
} Drawbacks;

static int compare_drawbacks(Drawbacks a, Drawbacks b)
{
    if (a.is_entry_code != b.is_entry_code)
        return COMPARE(a.is_entry_code, b.is_entry_code);
    if (a.names_heavier_site != b.names_heavier_site)
        return COMPARE(a.names_heavier_site, b.names_heavier_site);
    return a.sites != b.sites ? COMPARE(a.sites, b.sites)
                              : COMPARE(a.is_no_system_call, b.is_no_system_call);
}

/* Of equally good callers the nearest, but of a system call's wrappers the outermost. */
static NodeId best_caller(const SiteNamer *namer, const NamedWait *wait)
{
    NodeId best = ROOT;
    Drawbacks least = {0};
    for (NodeId node = wait->site.node; (node = caller_of(namer->profile, node)) != ROOT;) {
        const Symbol *frame = profile_frame(namer->profile, node);
        const CallerUse *pair = pair_of(namer, wait, node);
        const Drawbacks own = {is_entry_code(frame), pair->in_heavier, pair->sites,
                               !is_system_call(frame->name)};
        const int order = best == ROOT ? -1 : compare_drawbacks(own, least);
        if (order < 0 || (order == 0 && is_system_call(frame->name))) {
            least = own;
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
static void name_site(const SiteNamer *namer, NamedWait *wait)
{
    const Profile *profile = namer->profile;
    NodeId caller = best_caller(namer, wait);
    if (caller == ROOT)
        caller = profile_node(profile, wait->site.node)->parent;
    if (caller == ROOT || kind_is_wait(profile_frame(profile, caller)->kind))
        return;
    const Span plain = name_without_build_suffix(symbol_name(profile_frame(profile, caller)));
    GString *name = g_string_new_len(plain.data, (gssize)plain.length);
    const uint32_t id = pair_id(namer, wait, caller);
    SymbolId via = NO_SYMBOL;
    const NodeId outermost = outermost_caller(profile, caller);
    if (pair_of(namer, wait, caller)->in_heavier && outermost != caller &&
        plumbing_of(profile_frame(profile, outermost), NULL) != PLUMBING_START_UP) {
        g_string_append_printf(name, " via %s", profile_frame(profile, outermost)->name);
        via = profile_node(profile, outermost)->symbol;
    }
    const uint32_t name_id = pair_index_add(namer->name_ids, id, via, namer->namings);
    const guint number = ++g_array_index(namer->namings, guint, name_id);
    if (number > 1)
        g_string_append_printf(name, " #%u", number);
    wait->caller = g_string_free(name, false);
    for (NodeId node = wait->site.node; (node = caller_of(profile, node)) != ROOT;)
        pair_of(namer, wait, node)->in_heavier = true;
}

GArray *waits_name(const Profile *profile)
{
    GArray *waits = merge_sites(profile);
    g_array_sort(waits, compare_waits);

    g_autoptr(PairIndex) ids = pair_index_new();
    g_autoptr(PairIndex) name_ids = pair_index_new();
    g_autoptr(GArray) namings = g_array_new(false, true, sizeof(guint));
    g_autoptr(GArray) pairs = g_array_new(false, true, sizeof(CallerUse));
    const SiteNamer namer = {profile, ids, pairs, name_ids, namings};
    for (guint i = 0; i < waits->len; i++)
        count_callers(&namer, &g_array_index(waits, NamedWait, i), i + 1);
    for (guint i = 0; i < waits->len; i++)
        name_site(&namer, &g_array_index(waits, NamedWait, i));

    return waits;
}

char *wait_label(const char *leaf, const char *caller)
{
    return caller ? g_strconcat(leaf, " from ", caller, NULL) : g_strdup(leaf);
}

/* The scheduler's stacks end in the kind of wait, under many frames of the C library and the
 * kernel. Their site is the stack up to the program's own call, in whichever thread, with the kind
 * at its root. No place is to blame for a wait for a CPU, so those are one site. */
static void find_site_path(const Profile *profile, const NodeId *places, NodeId node, GArray *path)
{
    const FrameKind kind = node == ROOT ? KIND_UNSTATED : profile_frame(profile, node)->kind;
    if (!places || !kind_is_wait(kind)) {
        tree_path(profile->tree, node, path);
        return;
    }
    tree_path(profile->tree, places[node], path);
    if (path->len > 1 &&
        profile_frame(profile, g_array_index(path, NodeId, 0))->kind == KIND_COMMAND)
        g_array_remove_index(path, 0);
    g_array_prepend_val(path, node);
}

Profile *waits_join(const Profile *const *profiles, size_t count)
{
    Profile *all = profile_new(profiles[0]->input, profiles[0]->symbols);
    g_autoptr(GArray) path = g_array_new(false, false, sizeof(NodeId));
    for (const Profile *const *each = profiles; each < profiles + count; each++) {
        g_autofree NodeId *places = stacks_end_in_waits(*each) ? sleep_places(*each) : NULL;
        for (guint i = 0; i < (*each)->waits->len; i++) {
            WaitSite site = g_array_index((*each)->waits, WaitSite, i);
            find_site_path(*each, places, site.node, path);
            site.node = tree_copy_path(all->tree, (*each)->tree, path);
            g_array_append_val(all->waits, site);
        }
    }
    return all;
}
