#include "analysis/groups/function_parts.h"

#include "analysis/names/frame_names.h"
#include "analysis/names/libraries.h"
#include "analysis/names/plumbing.h"

#include <math.h>

/* A function with a smaller share is never a category, so its name need not meet the patterns. */
#define MIN_CATEGORY_SHARE 0.004

/* The fitness of other names than those of the program's own work. `match` with 80% is thus no
 * worse than the two functions of a library that it spends them in. */
#define FIT_SPECIAL_MAIN 0.8 /* `CheckpointerMain`, which tells what its process is for */
#define FIT_LIBRARY 0.6
#define FIT_KERNEL 0.4
#define FIT_WAIT 0.4 /* for waits that have no stack */
#define FIT_ENTRY 0.35
#define FIT_THREAD 0.3

/* Factors on those. A leaf that `parse` and `score` both call thus yields to the two. */
#define FIT_WITH_TWO_CALLERS 0.9
#define FIT_OF_HELPER 0.4

/* A function has one caller, or two, if those make this part of its weight. */
#define MOST_CALLS 0.9

/* A caller with at most this much more than its callee is the same work under another name. */
#define SAME_WEIGHT 0.97

/* Names that say where a process starts; and with ENTRY_NAMES, where a thread, a loop or a closure
 * does. None says what it does. */
#define WORD_START "^(?:[^(]*[_.:$`])?"
#define WORD_END "\\d*(?:$|[ (])"
#define SPECIAL_MAIN_NAMES "[a-z](?:Main|_main)$"
#define MAIN_NAMES WORD_START "(?i:main)" WORD_END "|" SPECIAL_MAIN_NAMES
#define ENTRY_NAMES                                                                                \
    MAIN_NAMES "|" WORD_START                                                                      \
               "(?i:start|run|call|invoke|loop|worker|thread(?:_fn)?|bootstrap|func\\d+)" WORD_END \
               "|[a-z](?:Thread|Loop)$|lambda\\$|^(?:<module>|\\(anonymous\\)|\\(root\\))"

static void weigh_functions(FunctionParts *parts, const WeighedInput *input)
{
    const Profile *profile = input->profile;
    g_autofree double *totals = g_new0(double, parts->symbols->count + 1);
    for (NodeId id = 1; id < profile->tree->count; id++) {
        const Node *node = profile_node(profile, id);
        totals[node->symbol] += input->is_counted[id] ? node->total * input->scale : 0;
        if (!profile->is_reversed || input->is_counted[id])
            parts->of_symbol[node->symbol].self +=
                (profile->is_reversed ? node->total : node->self) * input->scale;
    }
    for (SymbolId id = 0; id < parts->symbols->count; id++) {
        parts->of_symbol[id].share += totals[id];
        parts->of_symbol[id].excess += fmax(totals[id] - 0.5 / (double)parts->count, 0);
    }
}

static bool has_min_share(const FunctionParts *parts, SymbolId id)
{
    return parts->of_symbol[id].share >= MIN_CATEGORY_SHARE;
}

/* For each node, the nearest caller that is a function with a name, or ROOT. */
static NodeId *find_named_callers(const Profile *profile)
{
    NodeId *callers = g_new0(NodeId, profile->tree->count);
    for (NodeId id = 1; id < profile->tree->count; id++) {
        const NodeId parent = profile_node(profile, id)->parent;
        const bool is_named =
            parent != ROOT && kind_is_function(profile_frame(profile, parent)->kind);
        callers[id] = is_named ? parent : callers[parent];
    }
    return callers;
}

/* Callers. */

static void weigh_calls(const FunctionParts *parts, const WeighedInput *input, PairIndex *calls,
                        GArray *shares)
{
    const Node *nodes = input->profile->tree->nodes;
    g_autofree NodeId *callers = find_named_callers(input->profile);
    for (NodeId id = 1; id < input->profile->tree->count; id++) {
        if (!input->is_counted[id] || callers[id] == ROOT ||
            !has_min_share(parts, nodes[id].symbol))
            continue;
        const uint32_t call =
            pair_index_add(calls, nodes[callers[id]].symbol, nodes[id].symbol, shares);
        g_array_index(shares, double, call) += nodes[id].total * input->scale;
    }
}

/* The shares that a function has from its callers. */
typedef struct {
    double largest;
    double second;
    double all;
} Callers;

static Callers *weigh_callers(const FunctionParts *parts)
{
    g_autoptr(PairIndex) calls = pair_index_new();
    g_autoptr(GArray) shares = g_array_new(false, true, sizeof(double));
    for (size_t i = 0; i < parts->count; i++)
        weigh_calls(parts, &parts->inputs[i], calls, shares);
    Callers *of_symbol = g_new0(Callers, parts->symbols->count + 1);
    for (uint32_t call = 0; call < calls->count; call++) {
        const double share = g_array_index(shares, double, call);
        Callers *callers = &of_symbol[calls->pairs[call].second];
        *callers =
            (Callers){fmax(callers->largest, share),
                      fmax(callers->second, fmin(callers->largest, share)), callers->all + share};
    }
    return of_symbol;
}

static double fitness_of_callers(Callers callers)
{
    if (callers.largest + callers.second < MOST_CALLS * callers.all)
        return FIT_OF_HELPER;
    return callers.largest < MOST_CALLS * callers.all ? FIT_WITH_TWO_CALLERS : 1;
}

/* Sets each fitness from the number of callers alone. `_int_malloc` has just one, but says no more
 * than the `malloc` above it, so a node's fitness is at most its caller's. */
static void set_fitness_by_callers(FunctionParts *parts)
{
    g_autofree Callers *callers = weigh_callers(parts);
    for (const WeighedInput *input = parts->inputs; input < parts->inputs + parts->count; input++) {
        const CallTree *tree = input->profile->tree;
        g_autofree double *of_node = g_new(double, tree->count);
        of_node[ROOT] = 1;
        for (NodeId id = 1; id < tree->count; id++) {
            const Node *node = &tree->nodes[id];
            FunctionPart *part = &parts->of_symbol[node->symbol];
            of_node[id] = MIN(of_node[node->parent], fitness_of_callers(callers[node->symbol]));
            if (input->is_counted[id] && has_min_share(parts, node->symbol))
                part->fitness += of_node[id] * node->total * input->scale / part->share;
        }
    }
}

/* Names. */

static bool *match_names(const FunctionParts *parts, const char *pattern)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    bool *matches = g_new0(bool, parts->symbols->count + 1);
    for (SymbolId id = 0; id < parts->symbols->count; id++) {
        const Span name = name_without_build_suffix(symbol_name(&parts->symbols->items[id]));
        matches[id] = has_min_share(parts, id) &&
                      g_regex_match_full(regex, name.data, (gssize)name.length, 0, 0, NULL, NULL);
    }
    return matches;
}

/* For each symbol, the share that it passes on to a `main`: a server's `start_child` does no work,
 * but forks processes that do. */
static double *weigh_launches(const FunctionParts *parts)
{
    g_autofree bool *is_main = match_names(parts, MAIN_NAMES);
    double *launched = g_new0(double, parts->symbols->count + 1);
    for (const WeighedInput *input = parts->inputs; input < parts->inputs + parts->count; input++) {
        const Profile *profile = input->profile;
        g_autofree double *below = g_new0(double, profile->tree->count);
        for (NodeId id = profile->tree->count - 1; id > ROOT && !profile->is_reversed; id--) {
            const Node *node = profile_node(profile, id);
            launched[node->symbol] += input->is_counted[id] ? below[id] * input->scale : 0;
            const bool starts =
                is_main[node->symbol] && symbol_is_own_code(profile_frame(profile, id));
            below[node->parent] += starts ? node->total : below[id];
        }
    }
    return launched;
}

/* For each symbol, whether it is the command of a whole program, as `cc1` and `ld` are in a build:
 * its module has its name, and runs under no other command. */
static bool *find_programs(const FunctionParts *parts)
{
    const Symbols *symbols = parts->symbols;
    g_autofree SymbolId *command_of = g_new(SymbolId, symbols->count + 1);
    g_autofree bool *has_other_threads = g_new0(bool, symbols->count + 1);
    bool *is_program = g_new0(bool, symbols->count + 1);
    for (SymbolId id = 0; id < symbols->count; id++) {
        const char *module = symbols->items[id].module;
        command_of[id] =
            module ? symbols_find(symbols, path_tail(span_of(module), 1), true) : NO_SYMBOL;
    }
    for (const WeighedInput *input = parts->inputs; input < parts->inputs + parts->count; input++) {
        g_autofree SymbolId *root_of = g_new0(SymbolId, input->profile->tree->count);
        for (NodeId id = 1; id < input->profile->tree->count; id++) {
            const Node *node = profile_node(input->profile, id);
            const SymbolId command = command_of[node->symbol];
            root_of[id] = node->parent == ROOT ? node->symbol : root_of[node->parent];
            if (command == NO_SYMBOL)
                continue;
            has_other_threads[command] |=
                root_of[id] != command && node->total * input->scale >= MIN_CATEGORY_SHARE;
            is_program[command] = !has_other_threads[command];
        }
    }
    return is_program;
}

/* As `compactor` or `run_compactor` is, in the thread "compactor". */
static bool is_named_for_thread(const Symbols *symbols, const char *name)
{
    const char *rest = g_str_has_prefix(name, "run_") ? name + strlen("run_") : name;
    return symbols_find(symbols, span_of(rest), true) != NO_SYMBOL;
}

static double fitness_of_kind(const Symbol *symbol)
{
    if (!kind_is_function(symbol->kind))
        return kind_is_wait(symbol->kind) ? FIT_WAIT : 0;
    if (symbol_is_own_code(symbol))
        return 1;
    return symbol->kind == KIND_KERNEL ? FIT_KERNEL : FIT_LIBRARY;
}

static void set_fitness_by_name(FunctionParts *parts)
{
    g_autofree bool *has_entry_name = match_names(parts, ENTRY_NAMES);
    g_autofree bool *is_special_main = match_names(parts, SPECIAL_MAIN_NAMES);
    g_autofree double *launched = weigh_launches(parts);
    g_autofree bool *is_program = find_programs(parts);
    for (SymbolId id = 0; id < parts->symbols->count; id++) {
        const Symbol *symbol = &parts->symbols->items[id];
        FunctionPart *part = &parts->of_symbol[id];
        if (!has_min_share(parts, id))
            continue;
        part->is_helper = part->fitness < (FIT_OF_HELPER + FIT_WITH_TWO_CALLERS) / 2;
        /* Whatever its name, a function that works itself is named for its work. */
        const bool only_leads = part->self < part->share / 2;
        const bool is_plumbing = plumbing_of(symbol, NULL) != PLUMBING_NONE;
        const bool is_entry =
            has_entry_name[id] || is_named_for_thread(parts->symbols, symbol->name);
        if (symbol->kind == KIND_COMMAND)
            part->fitness = is_program[id] ? 1 : FIT_THREAD;
        else if (only_leads && (is_plumbing || launched[id] > part->share / 2))
            part->fitness = 0;
        else if (is_plumbing || (only_leads && is_entry))
            part->fitness =
                (is_special_main[id] ? FIT_SPECIAL_MAIN : FIT_ENTRY) * fitness_of_kind(symbol);
        else
            part->fitness *= fitness_of_kind(symbol);
    }
}

static void find_repeats(FunctionParts *parts)
{
    g_autofree double *repeated = g_new0(double, parts->symbols->count + 1);
    for (const WeighedInput *input = parts->inputs; input < parts->inputs + parts->count; input++) {
        const Node *nodes = input->profile->tree->nodes;
        g_autofree NodeId *callers = find_named_callers(input->profile);
        for (NodeId id = 1; id < input->profile->tree->count; id++) {
            if (!input->is_counted[id] || callers[id] == ROOT)
                continue;
            const FunctionPart *own = &parts->of_symbol[nodes[id].symbol];
            const FunctionPart *caller = &parts->of_symbol[nodes[callers[id]].symbol];
            if (caller->fitness >= SAME_WEIGHT * own->fitness &&
                own->share >= SAME_WEIGHT * caller->share)
                repeated[nodes[id].symbol] += nodes[id].total * input->scale;
        }
    }
    for (SymbolId id = 0; id < parts->symbols->count; id++)
        parts->of_symbol[id].repeats_caller =
            repeated[id] >= SAME_WEIGHT * parts->of_symbol[id].share;
}

static WeighedInput weighed_input(const Profile *profile, size_t count)
{
    const double total = tree_total(profile->tree);
    const WeighedInput input = {profile,
                                tree_find_outermost(profile->tree, profile->symbols->count),
                                total > 0 ? 1 / total / (double)count : 0};
    for (NodeId id = 1; id < profile->tree->count && profile->is_reversed; id++)
        input.is_counted[id] = profile_node(profile, id)->parent == ROOT;
    return input;
}

FunctionParts *function_parts_new(const Profile *const *profiles, size_t count)
{
    const Symbols *symbols = profiles[0]->symbols;
    FunctionParts *parts = g_new(FunctionParts, 1);
    *parts = (FunctionParts){g_new(WeighedInput, count), count, symbols,
                             g_new0(FunctionPart, symbols->count + 1)};
    for (size_t i = 0; i < count; i++) {
        parts->inputs[i] = weighed_input(profiles[i], count);
        weigh_functions(parts, &parts->inputs[i]);
    }
    set_fitness_by_callers(parts);
    set_fitness_by_name(parts);
    find_repeats(parts);
    return parts;
}

void function_parts_free(FunctionParts *parts)
{
    for (size_t i = 0; i < parts->count; i++)
        g_free(parts->inputs[i].is_counted);
    g_free(parts->inputs);
    g_free(parts->of_symbol);
    g_free(parts);
}
