#include "tests/checks.h"

#define FRAME "              "
#define VALUE "                "

static void kernel_and_user_stacks_join(void **state)
{
    const char *text =
        "CPU     ID                    FUNCTION:NAME\n"
        "  0  64091                        :tick-60s\n\n" FRAME "zfs`zfs_read+0x1c\n" FRAME
        "unix`sys_syscall+0x10\n\n" FRAME "libc.so.1`read+0x4\n" FRAME "<< adaptor >>\n" FRAME
        "app`_ZN3app3runEv+0x9\n" FRAME "app`0x2\n" VALUE "3\n\n" VALUE "2\n";
    assert_survives_pasting(text, "dtrace",
                            "[unknown] 2\napp`0x2;app`app::run();<< adaptor >>;libc.so.1`read;"
                            "unix`sys_syscall;zfs`zfs_read 3\n");
    g_autoptr(Profile) profile = read_text(text);
    assert_kind(profile, "zfs`zfs_read", KIND_KERNEL);
    assert_kind(profile, "libc.so.1`read", KIND_LIBRARY);
    assert_kind(profile, "app`app::run()", KIND_PROGRAM);
    assert_kind(profile, "app`0x2", KIND_NO_SYMBOL);
}

static void other_keys_are_roots(void **state)
{
    assert_reads_as("  sh          12\n" FRAME "sh`main+0x1\n" VALUE "3\n" FRAME
                    "dd`main+0x1\n  dd                       4\n",
                    "dtrace", "dd;dd`main 4\nsh 12;sh`main 3\n");
}

static void indentation_may_be_lost(void **state)
{
    assert_reads_as("My stacks\n\napp`f+0x1\napp`main+0x2\n3\n\napp`main\n1\n", "dtrace",
                    "app`main 1\napp`main;app`f 3\n");
}

static void damage_is_reported(void **state)
{
    assert_damaged(FRAME "a`f\n" VALUE "3\n\n" FRAME "a`g\n", "a`f 3\n", "no value", 4);
    assert_refused(FRAME
                   "a`f\n\n           value  ------------- Distribution ------------- count\n",
                   (ReadOptions){0}, "count() or sum()");
    assert_refused("Call `run` this often:\n\n12\n", (ReadOptions){0}, "no format");
}

static void wrapped_frames_warn(void **state)
{
    g_autoptr(Profile) long_value = read_text(FRAME "a`f\n          1234567\n");
    assert_int_equal(long_value->input->notes->len, 0);
    assert_damaged(FRAME "a`f\n" VALUE "3\n\n" FRAME "\na`long_na\nme+0x1\n" VALUE "2\n",
                   "a`f 3\nme;a`long_na 2\n", "wrapped", 5);
}

static void an_aggregation_that_is_not_cleared_counts_once(void **state)
{
#define PRINT(f, g) FRAME "a`f\n" VALUE #f "\n\n" FRAME "a`g\n" VALUE #g "\n\n"
    assert_survives_pasting(PRINT(1, 5) PRINT(2, 9) PRINT(4, 12) PRINT(5, 20), "dtrace",
                            "a`f 5\na`g 20\n");
    assert_survives_pasting(PRINT(2, 5) PRINT(1, 6), "dtrace", "a`f 3\na`g 11\n");
}

static void quantize_gives_distributions(void **state)
{
    g_autoptr(Profile) profile =
        read_source_file("tests/fixtures/dtrace/quantize.txt", (ReadOptions){0});
    assert_null(find_note(profile, NOTE_DAMAGE, ""));
    const Series *series = (const Series *)profile->distributions->series->data;
    assert_int_equal(profile->distributions->series->len, 2);
    assert_string_equal(profile_symbol(profile, series[1].name)->name, "oven write");
    assert_near(distribution_percentile(series[0].values, 50), 1024, 0);
    assert_survives_pasting("  value  --- Distribution --- count\n    < 0 |@   1\n      0 |@@  2\n"
                            "  >= 10 |@@@ 3\n",
                            "dtrace", "(..., 0) 1\n[0, 10) 2\n[10, ...) 3\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(kernel_and_user_stacks_join),
        cmocka_unit_test(other_keys_are_roots),
        cmocka_unit_test(indentation_may_be_lost),
        cmocka_unit_test(damage_is_reported),
        cmocka_unit_test(wrapped_frames_warn),
        cmocka_unit_test(an_aggregation_that_is_not_cleared_counts_once),
        cmocka_unit_test(quantize_gives_distributions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
