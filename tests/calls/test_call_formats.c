#include "tests/calls/fixtures.h"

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
    assert_true(profile->is_exact);
    assert_string_equal(profile->unit, "instructions");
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
    assert_false(profile->is_exact);
    assert_string_equal(profile->unit, UNIT_NANOSECONDS);
    assert_function(profile, "php::strlen", 500, 500, 2);
    assert_kind(profile, "php::strlen", KIND_LIBRARY);
    g_autoptr(Profile) memory =
        read_fixture("callgrind/shop.xdebug", (ReadOptions){.metric = "memory"});
    assert_string_equal(memory->unit, UNIT_BYTES);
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
    g_autoptr(GArray) ranked = functions_rank(profile, RANK_BY_SELF);
    const FunctionWeight *first = &g_array_index(ranked, FunctionWeight, 0);
    assert_string_equal(profile_symbol(profile, first->symbol)->name, "alpha");
    assert_near(first[0].calls, 500, 0);
    assert_near(first[1].calls, 7, 0);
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
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
