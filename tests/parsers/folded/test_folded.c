#include "tests/checks.h"

static void weights_add_up_in_any_notation(void **state)
{
    assert_reads_as("# a comment 1\na;b 1.5\na;b\t2e1\na;worker 1 40\n", "folded",
                    "a;b 21.5\na;worker 1 40\n");
    assert_reads_as("a;b 1\na;bc 2\na;b;c 3\na;;b 4\na 5\n", "folded",
                    "a 5\na;b 5\na;b;c 3\na;bc 2\n");
}

static void suffixes_give_kinds(void **state)
{
    g_autoptr(Profile) profile = read_text("run_[j];step_[i];read+0x1c_[k] 1\n");
    assert_folded(profile, "run;step;read 1\n");
    assert_kind(profile, "run", KIND_JIT);
    assert_true(symbol_called(profile, "step")->is_inlined);
    assert_kind(profile, "read", KIND_KERNEL);
}

static void prose_is_not_data(void **state)
{
    assert_survives_pasting("a;b 1\na;c 2\na;d 3\na;e 4\n", "folded",
                            "a;b 1\na;c 2\na;d 3\na;e 4\n");
    assert_refused("We met on the way; it was about 5\nand left at 6\nlater\n", (ReadOptions){0},
                   "no format");
}

static void typed_stacks_may_have_spaces_and_a_title(void **state)
{
    assert_reads_as("main; parse 1\nmain ;parse 2\nmain;send 3\n", "folded",
                    "main;parse 3\nmain;send 3\n");
    g_autoptr(Profile) rust = read_text("main;hash<[u8; 32]>;mix 1\n");
    assert_near(weight_of(rust, "hash<[u8; 32]>").total, 1, 0);
    g_autoptr(Profile) titled = read_text("Results of run 3\na;b 1\na;c 2\n");
    assert_non_null(find_note(titled, NOTE_DAMAGE, "if it is a title"));
    g_autoptr(Profile) thread = read_text("Web Content 3\nWeb Content;b 1\na;c 2\n");
    assert_int_equal(thread->input->notes->len, 0);
    assert_refused("width = 12\nheight = 7\n", (ReadOptions){0}, "no format");
}

static void headers_give_the_unit(void **state)
{
    g_autoptr(Profile) profile =
        read_text("# unit: ns\n# samples: 2\na;b 10\n# samples: 3\na;b 5\n");
    assert_string_equal(profile->metric.unit, UNIT_NANOSECONDS);
    assert_near(profile->samples, 5, 0);
    assert_refused("# unit: ns\na;b 1\n# unit: bytes\na;b 1\n", (ReadOptions){0},
                   "cannot be added");
}

static void there_are_no_times_or_metrics(void **state)
{
    assert_refused("a;b 1\n", window(0, 1), "no times");
    assert_refused("a;b 1\n", (ReadOptions){.metric = "cycles"}, "no metric");
}

static void damaged_lines_are_counted(void **state)
{
    assert_damaged("a;b 1\na;b -2\na;c 1\na;d 1\na;e", "a;b 1\na;c 1\na;d 1\n", "2 lines", 2);
}

static void two_weights_are_read_only_by_name(void **state)
{
    const char *text = "a;b 1 2\na;c 3 0\n";
    assert_damaged(text, "a;b 1 2\n", "--from folded-diff", 0);
    g_autoptr(Profile) profile = read_text_with(text, (ReadOptions){.format = "folded-diff"});
    assert_folded(profile, "a;b 2\n");
    assert_folded(input_profile(profile->input->baseline), "a;b 1\na;c 3\n");
}

static void jobs_change_nothing(void **state)
{
    enum { STACKS = 20000 };
    g_autofree char *stacks = random_folded(7, STACKS);
    g_autoptr(GString) text = g_string_new(stacks);
    g_string_replace(text, "1\n", ".1\n", 100);
    g_string_append(text, "cut;off\n");
    g_autoptr(Profile) alone = read_text_with(text->str, (ReadOptions){.jobs = 1});
    g_autofree char *expected = folded_text(alone);
    for (unsigned jobs = 2; jobs <= 8; jobs *= 2) {
        g_autoptr(Profile) profile = read_text_with(text->str, (ReadOptions){.jobs = jobs});
        assert_folded(profile, expected);
        assert_near(profile->total, alone->total, 0);
        assert_int_equal(find_note(profile, NOTE_DAMAGE, "1 line")->line, STACKS + 1);
    }
}

static void a_weight_may_have_no_stack(void **state)
{
    assert_survives_pasting("run;fit 8\n 3\nrun;plot 1\n", "folded",
                            "[unknown] 3\nrun;fit 8\nrun;plot 1\n");
    assert_refused(" 3\n 4\n", (ReadOptions){0}, "no format");
}

static void dotnet_markers_are_no_functions(void **state)
{
    assert_reads_as("App!Run();CPU_TIME 4\nApp!Run();UNMANAGED_CODE_TIME 2\nmain;CPU_TIME 1\n",
                    "folded", "App!Run() 6\nmain;CPU_TIME 1\n");
}

static void a_comment_may_start_a_second_run(void **state)
{
    assert_damaged("# before\na;b 1\n# after\na;b 2\n", "a;b 3\n", "--baseline", 3);
}

static void the_length_of_an_array_type_may_be_a_name(void **state)
{
    g_autoptr(Profile) profile = read_text("a;[u8;x 1\na;[u8; 4];y 2\na;<[T; N]>::fmt 4\n");
    assert_near(weight_of(profile, "<[T; N]>::fmt").self, 4, 0);
    assert_near(weight_of(profile, "[u8; 4]").total, 2, 0);
}

static void two_spellings_are_one_unit(void **state)
{
    g_autoptr(Profile) profile = read_text("# unit: ms\na;b 3\n# unit: milliseconds\na;c 3\n");
    assert_string_equal(profile->metric.unit, UNIT_MILLISECONDS);
    assert_near(profile->total, 6, 0);
}

static void empty_frames_are_none_with_two_weights_too(void **state)
{
    g_autoptr(Profile) profile =
        read_text_with("a;;b 3 4\na;b; 1 2\n", (ReadOptions){.format = "folded-diff"});
    assert_folded(profile, "a;b 6\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(weights_add_up_in_any_notation),
        cmocka_unit_test(suffixes_give_kinds),
        cmocka_unit_test(prose_is_not_data),
        cmocka_unit_test(typed_stacks_may_have_spaces_and_a_title),
        cmocka_unit_test(headers_give_the_unit),
        cmocka_unit_test(there_are_no_times_or_metrics),
        cmocka_unit_test(damaged_lines_are_counted),
        cmocka_unit_test(two_weights_are_read_only_by_name),
        cmocka_unit_test(jobs_change_nothing),
        cmocka_unit_test(a_weight_may_have_no_stack),
        cmocka_unit_test(dotnet_markers_are_no_functions),
        cmocka_unit_test(a_comment_may_start_a_second_run),
        cmocka_unit_test(the_length_of_an_array_type_may_be_a_name),
        cmocka_unit_test(two_spellings_are_one_unit),
        cmocka_unit_test(empty_frames_are_none_with_two_weights_too),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
