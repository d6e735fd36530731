/* --metric takes a name that is near it, but never in place of the exact one. */
#include "tests/program.h"

#define SECTION(event, function)                                                                   \
    "# Samples: 9 of event '" event "'\n# Event count (approx.): 9\n# Overhead  Symbol\n"          \
    "   100.00%  [.] " function "\n\n"
#define REPORT SECTION("cycles:u", "near") SECTION("cycles", "exact")

static void the_exact_name_wins_though_it_comes_later(void **state)
{
    static const char *const cases[][3] = {
        {REPORT, "cycles", "exact 9\n"},
        {REPORT, "Cycles", "near 9\n"},
        {"# callgrind format\nevents: DR Dr\nfn=main\n1 2 3\n", "Dr", "main 3\n"},
        {"name\tCalls\tcalls\nmain\t2\t3\n", "calls", "main 3\n"},
        {"Attaching 1 probe...\n@N[main]: 2\n@n[main]: 3\n", "@n", "main 3\n"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Profile) profile =
            read_text_with(cases[i][0], (ReadOptions){.metric = cases[i][1]});
        assert_folded(profile, cases[i][2]);
        assert_null(find_note(profile, NOTE_DAMAGE, ""));
    }
}

static void only_a_long_pipe_has_to_be_told(void **state)
{
    g_autoptr(GString) longer =
        g_string_append(repeat(g_string_new(REPORT), "#\n", DETECT_HEAD_BYTES / 2), "\n");
    write_file("short", REPORT);
    write_file("long", longer->str);
    assert_prints("cat short | flamepress fold --quiet --metric cycles", "exact 9\n");
    assert_prints("flamepress fold --quiet --metric cycles long", "exact 9\n");
    assert_fails("cat long | flamepress fold --metric cycles", 1, "write --metric cycles:");
    assert_prints("cat long | flamepress fold --quiet --metric cycles:", "exact 9\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_exact_name_wins_though_it_comes_later),
        scratch_test(only_a_long_pipe_has_to_be_told),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
