/* The report of a suite. */
#include "layout/report/report.h"
#include "tests/program.h"
#include "tests/scenes.h"

/* Three runs a side. Every fifth benchmark gets one of `causes` new calls, and `log` beside it. */
static void write_suites(int count, int causes)
{
    for (int i = 0; i < 2 * count * 3; i++) {
        const bool is_after = i % 2;
        const int run = i / 2 % 3;
        const int benchmark = i / 6;
        g_autofree char *folder =
            g_strdup_printf("%s/bench%03d", is_after ? "after" : "before", benchmark);
        g_autofree char *name = g_strdup_printf("%s/%d", folder, run);
        g_autoptr(GString) text = g_string_new(NULL);
        g_string_printf(text, "main;parse %d\nmain;send %d\n", 6000 + 10 * run, 4000 - run);
        if (is_after && benchmark % 5 == 0)
            g_string_append_printf(text, "main;parse;slow%d %d\nmain;send;log 1000\n",
                                   benchmark / 5 % causes, 3000 + benchmark);
        assert_int_equal(g_mkdir_with_parents(folder, 0777), 0);
        write_file(name, text->str);
    }
}

#define REPORT "flamepress report --baseline before after -o a.pdf && pdftotext -layout "

static void a_cause_has_a_page_and_no_benchmark_is_drawn_twice(void **state)
{
    write_suites(10, 1);
    assert_prints(REPORT "-l 1 a.pdf - | grep -c '^ *bench00[0-9]  *[0-9]'", "10\n");
    assert_prints("pdftotext a.pdf - | grep -c 'Flame graph'", "1\n");
    assert_prints("pdftotext a.pdf - | grep -c 'A cause in 2 benchmarks, shown in bench005'",
                  "1\n");
    assert_prints("pdftotext a.pdf - | grep -c 'Also, send now spends 1,000 samples in log'",
                  "1\n");
}

static void two_hundred_benchmarks_are_all_drawn_in_eight_pages(void **state)
{
    write_suites(200, 12);
    assert_prints(REPORT "a.pdf - | grep -c '^\\W*bench[0-9]*  *[0-9]'", "200\n");
    assert_prints("pdfinfo a.pdf | grep Pages | tr -s ' '", "Pages: 8\n");
}

static void with_no_baseline_each_benchmark_has_its_split(void **state)
{
    g_autoptr(Profile) table = read_text("name,mean (ms)\nread,20\nwrite,30\n");
    g_autoptr(Profile) read = read_text("main;parse 12\nmain;copy 8\n");
    input_set_name(read->input, SPAN("read"));
    Input benchmark = *read->input;
    g_autoptr(GPtrArray) profiles = benchmark.profiles = g_ptr_array_new();
    g_autoptr(GPtrArray) benchmarks = table->input->benchmarks = g_ptr_array_new();
    g_ptr_array_add(profiles, read);
    g_ptr_array_add(benchmarks, &benchmark);
    const Style style = fixed_style("a4", THEMES[0]);
    g_autoptr(Scene) scene =
        report_layout(&(Figure){&style, .input = {(const Profile *[]){table}, 1, NULL}}, "", NULL);
    table->input->benchmarks = NULL;
    assert_sound_scene(scene, style.font_size);
    assert_non_null(find_text(scene, "The 2 benchmarks range from 20 ms (read) to 30 ms (write)."));
    assert_non_null(find_text(scene, "Of 20 samples, 60% is in parse and 40% in copy."));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_cause_has_a_page_and_no_benchmark_is_drawn_twice),
        scratch_test(two_hundred_benchmarks_are_all_drawn_in_eight_pages),
        cmocka_unit_test(with_no_baseline_each_benchmark_has_its_split),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
