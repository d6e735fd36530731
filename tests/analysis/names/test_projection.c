/* Frames, functions and lines, and the program's own code among them. */
#include "analysis/names/libraries.h"
#include "tests/program.h"

#define SAMPLE(weight, frames)                                                                     \
    "app 1 1.0: " #weight " cycles:\n" frames "\t20 main+0x1 (/bin/app)\n  main.c:22\n\n"

static void one_name_in_two_libraries_is_two_functions(void **state)
{
    g_autoptr(Profile) profile = read_text(SAMPLE(1, "\t10 init+0x1 (/lib/liba.so)\n")
                                               SAMPLE(9, "\t30 init+0x1 (/lib/libb.so)\n"));
    assert_folded(profile, "app;main;init 10\n");
    profiles_align(&profile, 1, PROJECT_FUNCTIONS);
    g_autoptr(Ranking) ranked = ranking_of(profile);
    assert_near(ranked->rows[0].values[0].value, 9, 0);
    assert_string_equal(ranked->rows[0].function->qualifier, "libb.so");
    assert_string_equal(ranked->rows[1].function->qualifier, "liba.so");
    assert_null(symbol_called(profile, "main")->qualifier);
}

static void only_the_end_of_a_librarys_name_is_its_version(void **state)
{
    write_file("c", SAMPLE(3, "\t10 init+0x1 (/lib/mod.solver.so)\n")
                        SAMPLE(5, "\t30 init+0x1 (/lib/mod.sorter.so)\n"));
    assert_prints("flamepress table c | grep init",
                  "init (mod.sorter.so)\t5\t5\ninit (mod.solver.so)\t3\t3\n");
}

static void a_path_may_have_blanks_and_parentheses(void **state)
{
    static const char *const cases[][2] = {
        {"load (C:\\Program Files (x86)\\app.py:6) 1\n", "load\tC:\\Program Files (x86)\\app.py\n"},
        {"JS:*work /srv/my app/a.js:6:13 1\n", "work\t/srv/my app/a.js\n"},
        {"JS:~ /srv/my app/a.js:6:13 1\n", "a.js:6:13\t/srv/my app/a.js\n"},
        {"JS:*get size file:///my app/a.js:6:13 1\n", "get size\tfile:///my app/a.js\n"},
        {"JS:*GET /cart /srv/a.js:6:13 1\n", "GET /cart\t/srv/a.js\n"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        write_file("stacks", cases[i][0]);
        assert_prints(
            "for by in function line; do flamepress table --quiet --group-by $by stacks | "
            "tail -n 1 | cut -f 1,5; done | uniq",
            cases[i][1]);
    }
}

static void a_file_counts_as_far_as_it_tells_functions_apart(void **state)
{
    g_autoptr(Profile) before =
        read_text("load (/v1/db/__init__.py:3) 1\nload (/v1/web/__init__.py:3) 2\n");
    g_autoptr(Profile) after =
        read_text("load (/v2/web/__init__.py:8) 5\nload (/v2/web/__init__.py:9) 1\n");
    g_autoptr(Comparison) comparison = compare_profiles(before, after, false);
    assert_int_equal(after->tree->count, 2);
    assert_near(comparison_total_before(comparison, 1), 2, 0);
    assert_string_equal(profile_frame(after, 1)->qualifier, "web/__init__.py");
}

static void a_program_may_be_renamed_between_builds(void **state)
{
    g_autoptr(Profile) before =
        read_text("a 1 1.0: 3 cycles:\n\t1 f (/bin/app-old)\n\t2 g (/lib/libz.so.1.2)\n\n");
    g_autoptr(Profile) after =
        read_text("a 1 1.0: 3 cycles:\n\t1 f (/bin/app-new)\n\t2 g (/lib/libz.so.1.3)\n\n");
    g_autoptr(Comparison) comparison = compare_profiles(before, after, false);
    assert_int_equal(comparison->gone->len, 0);
}

static void a_function_keeps_the_weights_of_its_lines(void **state)
{
    g_autoptr(Profile) profile =
        read_text("work (app.py:6) 3\nwork (app.py:7) 1\nwork (app.py:7);send (net.py:2) 4\n");
    profiles_align(&profile, 1, PROJECT_FUNCTIONS);
    assert_folded(profile, "work 4\nwork;send 4\n");
    g_autoptr(GArray) lines = function_lines(profile, weight_of(profile, "work").symbol);
    assert_int_equal(lines->len, 2);
    const FunctionWeight first = g_array_index(lines, FunctionWeight, 0);
    assert_int_equal(profile_symbol(profile, first.symbol)->line, 7);
    assert_near(first.self, 1, 0);
    assert_near(first.total, 5, 0);
}

static void text_keeps_names_as_they_came_and_lines_add_theirs(void **state)
{
    write_file("py", "work (lib/app.py:6) 3\nwork (lib/app.py:7) 1\n");
    write_file("c", SAMPLE(3, "\t10 sum+0x1 (/bin/app)\n  /src/rows.c:14\n")
                        SAMPLE(1, "\t10 sum+0x1 (/bin/app)\n  /src/rows.c:15\n"));
    assert_prints("flamepress fold py | cmp - py && flamepress fold --lines py | cmp - py", "");
    assert_prints("flamepress fold c", "app;main;sum 4\n");
    assert_prints(
        "flamepress fold --lines c",
        "app;main (main.c:22);sum (rows.c:14) 3\napp;main (main.c:22);sum (rows.c:15) 1\n");
    assert_prints("flamepress py --strict --highlight app.py --highlight =work -o a.svg", "");
}

static void libraries_are_told_in_every_language(void **state)
{
    static const char *const cases[][2] = {
        {"run (app.py:1);loads (json/decoder.py:3);get (/v/site-packages/x/y.py:2) 1\n",
         "run (app.py:1) 1\n"},
        {"runtime.main;example.com/shop.match;regexp.Compile;net/http.Get;aeshashbody 1\n",
         "example.com/shop.match 1\n"},
        {"java/lang/Thread.run;shop/App.count_[j];java/util/HashMap.get_[j];JVM_GC 1\n",
         "shop/App.count 1\n"},
        {"JS:~emit node:events:4:1;JS:*serve /a/app.js:2:1;JS:*x /a/node_modules/x.js:2:1 1\n",
         "JS:*serve /a/app.js:2:1 1\n"},
        {"main;std::sort<int*>;less;schedule_[k] 1\n", "main;less 1\n"},
        {"<&dyn core::Fn<()> + core::Sync as core::FnOnce>::call;<app::Row as core::Ord>::cmp;"
         "<T as app::Rank>::rank;<u32 as core::Ord>::cmp;<[app::Row]>::sort;<u8>::max;schedule_[k] "
         "1\n",
         "<app::Row as core::Ord>::cmp;<T as app::Rank>::rank 1\n"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        write_file("stacks", cases[i][0]);
        assert_prints("flamepress fold --own-code stacks", cases[i][1]);
    }
}

static void hiding_says_how_much_has_no_function_left(void **state)
{
    write_file("c", SAMPLE(3, "") SAMPLE(1, "\t10 sum+0x1 (/bin/app)\n"));
    assert_prints(
        "flamepress info --hide main c | grep -c '75.0% of the total has no function left'", "1\n");
}

static void frames_differ_by_any_part_of_their_place(void **state)
{
    g_autoptr(Symbols) symbols = symbols_new();
    for (int round = 0; round < 2; round++) {
        for (uint32_t i = 0; i < 4000; i++) {
            const Frame frame = {SPAN("f"), i & 1 ? SPAN("a.so") : SPAN(""), .line = i / 4,
                                 .is_inlined = i & 2};
            assert_int_equal(symbols_intern_frame(symbols, &frame), i);
        }
    }
    assert_int_equal(symbols_find(symbols, SPAN("f"), false), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(one_name_in_two_libraries_is_two_functions),
        scratch_test(only_the_end_of_a_librarys_name_is_its_version),
        scratch_test(a_path_may_have_blanks_and_parentheses),
        scratch_test(a_file_counts_as_far_as_it_tells_functions_apart),
        scratch_test(a_program_may_be_renamed_between_builds),
        scratch_test(a_function_keeps_the_weights_of_its_lines),
        scratch_test(text_keeps_names_as_they_came_and_lines_add_theirs),
        scratch_test(libraries_are_told_in_every_language),
        scratch_test(hiding_says_how_much_has_no_function_left),
        scratch_test(frames_differ_by_any_part_of_their_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
