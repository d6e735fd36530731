#include "tests/support.h"

enum { DEEPEST = 12 };

static void stacks_added_together_give_the_same_tree(void **state)
{
    g_autoptr(GRand) dice = g_rand_new_with_seed(1);
    g_autoptr(CallTree) together = tree_new();
    g_autoptr(CallTree) singly = tree_new();
    for (int round = 0; round < 200; round++) {
        SymbolId frames[STACKS_AT_ONCE][DEEPEST];
        WholeStack stacks[STACKS_AT_ONCE];
        NodeId expected[STACKS_AT_ONCE];
        NodeId leaves[STACKS_AT_ONCE];
        const size_t count = (size_t)g_rand_int_range(dice, 0, STACKS_AT_ONCE + 1);
        for (size_t i = 0; i < count; i++) {
            stacks[i] = (WholeStack){frames[i], g_rand_int(dice) % DEEPEST, ROOT};
            NodeId node = ROOT;
            for (uint32_t depth = 0; depth < stacks[i].count; depth++) {
                frames[i][depth] = g_rand_int(dice) % 3;
                node = tree_child(singly, node, frames[i][depth]);
            }
            expected[i] = node;
        }
        tree_enter_stacks(together, stacks, count, leaves);
        assert_memory_equal(leaves, expected, count * sizeof *leaves);
    }
    assert_true(singly->count > 1000);
    assert_int_equal(together->count, singly->count);
    assert_memory_equal(together->nodes, singly->nodes, singly->count * sizeof(Node));
}

static void a_quick_lookup_finds_only_functions(void **state)
{
    g_autoptr(Symbols) symbols = symbols_new();
    symbols_intern(symbols, SPAN("worker"), KIND_COMMAND);
    const SymbolId parse = symbols_intern(symbols, SPAN("parse"), KIND_PROGRAM);
    const Span names[] = {SPAN("worker"), SPAN("parse"), SPAN("parser")};
    SymbolId ids[G_N_ELEMENTS(names)];
    symbols_find_quickly(symbols, names, G_N_ELEMENTS(names), ids);
    assert_memory_equal(ids, ((SymbolId[]){NO_SYMBOL, parse, NO_SYMBOL}), sizeof ids);
}

static void a_block_with_no_names_is_refused(void **state)
{
    assert_refused("# a comment\n", (ReadOptions){.format = "folded"}, "nothing to draw");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stacks_added_together_give_the_same_tree),
        cmocka_unit_test(a_quick_lookup_finds_only_functions),
        cmocka_unit_test(a_block_with_no_names_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
