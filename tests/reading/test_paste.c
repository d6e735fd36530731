#include "tests/checks.h"

#define STACKS "main;load 3\nmain;send 2\n"

static void what_surrounds_the_data_changes_nothing(void **state)
{
    static const char *const texts[] = {
        "$ tool --depth 5\n" STACKS "$ \n",
        "root@box:~# tool 5\n" STACKS,
        "PS C:\\work> tool 5\n" STACKS,
        "C:\\work>tool 5\n" STACKS,
        "See run 4\n```text\n" STACKS "```\nand run 5\n",
        "See run 4\n<pre>\n" STACKS "</pre>\n",
        "On day 3\n> > main;load 3\n> > main;send 2\nand day 4\n",
        "\033[32mmain\033[0m;load 3\r\nmain;send\u00A02\r",
        "\uFEFFmain;load 3\rmain;send 2",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_autoptr(Profile) profile = read_text(texts[i]);
        assert_folded(profile, STACKS);
        assert_int_equal(profile->notes->len, 0);
    }
}

static void a_windows_path_is_no_prompt(void **state)
{
    assert_reads_as("C:\\app.py;<module> 3\nC:\\app.py;a->b 2\n", "folded",
                    "C:\\app.py;<module> 3\nC:\\app.py;a->b 2\n");
}

static void line_numbers_stay_true(void **state)
{
    assert_damaged("Hello\r\n```\r\n" STACKS "main;x -1\n```\n", STACKS, "1 line", 5);
}

static void data_outside_the_fence_warns(void **state)
{
    assert_damaged("```\n" STACKS "```\nmain;other 9\nmain;more 4\n", STACKS, "Only the fenced", 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_surrounds_the_data_changes_nothing),
        cmocka_unit_test(a_windows_path_is_no_prompt),
        cmocka_unit_test(line_numbers_stay_true),
        cmocka_unit_test(data_outside_the_fence_warns),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
