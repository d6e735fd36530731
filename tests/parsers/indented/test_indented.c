#include "tests/parsers/changed_fixture.h"

#define IMPORT(self, cumulative, name) "import time: " #self " | " #cumulative " | " name "\n"
#define DEEP_COPY "Weight\tSelf Weight\t\tSymbol Name\n"

static void pastes_and_damage_do_no_harm(void **state)
{
    assert_fixture_is_robust("importtime/mill.txt");
    assert_fixture_is_robust("ghc/ticks.prof");
    assert_fixture_is_robust("instruments/time.txt");
    assert_fixture_survives_damage("ghc/mill.json");
}

static void imports_whose_importer_never_ended_are_truncated(void **state)
{
    assert_damaged(IMPORT(5, 5, "  io") IMPORT(1, 6, "site") IMPORT(7, 7, "    mill.sieve")
                       IMPORT(2, 9, "  mill.parts"),
                   "[truncated];mill.parts 2\n[truncated];mill.parts;mill.sieve 7\nsite 1\n"
                   "site;io 5\n",
                   "lack the line", 0);
}

static void what_the_program_prints_among_imports_is_no_damage(void **state)
{
    g_autoptr(Profile) profile =
        read_text(IMPORT(5, 5, "  io") "mill.py:3: DeprecationWarning: old\n" IMPORT(
            cached, cached, "  os") "loading" IMPORT(1, 6, "site"));
    assert_folded(profile, "site 1\nsite;io 5\n");
    assert_no_damage(profile);
}

static void ghc_has_time_allocation_and_entries(void **state)
{
    assert_fixture_metric("ghc/ticks.prof", NULL, 427000, UNIT_MICROSECONDS);
    assert_fixture_metric("ghc/ticks.prof", "alloc", 476318624, UNIT_BYTES);
    assert_fixture_metric("ghc/percentages.prof", "alloc", 476318624, UNIT_BYTES);
    assert_fixture_metric("ghc/percentages.prof", "entries", 2692540, "calls");
    assert_fixture_metric("ghc/mill.json", "alloc", 900, UNIT_BYTES);
    g_autoptr(Profile) counted = read_fixture("ghc/ticks.prof", (ReadOptions){.metric = "alloc"});
    g_autoptr(Profile) rounded =
        read_fixture("ghc/percentages.prof", (ReadOptions){.metric = "alloc"});
    assert_true(counted->metric.is_exact && !rounded->metric.is_exact);
    assert_string_equal(fact_of(counted, "Command"), "Mill +RTS -P -RTS");
    assert_int_equal(symbol_called(counted, "sift")->line, 5);
    assert_string_equal(symbol_called(counted, "sift")->file, "Mill.hs");
}

static void shares_that_round_to_zero_stay_with_their_caller(void **state)
{
    g_autoptr(Profile) profile = read_fixture_with(
        "ghc/percentages.prof", "1   46.1   59.3    46.1", "1   44.1   59.3    46.1");
    g_autofree char *folded = folded_text(profile);
    assert_contains(folded, "the_sieve;sift;[not listed] 8020");
    assert_near(profile->total, 401000, 1e-6);
    assert_no_damage(profile);
}

static void a_cut_report_of_ghc_warns(void **state)
{
    g_autoptr(Profile) ticks = read_fixture_before("ghc/ticks.prof", "   the_sieve");
    assert_non_null(find_note(ticks, NOTE_DAMAGE, "52.7% of the stated total"));
    assert_near(ticks->total, 427000, 0);
    g_autoptr(Profile) shares = read_fixture_before("ghc/percentages.prof", "   the_sieve");
    assert_non_null(find_note(shares, NOTE_DAMAGE, "46% of the weight"));
    assert_changed_fixture_refused("ghc/ticks.prof", "427 ticks", "0 ticks", "--metric alloc");
}

static void instruments_has_several_units(void **state)
{
    assert_reads_as(DEEP_COPY "1,50 min  100,0%\t30,00 s\t \tmain\n"
                              "1,00 min  \xE2\x80\x87"
                              "66,6%\t1,00 min\t \t fire\n",
                    "instruments", "main 30000\nmain;fire 60000\n");
    assert_reads_as(DEEP_COPY "2.00 Kc  100.0%\t-\t \tmain\n2.00 Kc  100.0%\t2.00 Kc\t \t fire\n",
                    "instruments", "main;fire 2000\n");
    assert_reads_as("Running Time\tSelf (ms)\t\tSymbol Name\n7.0ms  99.9%\t7\t \tmain\n",
                    "instruments", "main 7\n");
    assert_fixture_metric("instruments/allocations.txt", "count", 30, "allocations");
    g_autoptr(Profile) profile = read_fixture("instruments/time.txt", (ReadOptions){0});
    assert_kind(profile, "Main Thread", KIND_COMMAND);
}

static void rows_that_were_folded_away_are_not_self(void **state)
{
    assert_damaged(DEEP_COPY "900.00 ms  100.0%\t100.00 ms\t \tmain\n",
                   "main 100\nmain;[not listed] 800\n", "89% of the weight", 0);
}

static void a_tree_that_is_inverted_or_has_no_tabs_is_refused(void **state)
{
    assert_changed_fixture_refused("instruments/time.txt", "\t", "    ", "lost its tabs");
    assert_refused(DEEP_COPY "1.20 s  100.0%\t1.20 s\t \theat\n1.20 s  100.0%\t0 s\t \t main\n",
                   (ReadOptions){0}, "Invert Call Tree");
}

static void a_column_after_the_names_of_instruments_is_passed_over(void **state)
{
    g_autoptr(Profile) profile =
        read_text("Weight\tSymbol Name\tSelf Weight\n5 ms\tmain\t2 ms\n3 ms\t work\t3 ms\n");
    assert_folded(profile, "main 2\nmain;work 3\n");
}

static void imports_of_two_processes_at_once_keep_their_own_times(void **state)
{
    g_autoptr(Profile) profile =
        read_text("import time: self [us] | cumulative | imported package\n"
                  "import time: self [us] | cumulative | imported package\n" IMPORT(400, 400, "  a")
                      IMPORT(500, 500, "  a") IMPORT(100, 500, "b") IMPORT(100, 600, "b"));
    assert_folded(profile, "a 900\nb 200\n");
    assert_non_null(find_note(profile, NOTE_DAMAGE, "imported at once"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pastes_and_damage_do_no_harm),
        cmocka_unit_test(imports_whose_importer_never_ended_are_truncated),
        cmocka_unit_test(what_the_program_prints_among_imports_is_no_damage),
        cmocka_unit_test(ghc_has_time_allocation_and_entries),
        cmocka_unit_test(shares_that_round_to_zero_stay_with_their_caller),
        cmocka_unit_test(a_cut_report_of_ghc_warns),
        cmocka_unit_test(instruments_has_several_units),
        cmocka_unit_test(rows_that_were_folded_away_are_not_self),
        cmocka_unit_test(a_tree_that_is_inverted_or_has_no_tabs_is_refused),
        cmocka_unit_test(a_column_after_the_names_of_instruments_is_passed_over),
        cmocka_unit_test(imports_of_two_processes_at_once_keep_their_own_times),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
