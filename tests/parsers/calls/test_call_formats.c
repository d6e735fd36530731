#include "tests/parsers/fixtures.h"

#define CALLGRIND "callgrind/bakery.callgrind"

static CallWeight call_of(const Profile *profile, const char *caller, const char *callee)
{
    for (guint i = 0; i < profile->calls->len; i++) {
        const CallWeight call = g_array_index(profile->calls, CallWeight, i);
        if (g_str_equal(profile_symbol(profile, call.caller)->name, caller) &&
            g_str_equal(profile_symbol(profile, call.callee)->name, callee))
            return call;
    }
    return (CallWeight){NO_SYMBOL, NO_SYMBOL, NAN, NAN};
}

static void assert_function(const Profile *profile, const char *name, double self, double total,
                            double calls)
{
    assert_near(weight_of(profile, name).self, self, 1e-9);
    assert_near(weight_of(profile, name).total, total, 1e-9);
    assert_near(weight_of(profile, name).calls, calls, 0);
}

static void callgrind_counts_each_level_of_a_recursion_once(void **state)
{
    g_autoptr(Profile) profile = read_fixture(CALLGRIND, (ReadOptions){0});
    assert_no_damage(profile);
    assert_true(profile->metric.is_exact);
    assert_string_equal(profile->metric.unit, "instructions");
    assert_function(profile, "layer", 300, 300, 3);
    assert_function(profile, "knead", 900, 900, 3);
    assert_near(call_of(profile, "layer", "layer").weight, 200, 0);
    assert_near(call_of(profile, "layer", "layer").count, 2, 0);
    assert_string_equal(symbol_called(profile, "knead")->module, "libdough.so.1");
    assert_string_equal(symbol_called(profile, "layer")->module, "bakery");
}

static void callgrind_has_lines_and_metrics(void **state)
{
    g_autoptr(Profile) profile =
        read_fixture(CALLGRIND, (ReadOptions){.metric = "Ir", .keeps_lines = true});
    g_autoptr(GString) lines = g_string_new(NULL);
    for (guint i = 0; i < profile->lines->len; i++) {
        const FunctionWeight line = g_array_index(profile->lines, FunctionWeight, i);
        const Symbol *symbol = profile_symbol(profile, line.symbol);
        if (g_str_equal(symbol->name, "bread"))
            g_string_append_printf(lines, "%s:%u %g %g\n", symbol_source(symbol), symbol->line,
                                   line.self, line.total);
    }
    assert_string_equal(lines->str, "bakery.c:8 20 920\nscales.h:2 100 100\n");

    g_autoptr(Profile) reads = read_fixture(CALLGRIND, (ReadOptions){.metric = "Dr"});
    assert_metrics(reads, "Ir Dr");
    assert_folded(reads, "main 4\nmain;bread 16\nmain;bread;knead 300\nmain;layer 80\n");
}

static void a_cut_callgrind_file_warns(void **state)
{
    g_autoptr(Profile) cut = read_fixture_before(CALLGRIND, "ob=(2)\nfl=(2)");
    assert_non_null(find_note(cut, NOTE_DAMAGE, "may be cut"));
    assert_damaged("events: Ir\nfl=a.c\nfn=main\n1 5\nsummary: 9\n", "main 5\n", "states 9", 0);
    assert_damaged("events: Ir\nfl=a.c\nfn=main\n1 5\n2 x\n", "main 5\n", "could not be read", 5);
}

static void xdebug_has_units_and_sums_its_calls(void **state)
{
    g_autoptr(Profile) profile = read_fixture("callgrind/shop.xdebug", (ReadOptions){0});
    assert_no_damage(profile);
    assert_false(profile->metric.is_exact);
    assert_string_equal(profile->metric.unit, UNIT_NANOSECONDS);
    assert_function(profile, "php::strlen", 500, 500, 2);
    assert_kind(profile, "php::strlen", KIND_LIBRARY);
    g_autoptr(Profile) memory =
        read_fixture("callgrind/shop.xdebug", (ReadOptions){.metric = "memory"});
    assert_string_equal(memory->metric.unit, UNIT_BYTES);
    assert_folded(memory, "{main} 512\n");
}

static void saved_and_printed_pstats_agree(void **state)
{
    g_autoptr(Profile) saved = read_fixture("pstats/bakery.pstats", (ReadOptions){0});
    g_autoptr(Profile) printed = read_fixture("pstats/printed.txt", (ReadOptions){0});
    const Profile *const both[] = {saved, printed};
    for (const Profile *const *each = both; each < both + G_N_ELEMENTS(both); each++) {
        assert_no_damage(*each);
        assert_near((*each)->total, 4, 0);
        assert_function(*each, "layer", 1.375, 2.875, 4);
        assert_function(*each, "{built-in method builtins.sum}", 0.625, 0.625, 5);
    }
    assert_near(call_of(saved, "layer", "knead").weight, 1.5, 0);
    assert_near(call_of(saved, "layer", "knead").count, 4, 0);
    assert_false(profile_has_estimated_stacks(printed));
}

#define HEADING "ncalls  tottime  percall  cumtime  percall filename:lineno(function)\n"

static void a_printed_table_may_be_short_or_repeated(void **state)
{
#define TABLE                                                                                      \
    "9 function calls in 2.000 seconds\n" HEADING                                                  \
    "1 0.500 0.500 2.000 2.000 C:\\a (x86)\\b.py:1(run)\n"
    assert_reads_as(TABLE TABLE, "pstats", "[not listed] 1.5\nrun 0.5\n");
    assert_damaged(TABLE "7 function calls in 1.000 seconds\n" HEADING
                         "1 1.000 1.000 1.000 1.000 b.py:9(other)\n",
                   "[not listed] 1.5\nrun 0.5\n", "first profile", 4);
    assert_survives_pasting("Mon Jan  5 10:00:00 2026    out\n" TABLE, "pstats",
                            "[not listed] 1.5\nrun 0.5\n");
    assert_reads_as(HEADING "0 0.250 0.500 profile:0(profiler)\n", "pstats", "profiler 0.25\n");
}

static void a_cut_pstats_file_is_refused(void **state)
{
    g_autoptr(GString) bytes = fixture("pstats/bakery.pstats");
    for (size_t length = 100; length < bytes->len; length++)
        assert_bytes_refused((Span){bytes->str, length}, (ReadOptions){0}, "cut or damaged");
}

static void gprof_has_cycles_and_recursion(void **state)
{
    g_autoptr(Profile) profile = read_fixture("gprof/bakery.txt", (ReadOptions){0});
    assert_no_damage(profile);
    assert_near(profile->samples, 14, 0);
    assert_function(profile, "layer", 0.02, 0.02, 5);
    assert_function(profile, "fold", 0.03, 0.084, 4);
    assert_near(call_of(profile, "rest", "fold").count, 3, 0);
    assert_near(call_of(profile, "bread", "fold").weight, 0.09, 1e-9);

    assert_two_runs_warn("gprof/bakery.txt");
    g_autoptr(Profile) cut = read_fixture_before("gprof/bakery.txt", "[4]     64.3");
    assert_non_null(find_note(cut, NOTE_DAMAGE, "may be cut"));
}

static void a_flat_profile_survives_pasting(void **state)
{
    assert_survives_pasting(
        "  %   cumulative   self              self     total\n"
        " time   seconds   seconds    calls  ms/call  ms/call  name\n"
        " 75.00      3.00     3.00       12   250.00   250.00  knead(int, char)\n"
        " 25.00      4.00     1.00                             main\n",
        "gprof", "knead(int, char) 3\nmain 1\n");
}

static void damage_does_no_harm(void **state)
{
    assert_fixture_survives_damage(CALLGRIND);
    assert_fixture_survives_damage("pstats/bakery.pstats");
    assert_fixture_survives_damage("pstats/printed.txt");
    assert_fixture_survives_damage("gprof/bakery.txt");
}

static void functions_of_equal_weight_keep_their_calls(void **state)
{
    g_autoptr(Profile) profile =
        read_text("# callgrind format\nevents: Ir\nfn=main\n1 10\ncfn=zeta\ncalls=7 1\n1 100\n"
                  "cfn=alpha\ncalls=500 1\n1 100\nfn=zeta\n1 100\nfn=alpha\n1 100\n");
    g_autoptr(Ranking) ranked = ranking_of(profile);
    assert_string_equal(ranked->rows[0].name, "alpha");
    assert_near(ranked->rows[0].values[0].calls, 500, 0);
    assert_near(ranked->rows[1].values[0].calls, 7, 0);
}

static void a_built_in_that_is_printed_again_counts_once(void **state)
{
#define BUILT_INS                                                                                  \
    "20 function calls in 3.000 seconds\n" HEADING                                                 \
    "10 2.000 0.200 2.000 0.200 {built-in method __new__ at 0x7f00aa}\n10 1.000 0.100 1.000 "      \
    "0.100 {built-in method __new__ at 0x7f00bb}\n"
    g_autoptr(Profile) profile = read_text(BUILT_INS BUILT_INS);
    assert_near(weight_of(profile, "{built-in method __new__}").self, 3, 1e-9);
    assert_near(weight_of(profile, "{built-in method __new__}").calls, 20, 0);
}

static void an_event_may_state_its_unit(void **state)
{
    const char *text = "# callgrind format\nevent: sysTime : sysTime (elapsed us)\n"
                       "events: Ir sysTime DB\nevent: DB : Definitely lost Bytes (direct)\n"
                       "fn=nap\n1 5 6 7\n";
    g_autoptr(Profile) time = read_text_with(text, (ReadOptions){.metric = "sysTime"});
    assert_string_equal(time->metric.unit, UNIT_MICROSECONDS);
    g_autoptr(Profile) lost = read_text_with(text, (ReadOptions){.metric = "DB"});
    assert_string_equal(lost->metric.unit, UNIT_BYTES);
}

static void a_difference_has_its_decreases_apart(void **state)
{
#define DIFFERENCE "desc: Files compared:   a; b\nevents: Ir\nfl=a.c\nfn=sift\n0 -900\n"
    const char *text = DIFFERENCE "fn=stir\n0 100\nsummary: -800\n";
    assert_damaged(text, "stir 100\n", "decreases of 900", 0);
    g_autoptr(Profile) saved = read_text_with(text, (ReadOptions){.metric = "Ir-decrease"});
    assert_folded(saved, "sift 900\n");
    assert_near(saved->total, 900, 0);
    assert_no_damage(saved);
    assert_refused(DIFFERENCE, (ReadOptions){0}, "--metric Ir-decrease");
}

static void a_call_whose_caller_is_missing_stays_at_the_root(void **state)
{
#define UNENDED                                                                                    \
    "events: Time\nfn=work\n1 10\nfn=help\n1 5\ncfn=work\ncalls=1 0\n1 10\nfn=work\n1 "            \
    "495\nfn=work\n1 495\n"
    assert_reads_as("# callgrind format\n" UNENDED, "callgrind",
                    "help 5\nhelp;work 10\nwork 990\n");
    g_autoptr(Profile) xdebug = read_text("creator: xdebug 3\n" UNENDED);
    assert_folded(xdebug, "help 5\nhelp;work 10\nwork 990\n");
    assert_near(weight_of(xdebug, "work").calls, 3, 0);
}

#define FLAT_HEADING                                                                               \
    "  %   cumulative   self              self     total\n"                                        \
    " time   seconds   seconds    calls  ms/call  ms/call  name\n"

static void gprofs_shares_tell_the_whole(void **state)
{
    assert_survives_pasting(FLAT_HEADING " 50.00  4.00  4.00  knead\n 12.50  5.00  1.00  sift\n",
                            "gprof", "[not listed] 3\nknead 4\nsift 1\n");
    assert_reads_as("[1]  50.0  1.00  3.00  1  bake [1]\n  3.00  0.00  2/2  heat [2]\n--------\n"
                    "[2]  37.5  3.00  0.00  2  heat [2]\n--------\n",
                    "gprof", "[not listed] 4\nbake 1\nbake;heat 3\n");
}

static void gprofs_shares_are_finer_than_short_times(void **state)
{
    assert_reads_as(FLAT_HEADING " 90.00  0.09  0.09  knead\n  7.00  0.10  0.01  sift\n"
                                 "  3.00  0.10  0.00  dust\n",
                    "gprof", "dust 0.003\nknead 0.09\nsift 0.007\n");
}

static void printed_namesakes_get_the_total_that_is_certain(void **state)
{
    g_autoptr(Profile) profile = read_text("9 function calls in 10.000 seconds\n" HEADING
                                           "1 1.000 1.000 5.000 5.000 a.py:1(__init__)\n"
                                           "1 1.000 1.000 4.000 4.000 a.py:9(__init__)\n");
    Profile *profiles[] = {profile};
    profiles_align(profiles, 1, PROJECT_FUNCTIONS);
    assert_function(profile, "__init__", 2, 5, 2);
    assert_non_null(find_note(profile, NOTE_DAMAGE, "lower bound"));
}

static void the_sampler_counts_samples_and_no_calls(void **state)
{
    g_autoptr(Profile) profile = read_fixture("pstats/sampled.pstats", (ReadOptions){0});
    assert_near(profile->samples, 8, 0);
    assert_function(profile, "knead", 1.5, 1.5, 0);
    assert_near(call_of(profile, "bake", "knead").weight, 1, 1e-9);
    assert_near(call_of(profile, "bake", "knead").count, 0, 0);
    assert_null(find_note(profile, NOTE_LIMIT, "counted"));
}

static void the_samplers_table_has_units_and_shares(void **state)
{
    assert_survives_pasting("Profile Stats:\nnsamples  sample%  tottime (ms)  cumul%  cumtime (s)  "
                            "filename:lineno(function)\n"
                            "  500/1500  25.0  500.000  75.0  1.500  a.py:4(bake)\n"
                            "  1000/1000  50.0  1000.000  50.0  1.000  a.py:9(knead)\n",
                            "pstats", "[not listed] 0.5\nbake 0.5\nknead 1\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(callgrind_counts_each_level_of_a_recursion_once),
        cmocka_unit_test(callgrind_has_lines_and_metrics),
        cmocka_unit_test(a_cut_callgrind_file_warns),
        cmocka_unit_test(xdebug_has_units_and_sums_its_calls),
        cmocka_unit_test(saved_and_printed_pstats_agree),
        cmocka_unit_test(a_printed_table_may_be_short_or_repeated),
        cmocka_unit_test(a_cut_pstats_file_is_refused),
        cmocka_unit_test(gprof_has_cycles_and_recursion),
        cmocka_unit_test(a_flat_profile_survives_pasting),
        cmocka_unit_test(damage_does_no_harm),
        cmocka_unit_test(functions_of_equal_weight_keep_their_calls),
        cmocka_unit_test(a_built_in_that_is_printed_again_counts_once),
        cmocka_unit_test(an_event_may_state_its_unit),
        cmocka_unit_test(a_difference_has_its_decreases_apart),
        cmocka_unit_test(a_call_whose_caller_is_missing_stays_at_the_root),
        cmocka_unit_test(gprofs_shares_tell_the_whole),
        cmocka_unit_test(gprofs_shares_are_finer_than_short_times),
        cmocka_unit_test(printed_namesakes_get_the_total_that_is_certain),
        cmocka_unit_test(the_sampler_counts_samples_and_no_calls),
        cmocka_unit_test(the_samplers_table_has_units_and_shares),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
