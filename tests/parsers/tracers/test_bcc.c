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
    assert_false(profile->metric.unit_is_stated);
}

static void old_offcputime_has_bare_commands(void **state)
{
    g_autoptr(Profile) profile =
        read_text("Tracing off-CPU time (us) of all threads by kernel stack for 5 secs.\n"
                  "    schedule\n    sshd\n        12\n\nWARNING: 3 stack traces lost.\n");
    assert_folded(profile, "sshd;schedule 12\n");
    assert_string_equal(profile->metric.unit, UNIT_MICROSECONDS);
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

static void a_module_may_follow_the_offset(void **state)
{
    const char *text =
        "    xfs_iget+0x9 [xfs]\n    vfs_open+0x31 [kernel]\n"
        "    [unknown] [libm.so.6]\n    0x00000000004011d6 fit(int) [clone .cold]+0x4 [sim]\n"
        "    -                sim (7)\n        5\n";
    assert_survives_pasting(text, "bcc",
                            "sim;fit(int) [clone .cold];[libm.so.6];vfs_open;xfs_iget 5\n");
    g_autoptr(Profile) profile = read_text(text);
    assert_kind(profile, "xfs_iget", KIND_KERNEL);
    assert_kind(profile, "fit(int) [clone .cold]", KIND_PROGRAM);
    assert_string_equal(symbol_called(profile, "xfs_iget")->module, "xfs");
}

static void what_the_tools_say_is_no_damage(void **state)
{
    g_autoptr(Profile) profile =
        read_text("Tracing 1 functions for \"f\"... Hit Ctrl-C to end.\n\n09:00:01\n  f\n    2\n\n"
                  "09:00:02\n^C  f\n  [Missed User Stack] -14\n    3\n\n"
                  "WARNING: hash table full. Consider more.\nDetaching...\n");
    assert_folded(profile, "[Missed User Stack];f 3\nf 2\n");
    assert_null(find_note(profile, NOTE_DAMAGE, ""));
    assert_non_null(find_note(profile, NOTE_LIMIT, "table was full"));
}

static void a_wrapped_frame_is_not_lost_in_silence(void **state)
{
    assert_damaged("    a\n    -   dd (1)\n        2\n\n    b\n    very_long_\nname\n    main\n"
                   "    -   dd (1)\n        3\n",
                   "dd;a 2\ndd;main 3\n", "3 lines", 5);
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
        cmocka_unit_test(a_module_may_follow_the_offset),
        cmocka_unit_test(what_the_tools_say_is_no_damage),
        cmocka_unit_test(a_wrapped_frame_is_not_lost_in_silence),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
