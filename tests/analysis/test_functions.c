/* Names, the call tree, and the weight of each function. */
#include "model/text.h"
#include "tests/support.h"

static void assert_weighs(const Profile *profile, const char *name, double self, double total)
{
    assert_near(weight_of(profile, name).self, self, 0);
    assert_near(weight_of(profile, name).total, total, 0);
}

static void assert_ranked(const Profile *profile, RankBy by, const char *expected)
{
    g_autoptr(Ranking) ranked = ranking_new(&profile, 1, NULL, (RankOptions){.by = by});
    g_autoptr(GString) names = g_string_new(NULL);
    for (size_t i = 0; i < ranked->count; i++)
        g_string_append(names, ranked->rows[i].name);
    assert_string_equal(names->str, expected);
}

static void a_total_counts_each_stack_once(void **state)
{
    g_autoptr(Profile) profile = read_text("main;f;g;f;g;leaf 50\nmain;f 30\nmain;g 20\n");
    assert_weighs(profile, "main", 0, 100);
    assert_weighs(profile, "f", 30, 80);
    assert_weighs(profile, "g", 20, 70);
    g_autoptr(Profile) direct = read_text("f 1\nf;f 2\nf;f;f 4\nf;g;f 8\n");
    assert_weighs(direct, "f", 15, 15);
    assert_weighs(direct, "g", 0, 8);
}

static void ties_are_settled_by_the_other_figure_and_then_the_name(void **state)
{
    g_autoptr(Profile) profile = read_text("m;b 2\nm;a 2\nm;c 2\nm;c;d 5\n");
    assert_ranked(profile, RANK_BY_SELF, "dcabm");
    assert_ranked(profile, RANK_BY_TOTAL, "mcdab");
}

static void placeholders_never_rank(void **state)
{
    g_autoptr(Profile) profile = read_text("[truncated];a;[unknown] 9\na;[not listed] 5\n");
    assert_ranked(profile, RANK_BY_SELF, "a");
}

static void stated_figures_come_before_sums(void **state)
{
    g_autoptr(Profile) profile = read_text("m;a 10\nm;b 20\n");
    const SymbolId a = weight_of(profile, "a").symbol;
    const FunctionWeight rows[] = {
        {a, 11, 14, 0}, {a, 1, 1, 0}, {weight_of(profile, "m").symbol, 2, NAN, 0}};
    g_array_append_vals(profile->stated, rows, G_N_ELEMENTS(rows));
    assert_weighs(profile, "a", 12, 15);
    assert_weighs(profile, "m", 2, 30);
    assert_weighs(profile, "b", 20, 20);
}

static void a_command_is_not_the_function_of_its_name(void **state)
{
    g_autoptr(Symbols) symbols = symbols_new();
    const SymbolId command = symbols_intern(symbols, SPAN("sort"), KIND_COMMAND);
    const SymbolId function = symbols_intern(symbols, SPAN("sort"), KIND_UNSTATED);
    assert_int_not_equal(command, function);
    assert_int_equal(symbols_intern(symbols, SPAN("sort"), KIND_LIBRARY), function);
    assert_int_equal(symbols_find(symbols, SPAN("sort"), true), command);
    assert_int_equal(symbols_find(symbols, SPAN("sor"), false), NO_SYMBOL);
}

static void names_and_calls_are_found_again_after_growth(void **state)
{
    enum { COUNT = 5000 };
    g_autoptr(Symbols) symbols = symbols_new();
    g_autoptr(CallTree) tree = tree_new();
    for (int round = 0; round < 2; round++) {
        for (uint32_t i = 0; i < COUNT; i++) {
            g_autofree char *name = g_strdup_printf("%*u", (int)(i % 23), i);
            assert_int_equal(symbols_intern(symbols, span_of(name), KIND_UNSTATED), i);
            assert_int_equal(tree_child(tree, i / 40, i), i + 1);
        }
    }
    assert_int_equal(tree_find_child(tree, ROOT, 40), NO_NODE);
    assert_int_equal(tree_depth(tree), 3);
}

static void other_bytes_become_one_harmless_line(void **state)
{
    static const char *const cases[][2] = {
        {"größe<T>", "größe<T>"}, {"a\tb\r\nc", "a b  c"},  {"a\033b\177", "a\uFFFDb\uFFFD"},
        {"a\377b", "a\uFFFDb"},   {"a\302\233", "a\uFFFD"}, {"\357\277\277", "\uFFFD"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *clean = text_clean(span_of(cases[i][0]));
        assert_string_equal(clean, cases[i][1]);
    }
    g_autofree char *with_nul = text_clean(SPAN("a\0b"));
    assert_string_equal(with_nul, "a\uFFFDb");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_total_counts_each_stack_once),
        cmocka_unit_test(ties_are_settled_by_the_other_figure_and_then_the_name),
        cmocka_unit_test(placeholders_never_rank),
        cmocka_unit_test(stated_figures_come_before_sums),
        cmocka_unit_test(a_command_is_not_the_function_of_its_name),
        cmocka_unit_test(names_and_calls_are_found_again_after_growth),
        cmocka_unit_test(other_bytes_become_one_harmless_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
