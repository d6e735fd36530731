#include "tests/parsers/fixtures.h"

static const char *const DUMPS[] = {"stack-dump/jstack.txt",   "stack-dump/gdb.txt",
                                    "stack-dump/eu-stack.txt", "stack-dump/goroutines.txt",
                                    "stack-dump/py-spy.txt",   "macos-sample/bakery.txt"};

static void dumps_survive_pasting_and_damage(void **state)
{
    for (size_t i = 0; i < G_N_ELEMENTS(DUMPS); i++) {
        g_autoptr(GString) text = fixture(DUMPS[i]);
        g_autoptr(Profile) profile = read_text(text->str);
        g_autofree char *folded = folded_text(profile);
        assert_survives_pasting(text->str, profile->input->format, folded);
        assert_fixture_survives_damage(DUMPS[i]);
    }
}

static void repeated_dumps_add_up(void **state)
{
    for (size_t i = 0; i < G_N_ELEMENTS(DUMPS); i++) {
        g_autoptr(GString) text = fixture(DUMPS[i]);
        g_autoptr(Profile) once = read_text(text->str);
        g_autofree char *repeated = g_strconcat(text->str, text->str, NULL);
        g_autoptr(Profile) twice = read_text(repeated);
        assert_no_damage(twice);
        assert_two_runs_warn(DUMPS[i]);
        assert_near(twice->total, 2 * once->total, 0);
        assert_int_equal(twice->tree->count, once->tree->count);
    }
}

static void assert_place(const char *dump, const char *name, const char *file, uint32_t line)
{
    g_autoptr(Profile) profile = read_fixture(dump, (ReadOptions){0});
    assert_string_equal(symbol_source(symbol_called(profile, name)), file);
    assert_int_equal(symbol_called(profile, name)->line, line);
}

static void frames_keep_their_lines(void **state)
{
    assert_place("stack-dump/jstack.txt", "java.lang.Thread.run", "java/lang/Thread.java", 840);
    assert_place("stack-dump/gdb.txt", "std::function<void (int)>::operator()(int) const",
                 "std_function.h", 591);
    assert_place("stack-dump/eu-stack.txt", "knead", "bakery.c", 3);
    assert_place("stack-dump/goroutines.txt", "main.(*Oven).bake", "/src/bakery/oven.go", 41);
    assert_place("macos-sample/bakery.txt", "knead", "bakery.c", 3);
}

#define KNEAD "#0  knead (n=1) at a.c:3\n"
#define MAIN "0x0000555555555200 in main () at a.c:9\n"

static void a_lone_frame_is_no_stack(void **state)
{
    assert_reads_as(KNEAD "(gdb) bt\n" KNEAD "#1  " MAIN, "stack-dump", "main;knead 1\n");
}

static void missing_frames_are_shown(void **state)
{
    assert_damaged(KNEAD "#1  " MAIN "#5  " MAIN, "main;[truncated];main;knead 1\n", "missing", 3);
}

static void an_exception_in_the_log_is_no_part_of_a_thread(void **state)
{
    assert_damaged("\"main\" #1 prio=5\n\tat a.B.run(B.java:1)\n"
                   "java.io.IOException: full\n\tat a.C.write(C.java:2)\n"
                   "\"oven\" #2 prio=5\n\tat a.D.run(D.java:1)\n",
                   "main;a.B.run 1\noven;a.D.run 1\n", "could not be read", 3);
}

static void a_dump_by_jmx_or_with_the_heap_is_read(void **state)
{
    assert_survives_pasting("\"main\" id=1 in RUNNABLE\n    at a.B.run(B.java:1)\n"
                            "    Locked synchronizers: count = 0\nHeap\n PSOldGen total 466K, used "
                            "425K [0xd4cb, 0xf13d)\n",
                            "stack-dump", "main;a.B.run 1\n");
}

static void a_cut_call_graph_warns(void **state)
{
    g_autoptr(Profile) cut = read_fixture_before("macos-sample/bakery.txt", "    +   ! 20");
    assert_non_null(find_note(cut, NOTE_DAMAGE, "cut"));
}

static void a_java_frame_has_the_file_of_its_package(void **state)
{
    g_autoptr(Profile) profile = read_text("\"main\" #1 prio=5\n"
                                           "\tat shop.Till$Drawer.open(Native Method)\n"
                                           "\tat jdk.proxy1.$Proxy0.pay(Unknown Source)\n"
                                           "\tat shop.CartKt.main(Cart.kt:7)\n");
    assert_string_equal(symbol_called(profile, "shop.Till$Drawer.open")->file, "shop/Till.java");
    assert_null(symbol_called(profile, "jdk.proxy1.$Proxy0.pay")->file);
    assert_string_equal(symbol_called(profile, "shop.CartKt.main")->file, "shop/Cart.kt");
}

#define CARRIER                                                                                    \
    "\"pool-1\" #9 daemon prio=5\n   Carrying virtual thread #8\n"                                 \
    "\tat vm.Continuation.run(Continuation.java:2)\n\tat vm.Pool.run(Pool.java:1)\n"

static void a_virtual_thread_stands_on_its_carrier(void **state)
{
    assert_survives_pasting(CARRIER "   Mounted virtual thread #8\n\tat a.Oven.heat(Oven.java:4)\n"
                                    "\tat a.Oven.bake(Oven.java:3)\n",
                            "stack-dump",
                            "pool-1;vm.Pool.run;vm.Continuation.run;a.Oven.bake;a.Oven.heat 1\n");
    g_autoptr(Profile) without = read_text(CARRIER);
    assert_non_null(find_note(without, NOTE_LIMIT, "virtual threads"));
}

static void a_name_may_hold_quotes(void **state)
{
    assert_reads_as("\"job \"rye\" #2\" #7 prio=5\n\tat a.B.run(B.java:1)\n"
                    "\"job \"oat\"\" Id=8 BLOCKED on a.Lock@1 owned by \"main\" Id=1\n"
                    "\tat a.B.run(B.java:1)\n",
                    "stack-dump", "job \"oat\";a.B.run 1\njob \"rye\" #2;a.B.run 1\n");
}

static void old_samples_name_no_modules(void **state)
{
    assert_survives_pasting(
        "Call graph:\n    9 Thread_1\n      9 start\n        6 -[Oven heat:]\n\n"
        "Total number in stack (recursive counted multiple, when >=5):\n"
        "        6       -[Oven heat:]\n",
        "macos-sample", "Thread_1;start 3\nThread_1;start;-[Oven heat:] 6\n");
}

static void a_dump_to_a_file_starts_with_the_version(void **state)
{
    assert_survives_pasting("4711\n2026-01-05T10:00:00.1Z\n25.0.1+8-LTS\n\n#3 \"main\" RUNNABLE\n"
                            "    at a.B.run(B.java:1)\n",
                            "stack-dump", "main;a.B.run 1\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(dumps_survive_pasting_and_damage),
        cmocka_unit_test(repeated_dumps_add_up),
        cmocka_unit_test(frames_keep_their_lines),
        cmocka_unit_test(a_lone_frame_is_no_stack),
        cmocka_unit_test(missing_frames_are_shown),
        cmocka_unit_test(an_exception_in_the_log_is_no_part_of_a_thread),
        cmocka_unit_test(a_dump_by_jmx_or_with_the_heap_is_read),
        cmocka_unit_test(a_cut_call_graph_warns),
        cmocka_unit_test(a_java_frame_has_the_file_of_its_package),
        cmocka_unit_test(a_virtual_thread_stands_on_its_carrier),
        cmocka_unit_test(a_name_may_hold_quotes),
        cmocka_unit_test(old_samples_name_no_modules),
        cmocka_unit_test(a_dump_to_a_file_starts_with_the_version),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
