/* The choice starts with the outermost frames, and again and again splits one function into its
 * callees: first those that only start things, such as `main`, then the heaviest while it outweighs
 * the rest. Of all the choices on the way, it keeps the one that tells the most. */
#include "analysis/category_choice.h"

#include "analysis/libraries.h"
#include "model/compare.h"

#include <math.h>

/* Shares of the whole. */
#define MIN_TRACKED 0.005
#define MIN_CHOSEN 0.02
#define MIN_LARGE 0.05
#define MIN_REMAINDER 0.1 /* for a function to be chosen beside its callees */
#define MAX_WHOLE 0.5
#define MAX_WHOLE_AMONG_FEW 0.3
#define MAX_WHOLE_LIBRARY_CALL 0.9 /* past this, the library is what was profiled */

/* A choice that is hardly better is not worth names from deeper in the program. */
#define MIN_GAIN 0.05

enum { MAX_SPLITS = 1000, FEW = 3 };

/* Names that say where a thread starts, and not what it does. */
#define ENTRY_NAMES                                                                                \
    "^(?:[^(]*[_.:$`])?(?i:main|start|run|call|invoke|loop|worker|thread|bootstrap|func\\d+)\\d*"  \
    "(?:$|[ (])|[a-z](?:Main|Thread|Loop)$|^(?:<module>|\\(anonymous\\)|\\(root\\))|"              \
    "^(?:entry_SYS|system_call|do_syscall_|x64_sys_call|(?:do_)?el0|invoke_syscall|"               \
    "ret_from_fork|kthread$|irq_thread|start_(?:kernel|secondary)|\\w*rest_init|cpu_startup_"      \
    "entry)"

/* One of the outermost calls of a function that is not split. */
typedef struct {
    size_t input;
    NodeId node;
    guint next; /* of the same function, from 1; or 0 */
} Call;

typedef struct {
    double share;     /* of its calls; once it is split, of what no named callee took */
    double own_code;  /* the part of `share` that passes through the program's own code */
    guint first_call; /* from 1; or 0 */
    bool is_split;
    bool is_tracked;
    bool has_entry_name;
    bool is_library_call; /* a library's function that the program's own work calls */
} Candidate;

typedef struct {
    const Profile *const *profiles;
    size_t count;
    const Symbols *symbols;
    float **own_code;      /* for each input and node, the weight at or below program frames */
    Candidate *candidates; /* for each symbol */
    GArray *tracked;       /* SymbolId: all that ever had MIN_TRACKED */
    GArray *calls;
    GRegex *entry_names;
    bool keeps_commands;
} Chooser;

static float *weigh_own_code(const Profile *profile)
{
    float *weights = g_new0(float, profile->tree->count);
    const double total = tree_total(profile->tree);
    for (NodeId id = profile->tree->count - 1; id > ROOT && total > 0; id--) {
        if (profile_frame(profile, id)->kind == KIND_PROGRAM)
            weights[id] = (float)(profile_node(profile, id)->total / total);
        weights[profile_node(profile, id)->parent] += weights[id];
    }
    return weights;
}

/* As `compactor` or `run_compactor` is, in the thread "compactor". */
static bool is_named_for_thread(const Symbols *symbols, const char *name)
{
    const char *rest = g_str_has_prefix(name, "run_") ? name + strlen("run_") : name;
    return symbols_find(symbols, span_of(rest), true) != NO_SYMBOL;
}

static void add_share(Chooser *chooser, SymbolId id, double share)
{
    Candidate *candidate = &chooser->candidates[id];
    candidate->share += share;
    if (candidate->is_tracked || candidate->share < MIN_TRACKED)
        return;
    const Symbol *symbol = &chooser->symbols->items[id];
    candidate->is_tracked = true;
    candidate->has_entry_name = g_regex_match(chooser->entry_names, symbol->name, 0, NULL) ||
                                is_named_for_thread(chooser->symbols, symbol->name);
    g_array_append_val(chooser->tracked, id);
}

typedef struct {
    NodeId node;
    SymbolId owner; /* the nearest function that was split, or NO_SYMBOL */
} Visit;

static bool does_own_work(const Chooser *chooser, SymbolId id)
{
    return id != NO_SYMBOL && !chooser->candidates[id].has_entry_name &&
           symbol_is_own_code(&chooser->symbols->items[id]);
}

/* Makes candidates of the callees, looking through frames that are split or have no name. */
static void enter_callees(Chooser *chooser, size_t input, Visit start, GArray *pending)
{
    const Profile *profile = chooser->profiles[input];
    const double whole = tree_total(profile->tree) * (double)chooser->count;
    for (g_array_append_val(pending, start); pending->len > 0;) {
        const Visit visit = g_array_index(pending, Visit, pending->len - 1);
        g_array_set_size(pending, pending->len - 1);
        const Node *nodes = profile->tree->nodes;
        if (visit.owner != NO_SYMBOL)
            add_share(chooser, visit.owner, nodes[visit.node].self / whole);
        for (NodeId id = nodes[visit.node].first_child; id != NO_NODE;
             id = nodes[id].next_sibling) {
            const SymbolId symbol = nodes[id].symbol;
            const FrameKind kind = profile_symbol(profile, symbol)->kind;
            Candidate *candidate = &chooser->candidates[symbol];
            if (!(nodes[id].total > 0))
                continue;
            if (candidate->is_split || (!kind_is_function(kind) && kind != KIND_COMMAND)) {
                const Visit next = {id, candidate->is_split ? symbol : visit.owner};
                g_array_append_val(pending, next);
                continue;
            }
            const Call call = {input, id, candidate->first_call};
            candidate->first_call = g_array_append_val(chooser->calls, call)->len;
            candidate->own_code += (double)chooser->own_code[input][id] / (double)chooser->count;
            candidate->is_library_call |=
                kind == KIND_LIBRARY && does_own_work(chooser, visit.owner);
            add_share(chooser, symbol, nodes[id].total / whole);
        }
    }
}

static void split(Chooser *chooser, SymbolId symbol, GArray *pending)
{
    Candidate *candidate = &chooser->candidates[symbol];
    candidate->is_split = true;
    candidate->share = 0;
    for (guint number = candidate->first_call; number > 0;) {
        const Call call = g_array_index(chooser->calls, Call, number - 1);
        enter_callees(chooser, call.input, (Visit){call.node, symbol}, pending);
        number = call.next;
    }
}

static SymbolId tracked_at(const Chooser *chooser, guint index)
{
    return g_array_index(chooser->tracked, SymbolId, index);
}

static bool is_module(const Symbols *symbols, const char *name)
{
    for (SymbolId id = 0; id < symbols->count; id++) {
        if (symbols->items[id].module && g_str_has_suffix(symbols->items[id].module, name))
            return true;
    }
    return false;
}

/* In a recording of a build, `cc1` and `ld` say more than the functions in which they start. */
static bool runs_several_programs(const Chooser *chooser)
{
    size_t programs = 0;
    for (guint i = 0; i < chooser->tracked->len && programs < 2; i++) {
        const Symbol *symbol = &chooser->symbols->items[tracked_at(chooser, i)];
        programs += symbol->kind == KIND_COMMAND && is_module(chooser->symbols, symbol->name);
    }
    return programs >= 2;
}

/* A function or a thread that only leads to the work, or NO_SYMBOL. */
static SymbolId find_entry(const Chooser *chooser)
{
    for (guint i = 0; i < chooser->tracked->len; i++) {
        const SymbolId id = tracked_at(chooser, i);
        const Candidate *candidate = &chooser->candidates[id];
        const FrameKind kind = chooser->symbols->items[id].kind;
        const bool calls_back = kind != KIND_PROGRAM && candidate->own_code > candidate->share / 2;
        const bool is_entry = kind == KIND_COMMAND ? !chooser->keeps_commands
                                                   : candidate->has_entry_name || calls_back;
        if (is_entry && !candidate->is_split)
            return id;
    }
    return NO_SYMBOL;
}

/* The heaviest function if it is too heavy for one category, or NO_SYMBOL. */
static SymbolId find_too_heavy(const Chooser *chooser)
{
    SymbolId heaviest = NO_SYMBOL;
    double max_share = 0;
    size_t large = 0;
    for (guint i = 0; i < chooser->tracked->len; i++) {
        const Candidate *candidate = &chooser->candidates[tracked_at(chooser, i)];
        large += candidate->share >= MIN_LARGE;
        const bool stays_whole =
            candidate->is_library_call && candidate->share <= MAX_WHOLE_LIBRARY_CALL;
        if (!candidate->is_split && !stays_whole && candidate->share > max_share) {
            max_share = candidate->share;
            heaviest = tracked_at(chooser, i);
        }
    }
    return max_share > (large < FEW ? MAX_WHOLE_AMONG_FEW : MAX_WHOLE) ? heaviest : NO_SYMBOL;
}

static int compare_shares(gconstpointer left, gconstpointer right, gpointer data)
{
    const Chooser *chooser = data;
    const SymbolId a = *(const SymbolId *)left;
    const SymbolId b = *(const SymbolId *)right;
    if (chooser->candidates[a].share != chooser->candidates[b].share)
        return chooser->candidates[a].share > chooser->candidates[b].share ? -1 : 1;
    const int by_name = strcmp(chooser->symbols->items[a].name, chooser->symbols->items[b].name);
    return by_name ? by_name : COMPARE(a, b);
}

/* Fills `choice` with the heaviest candidates. Returns their entropy, less the share that they
 * leave unnamed. */
static double rate_choice(Chooser *chooser, size_t max_count, GArray *choice)
{
    g_array_sort_with_data(chooser->tracked, compare_shares, chooser);
    g_array_set_size(choice, 0);
    double score = -1;
    for (guint i = 0; i < chooser->tracked->len && choice->len < max_count; i++) {
        const SymbolId id = tracked_at(chooser, i);
        const Candidate *candidate = &chooser->candidates[id];
        const double min_share = candidate->is_split ? MIN_REMAINDER : MIN_CHOSEN;
        if (candidate->share >= min_share || (choice->len < FEW && !candidate->is_split)) {
            score += candidate->share * (1 - log(candidate->share));
            g_array_append_vals(choice, &(ChosenFunction){id, !candidate->is_split}, 1);
        }
    }
    return score;
}

static size_t choose(Chooser *chooser, ChosenFunction *chosen, size_t max_count)
{
    g_autoptr(GArray) pending = g_array_new(false, false, sizeof(Visit));
    g_autoptr(GArray) choice = g_array_new(false, false, sizeof(ChosenFunction));
    for (size_t input = 0; input < chooser->count; input++)
        enter_callees(chooser, input, (Visit){ROOT, NO_SYMBOL}, pending);
    chooser->keeps_commands = runs_several_programs(chooser);

    /* The outermost frames of reversed stacks are already where the weight was spent. */
    const size_t max_splits = chooser->profiles[0]->is_reversed ? 0 : MAX_SPLITS;
    double best = -INFINITY;
    size_t count = 0;
    for (size_t splits = 0; splits <= max_splits; splits++) {
        SymbolId next = splits < max_splits ? find_entry(chooser) : NO_SYMBOL;
        if (next == NO_SYMBOL) {
            const double score = rate_choice(chooser, max_count, choice);
            if (score > best + MIN_GAIN) {
                best = score;
                for (count = 0; count < choice->len; count++)
                    chosen[count] = g_array_index(choice, ChosenFunction, count);
            }
            next = find_too_heavy(chooser);
        }
        if (next == NO_SYMBOL)
            break;
        split(chooser, next, pending);
    }
    return count;
}

size_t category_choice(const Profile *const *profiles, size_t count, ChosenFunction *chosen,
                       size_t max_count)
{
    const Symbols *symbols = profiles[0]->symbols;
    g_autoptr(GPtrArray) own_code = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < count; i++)
        g_ptr_array_add(own_code, weigh_own_code(profiles[i]));
    g_autofree Candidate *candidates = g_new0(Candidate, symbols->count + 1);
    g_autoptr(GArray) tracked = g_array_new(false, false, sizeof(SymbolId));
    g_autoptr(GArray) calls = g_array_new(false, false, sizeof(Call));
    g_autoptr(GRegex) entry_names = g_regex_new(ENTRY_NAMES, G_REGEX_RAW, 0, NULL);
    Chooser chooser = {profiles,   count,   symbols, (float **)own_code->pdata,
                       candidates, tracked, calls,   entry_names,
                       false};
    return choose(&chooser, chosen, max_count);
}
