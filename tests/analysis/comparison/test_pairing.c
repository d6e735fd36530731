#include "analysis/comparison/comparison.h"
#include "tests/support.h"

/* The weight that the baseline has on the path to `leaf`. */
static double weight_before(const char *old_text, const char *new_text)
{
    g_autoptr(Profile) before = read_text(old_text);
    g_autoptr(Profile) after = read_text(new_text);
    g_autoptr(Comparison) comparison = compare_profiles(before, after, false);
    NodeId node = 1;
    while (!g_str_equal(profile_frame(after, node)->name, "leaf"))
        node++;
    return comparison_total_before(comparison, node);
}

static void addresses_pair_by_their_place_in_a_page(void **state)
{
    assert_near(weight_before("a;0x7f10a123;leaf 3\na;0x7f10a456;leaf 5\n",
                              "a;0x7f99b456;leaf 1\na;0x7f99b123;other 1\n"),
                5, 0);
}

static void the_only_frames_with_no_symbol_pair(void **state)
{
    assert_near(weight_before("a;0x7f10a123;leaf 3\na;b 1\n", "a;[libc.so.6];leaf 1\n"), 3, 0);
}

static void nothing_is_paired_by_guessing(void **state)
{
    assert_near(weight_before("a;[libz.so.1];leaf 3\n", "a;[libzstd.so.1];leaf 1\n"), 0, 0);
    assert_near(weight_before("a;0x1123;leaf 3\na;0x2123;leaf 5\n", "a;0x9123;leaf 1\n"), 0, 0);
    assert_near(weight_before("a;named;leaf 3\n", "a;0x9123;leaf 1\n"), 0, 0);
    assert_near(weight_before("a;0x1123;leaf 3\n", "a;0x9123;leaf 1\na;0x1123;other 1\n"), 0, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(addresses_pair_by_their_place_in_a_page),
        cmocka_unit_test(the_only_frames_with_no_symbol_pair),
        cmocka_unit_test(nothing_is_paired_by_guessing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
