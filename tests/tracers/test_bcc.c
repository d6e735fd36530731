#include "tests/checks.h"

static void commands_are_roots(void **state)
{
    const char *text =
        "    schedule\n    --\n    b'wait'\n    -                Web Content (12)\n        7\n\n"
        "    [Missed User Stack]\n    -                b'dd' (9)\n        2\n";
    assert_survives_pasting("    read\n    -                dd (9)\n        2\n", "bcc",
                            "dd;read 2\n");
    assert_survives_pasting(text, "bcc", "Web Content;wait;schedule 7\ndd;[Missed User Stack] 2\n");
    g_autoptr(Profile) profile = read_text(text);
    assert_kind(profile, "schedule", KIND_KERNEL);
    assert_kind(profile, "wait", KIND_UNSTATED);
    assert_kind(profile, "[Missed User Stack]", KIND_NO_SYMBOL);
    assert_false(profile->unit_is_stated);
}

static void old_offcputime_has_bare_commands(void **state)
{
    g_autoptr(Profile) profile =
        read_text("Tracing off-CPU time (us) of all threads by kernel stack for 5 secs.\n"
                  "    schedule\n    sshd\n        12\n\nWARNING: 3 stack traces lost.\n");
    assert_folded(profile, "sshd;schedule 12\n");
    assert_string_equal(profile->unit, UNIT_MICROSECONDS);
    assert_kind(profile, "sshd", KIND_COMMAND);
    assert_kind(profile, "schedule", KIND_KERNEL);
    assert_non_null(find_note(profile, NOTE_LIMIT, "3 of the stacks"));
}

static void addresses_and_numbers_are_no_part_of_a_name(void **state)
{
    assert_reads_as(
        "  ffffffff813bd8c1 submit_bio+0x1\n  #1  0x00007f0a read+0x12 (libc.so.6+0x8a)\n"
        "    tar [15]\n    4\n",
        "bcc", "tar;read;submit_bio 4\n");
}

static void a_waker_stands_on_its_target(void **state)
{
    assert_reads_as("    waker:           swapper/0 0\n    irq\n    wake\n    --               --\n"
                    "    schedule\n    read\n    target:          cat 12\n        30\n",
                    "bcc", "cat;read;schedule;wake;irq;swapper/0 30\n");
}

static void damage_is_reported(void **state)
{
    assert_damaged("    a\n    -   dd (1)\n        2\n\n    b\n", "dd;a 2\n", "no value", 5);
    assert_refused("Tracing off-CPU time (us) by stack\n    a\n        2\n"
                   "Sampling at 49 Hertz of PID 1\n    a\n        2\n",
                   (ReadOptions){0}, "cannot be added");
}

static void a_first_line_may_lose_its_indentation(void **state)
{
    assert_reads_as("vfs_read\n  main\n    cat [1]\n    2\n", "bcc", "cat;main;vfs_read 2\n");
    assert_reads_as("Results\n  main\n    cat [1]\n    2\n", "bcc", "cat;main 2\n");
}

static void an_outline_is_no_stack(void **state)
{
    assert_refused("Shopping\n  apples\n    3\n  pears\n    4\n", (ReadOptions){0}, "no format");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(commands_are_roots),
        cmocka_unit_test(old_offcputime_has_bare_commands),
        cmocka_unit_test(addresses_and_numbers_are_no_part_of_a_name),
        cmocka_unit_test(a_waker_stands_on_its_target),
        cmocka_unit_test(damage_is_reported),
        cmocka_unit_test(a_first_line_may_lose_its_indentation),
        cmocka_unit_test(an_outline_is_no_stack),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
