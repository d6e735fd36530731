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

static CallTree *random_tree(GRand *dice, uint32_t count, gint32 symbol_count)
{
    CallTree *tree = tree_new();
    while (tree->count < count) {
        const NodeId parent = (NodeId)g_rand_int_range(dice, 0, (gint32)tree->count);
        tree_add(tree, tree_child(tree, parent, (SymbolId)g_rand_int_range(dice, 0, symbol_count)),
                 1);
    }
    return tree;
}

static void assert_finds_every_call(const CallTree *tree)
{
    for (NodeId id = 1; id < tree->count; id++)
        assert_int_equal(tree_find_child(tree, tree->nodes[id].parent, tree->nodes[id].symbol), id);
}

static void a_copy_grows_apart_from_its_tree(void **state)
{
    g_autoptr(GRand) dice = g_rand_new_with_seed(2);
    g_autoptr(CallTree) tree = random_tree(dice, 3000, 6);
    g_autoptr(CallTree) copy = tree_copy(tree);
    assert_memory_equal(copy->nodes, tree->nodes, tree->count * sizeof(Node));
    for (NodeId id = ROOT; id < tree->count; id++) {
        assert_int_equal(tree_child(copy, id, 6), tree->count + id);
        assert_int_equal(tree_find_child(tree, id, 6), NO_NODE);
    }
    assert_finds_every_call(tree);
    assert_finds_every_call(copy);
}

static void paths_added_together_are_merged_and_left_out_as_named(void **state)
{
    const SymbolId renamed[] = {1, 1, NO_SYMBOL, 0, 7, 3};
    g_autoptr(GRand) dice = g_rand_new_with_seed(3);
    g_autoptr(CallTree) source = random_tree(dice, 3000, G_N_ELEMENTS(renamed));
    g_autoptr(CallTree) together = random_tree(dice, 500, 4);
    g_autoptr(CallTree) singly = tree_copy(together);
    g_autofree NodeId *copies = g_new(NodeId, source->count);
    copies[ROOT] = 1;
    tree_add_paths(together, source, ROOT, source->count, renamed, copies);
    for (NodeId id = 1; id < source->count; id++) {
        const NodeId caller = copies[source->nodes[id].parent];
        const SymbolId symbol = renamed[source->nodes[id].symbol];
        assert_int_equal(copies[id],
                         symbol == NO_SYMBOL ? caller : tree_child(singly, caller, symbol));
    }
    assert_int_equal(together->count, singly->count);
    assert_memory_equal(together->nodes, singly->nodes, singly->count * sizeof(Node));
}

static void a_rename_in_place_keeps_ids_and_refuses_to_merge(void **state)
{
    g_autoptr(GRand) dice = g_rand_new_with_seed(4);
    g_autoptr(CallTree) before = random_tree(dice, 3000, 4);
    g_autoptr(CallTree) tree = tree_copy(before);
    assert_false(tree_rename(tree, (SymbolId[]){3, 0, 1, 0}));
    assert_false(tree_rename(tree, (SymbolId[]){0, 1, NO_SYMBOL, 3}));
    assert_memory_equal(tree->nodes, before->nodes, before->count * sizeof(Node));

    const SymbolId renamed[] = {9, 0, 1, 2, NO_SYMBOL, 9}; /* The tree lacks the last two. */
    assert_true(tree_rename(tree, renamed));
    for (NodeId id = 1; id < before->count; id++)
        before->nodes[id].symbol = renamed[before->nodes[id].symbol];
    assert_memory_equal(tree->nodes, before->nodes, before->count * sizeof(Node));
    assert_finds_every_call(tree);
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
        cmocka_unit_test(a_copy_grows_apart_from_its_tree),
        cmocka_unit_test(paths_added_together_are_merged_and_left_out_as_named),
        cmocka_unit_test(a_rename_in_place_keeps_ids_and_refuses_to_merge),
        cmocka_unit_test(a_quick_lookup_finds_only_functions),
        cmocka_unit_test(a_block_with_no_names_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
