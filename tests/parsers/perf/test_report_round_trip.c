/* Prints seeded random stacks as `perf report -g graph,0` does, and reads them back. */
#include "tests/parsers/perf/stages.h"

/* With this many samples, two decimals lose nothing. */
enum { SAMPLES = 10000, STACKS = 60, FUNCTIONS = 12, ROOTS = 2, DEEPEST = 14, SEEDS = 40 };

static const char *const NAMES[FUNCTIONS] = {
    "_start",       "clone3", "main", "a", "b", "c", "d", "e", "f", "v<int, long>::at(int) const",
    "operator new", "0x4a10",
};

typedef struct {
    SymbolId frames[DEEPEST]; /* outermost first */
    int depth;
    int weight;
} Stack;

typedef struct {
    bool has_children;
    bool is_callee_first;
} Options;

static void make_stacks(uint32_t seed, Stack *stacks)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    int left = SAMPLES;
    for (int i = 0; i < STACKS; i++) {
        Stack *stack = &stacks[i];
        *stack = i > 0 ? stacks[g_rand_int_range(random, 0, i)] : (Stack){0};
        int kept = g_rand_int_range(random, 0, stack->depth + 1);
        stack->depth = g_rand_int_range(random, MAX(kept, 2), DEEPEST + 1);
        for (; kept < stack->depth; kept++)
            stack->frames[kept] =
                (SymbolId)(kept == 0 ? g_rand_int_range(random, 0, ROOTS)
                                     : g_rand_int_range(random, ROOTS, FUNCTIONS));
        stack->weight = i + 1 == STACKS ? left : g_rand_int_range(random, 1, i % 2 ? 3 : 300);
        left -= stack->weight;
    }
}

static char *fold_stacks(const Stack *stacks)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (const Stack *stack = stacks; stack < stacks + STACKS; stack++) {
        g_string_append(text, "app");
        for (int i = 0; i < stack->depth; i++)
            g_string_append_printf(text, ";%s", NAMES[stack->frames[i]]);
        g_string_append_printf(text, " %d\n", stack->weight);
    }
    g_autoptr(Profile) profile = read_text(text->str);
    return folded_text(profile);
}

/* A function's own samples have their whole stack. In the rows of its callers a stack starts at the
 * first call that is met. Returns the weight of the former. */
static int collect_chains(const Stack *stacks, SymbolId function, Options options, CallTree *chains)
{
    int self = 0;
    for (const Stack *stack = stacks; stack < stacks + STACKS; stack++) {
        const bool is_own = stack->frames[stack->depth - 1] == function;
        NodeId node = ROOT;
        for (int i = 0; i < stack->depth && (is_own || options.has_children); i++) {
            const SymbolId frame =
                stack->frames[options.is_callee_first ? stack->depth - 1 - i : i];
            if (is_own || node != ROOT || frame == function)
                node = tree_child(chains, node, frame);
        }
        if (node != ROOT)
            tree_add(chains, node, stack->weight);
        self += is_own ? stack->weight : 0;
    }
    tree_sum(chains);
    return self;
}

typedef struct {
    int level;     /* how many branches stand above and here */
    uint32_t bars; /* a bit for each of those that has a later sibling */
} Indent;

static void print_margin(GString *text, int levels, uint32_t bars)
{
    g_string_append(text, "               ");
    for (int level = 0; level < levels; level++)
        g_string_append(text, bars >> level & 1 ? "|          " : "           ");
}

static Indent print_frame(GString *text, const Node *nodes, const Node *node, Indent indent)
{
    if (node->total < nodes[node->parent].total) {
        const bool has_sibling = node->next_sibling != NO_NODE;
        print_margin(text, indent.level + 1, indent.bars | 1U << indent.level);
        g_string_append_c(text, '\n');
        print_margin(text, indent.level, indent.bars);
        g_string_append_printf(text, "%c--%.2f%%--", has_sibling ? '|' : ' ', node->total / 100);
        indent.bars |= (uint32_t)has_sibling << indent.level++;
    } else if (node->parent == ROOT) {
        g_string_append(text, "            |\n            ---");
    } else {
        print_margin(text, indent.level, indent.bars);
    }
    g_string_append_printf(text, "%s\n", NAMES[node->symbol]);
    return indent;
}

/* NULL if the function has no row. */
static char *print_row(const Stack *stacks, SymbolId function, Options options)
{
    g_autoptr(CallTree) chains = tree_new();
    const int self = collect_chains(stacks, function, options, chains);
    if (chains->count == 1)
        return NULL;
    GString *text = g_string_new(NULL);
    if (options.has_children)
        g_string_append_printf(text, "%9.2f%%", tree_total(chains) / 100);
    g_string_append_printf(text, "%9.2f%%  app  [.] %s\n", self / 100.0, NAMES[function]);
    g_autofree Indent *indents = g_new0(Indent, chains->count);
    for (TreeWalk walk = tree_walk(chains); tree_walk_next(&walk);) {
        const Node *node = &walk.nodes[walk.node];
        if (!walk.leaving)
            indents[walk.node] = print_frame(text, walk.nodes, node, indents[node->parent]);
    }
    return g_string_free(text, false);
}

/* Shares are aligned to the right, so they sort as text. */
static int largest_first(gconstpointer left, gconstpointer right)
{
    return strcmp(*(const char *const *)right, *(const char *const *)left);
}

static char *print_report(const Stack *stacks, Options options)
{
    g_autoptr(GPtrArray) rows = g_ptr_array_new_with_free_func(g_free);
    for (SymbolId function = 0; function < FUNCTIONS; function++) {
        char *row = print_row(stacks, function, options);
        if (row)
            g_ptr_array_add(rows, row);
    }
    g_ptr_array_sort(rows, largest_first);
    g_ptr_array_add(rows, NULL);
    g_autofree char *body = g_strjoinv("\n", (char **)rows->pdata);
    return g_strdup_printf("# Event count (approx.): %d\n# %s  Command  Symbol\n# ........\n#\n%s",
                           SAMPLES, options.has_children ? "Children  Self" : "Overhead", body);
}

static void check_seeds(Options options)
{
    for (uint32_t seed = 1; seed <= SEEDS; seed++) {
        Stack stacks[STACKS];
        make_stacks(seed, stacks);
        g_autofree char *folded = fold_stacks(stacks);
        g_autofree char *report = print_report(stacks, options);
        assert_rebuilds(report, folded);
    }
}

static void children_in_caller_order(void **state)
{
    check_seeds((Options){.has_children = true});
}

static void children_in_callee_order(void **state)
{
    check_seeds((Options){.has_children = true, .is_callee_first = true});
}

static void self_in_caller_order(void **state)
{
    check_seeds((Options){0});
}

static void self_in_callee_order(void **state)
{
    check_seeds((Options){.is_callee_first = true});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(children_in_caller_order),
        cmocka_unit_test(children_in_callee_order),
        cmocka_unit_test(self_in_caller_order),
        cmocka_unit_test(self_in_callee_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
