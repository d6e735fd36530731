#include "tests/checks.h"

#define EVENTS "a 1200\nb 34\n"

static void every_separator_gives_the_same_rows(void **state)
{
    static const char *const texts[] = {
        "Event,Count\na,1200\nb,34\n",
        "Event;Count\na;1200\nb;34\n",
        "Event\tCount\na\t1200\nb\t34\n",
        "COUNT,EVENT\n1200,a\n34,b\n",
        "\"Event\",\"Count\"\n\"a\",\"1,200\"\n\"b\",\"34\"\n",
        "sep=;\nEvent;Count;\na;1 200;\n;;\nb;34;\n",
        "| Event | Count |\n|:--|--:|\n| `a` | **1200** |\n| b | 34 |\n",
        "Event | Count\n------+------\n a | 1200\n b | 34\n(2 rows)\n",
        "||Event||Count||\n|a|1200|\n|b|34|\n",
        ",Event,Count\n0,a,1000\n1,b,34\n2,a,200\n",
        "PID,Event,Count\n7,a,1200\n8,b,34\n",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_autoptr(Profile) profile = read_text(texts[i]);
        assert_string_equal(profile->input->format, "table");
        assert_folded(profile, EVENTS);
        assert_true(span_is_caseless(span_of(profile->metric.name), "count"));
        assert_int_equal(profile->input->notes->len, 0);
    }
}

static void tables_survive_pasting(void **state)
{
    assert_survives_pasting("Event,Count\na,1200\nb,34\n", "table", EVENTS);
    assert_survives_pasting("| Event | Count |\n|---|---|\n| a | 1200 |\n| b | 34 |\n", "table",
                            EVENTS);
    assert_reads_as("Event,Count\na,5\n\nThanks\n", "table", "a 5\n");
}

static void ragged_blanks_separate_only_by_name(void **state)
{
    const char *text = "Event  Count\npage in and out  12\nswitch over there  30\n";
    assert_refused(text, (ReadOptions){0}, "blanks between columns");
    assert_folds_with(text, (ReadOptions){.format = "table"},
                      "page in and out 12\nswitch over there 30\n");
}

static void names_keep_what_they_hold(void **state)
{
    assert_reads_as("| Task | Count |\n|-|-|\n| \\<idle\\> | 3 |\n| a\\|b | 2 |\n| __x__ | 1 |\n",
                    "table", "<idle> 3\n__x__ 1\na|b 2\n");
    assert_reads_as("Function,Calls\n\"f(\"\"a\"\", b)\",3\n\"two\nlines\",2\n", "table",
                    "f(\"a\", b) 3\ntwo lines 2\n");
    assert_reads_as("name\tself\ttotal\n'=1+1\t3\t3\ntotal\t2\t2\n", "table", "=1+1 3\ntotal 2\n");
}

static void the_stated_total_settles_the_mark(void **state)
{
    assert_reads_as("Total: 3.580\nTask\tTime\na\t1.234\nb\t1.446\nc\t900\n", "table",
                    "a 1234\nb 1446\nc 900\n");
    assert_reads_as("Task\tTime\na\t1.234\nb\t900\nTotal\t901.234\n", "table", "a 1.234\nb 900\n");
}

static void other_cells_settle_the_mark(void **state)
{
    assert_reads_as("Task\tTime\na\t1.234\nb\t1.000.000\n", "table", "a 1234\nb 1000000\n");
    assert_reads_as("Task\tTime\na\t1,234\nb\t0,5\n", "table", "a 1.234\nb 0.5\n");
    assert_reads_as("Task\tCount\na\t1.234\nb\t2.345\n", "table", "a 1234\nb 2345\n");
    assert_reads_as("Task\tTime\tLoad\na\t1.234\t0,5\nb\t2.345\t1,5\n", "table",
                    "a 1234\nb 2345\n");
    assert_reads_as("Task\tTime\na\t5.033E+1\nb\t2\n", "table", "a 50.33\nb 2\n");
}

static void an_open_mark_warns_until_it_is_named(void **state)
{
    const char *text = "Task\tTime\na\t1.234\nb\t2.345\n";
    assert_damaged(text, "a 1.234\nb 2.345\n", "--decimal-mark", 2);
    g_autoptr(Profile) settled = read_text_with(text, (ReadOptions){.decimal_mark = ','});
    assert_folded(settled, "a 1234\nb 2345\n");
    assert_int_equal(settled->input->notes->len, 0);
}

static void totals_are_no_rows(void **state)
{
    assert_reads_as("Event,Count\na,1\nb,3\nTOTAL,4\n", "table", "a 1\nb 3\n");
    assert_reads_as("Function,Calls\na,1\nb,3\nsum,4\n", "table", "a 1\nb 3\n");
    assert_reads_as("Function,Calls\na,1\nb,3\nsum,9\n", "table", "a 1\nb 3\nsum 9\n");
    assert_damaged("Event,Count\na,10\nb,30\nc,5\nYhteensä,45\n", "Yhteensä 45\na 10\nb 30\nc 5\n",
                   "sum of the others", 0);
    assert_reads_as("Event,Count\na,100\nb,307\nc,50\nYhteensä,457\n", "table",
                    "a 100\nb 307\nc 50\n");
    assert_damaged("Event,Count\na,64\nb,64\nc,128\nd,256\n", "a 64\nb 64\nc 128\nd 256\n",
                   "sum of the others", 0);
    g_autoptr(Profile) partial = read_text("Event,Count\na,1\nb,3\nTotal,10\n");
    assert_near(partial->total, 10, 0);
    assert_non_null(find_note(partial, NOTE_DAMAGE, "add up to 4, but the stated total is 10"));
}

static void a_title_is_no_greeting(void **state)
{
    g_autoptr(Profile) titled = read_text("Events on cpu0,\n\nEvent,Count\na,1\nb,3\n");
    assert_string_equal(titled->input->title, "Events on cpu0");
    g_autoptr(Profile) greeted = read_text("Hi all,\n\nEvent,Count\na,1\nb,3\n");
    assert_null(greeted->input->title);
}

static void columns_are_metrics_with_units(void **state)
{
    const char *text =
        "ENDTIME_us,Task,Max (ms),Size,Time\n9001,a,7,1 KiB,1.5 s\n9002,b,9,512 B,250 ms\n";
    g_autoptr(Profile) size = read_text_with(text, (ReadOptions){.metric = "size"});
    assert_metrics(size, "Time Max (ms) Size");
    assert_folded(size, "a 1\nb 0.5\n");
    g_autoptr(Profile) time = read_text(text);
    assert_string_equal(time->metric.unit, "s");
    assert_near(time->total, 1.75, 0);
    g_autoptr(Profile) longest = read_text_with(text, (ReadOptions){.metric = "Max (ms)"});
    assert_string_equal(longest->metric.unit, "ms");
    assert_true(isnan(longest->total));
}

static void a_total_beside_self_includes_callees(void **state)
{
    const char *text = "Function,Total Time,Self Time\nmain,10,1\nload,9,9\n";
    assert_reads_as(text, "table", "load 9\nmain 1\n");
    g_autoptr(Profile) inclusive = read_text_with(text, (ReadOptions){.metric = "Total Time"});
    assert_true(inclusive->table->overlapping);
}

static void further_tables_are_noted(void **state)
{
    assert_damaged("Event,Count\na,1\nb,2\n\nTask,Count\nx,5\n", "a 1\nb 2\n", "first table", 5);
    assert_damaged("Before:\nEvent,Count\na,1\nb,2\n\nAfter:\nEvent,Count\na,5\n", "a 6\nb 2\n",
                   "--baseline", 6);
    g_autoptr(Profile) both = read_text("cpu0\nEvent,Count\na,1\nb,2\n\ncpu1\nEvent,Count\na,5\n");
    assert_folded(both, "a 6\nb 2\n");
    assert_null(both->input->title);
    assert_non_null(find_note(both, NOTE_LIMIT, "added up"));
}

static void faults_are_named(void **state)
{
    const ReadOptions none = {0};
    assert_refused("Event,Count\na,1,234\nb,12\n", none, "input:2: this row has 3 cells");
    assert_refused("Event,Count\na,1\nb,-3\n", none, "input:3: column “Count” has a negative");
    assert_refused("Task,Time\na,1 s\nb,3 kg\n", none, "input:3: “3 kg” is not in s");
    assert_refused("Task\tTime\na\t1.5\nb\t2,5\n", none, "--decimal-mark");
    assert_refused("Event,Count\na,1\nc,2\n\"b,3\n", none,
                   "input:4: a quoted cell is never closed");
    assert_refused("Event,Count\n", none, "too few rows");
    assert_refused("CPU,Count\n0,12\n1,30\n", none, "--from table");
    assert_folds_with("CPU,Count\n0,12\n1,30\n", (ReadOptions){.format = "table"}, "0 12\n1 30\n");
    assert_damaged("Event,Count\na,1\nb,lots\nc,2\n", "a 1\nc 2\n", "1 line", 3);
}

static void an_announced_header_may_look_like_code(void **state)
{
    assert_reads_as("| what | =A1 |\n|---|---|\n| a | 1 |\n| b | 2 |\n", "table", "a 1\nb 2\n");
    assert_reads_as("| =A1 | count |\n|---|---|\n| a | 1 |\n| b | 2 |\n", "table", "a 1\nb 2\n");
    assert_folds_with("Function,n=10,n=100\na,1,30\nb,2,40\n", (ReadOptions){.metric = "n=100"},
                      "a 30\nb 40\n");
}

static void markdown_entities_are_their_characters(void **state)
{
    assert_reads_as("| name | count |\n|---|---|\n| f&lt;T&amp;&gt; | 1 |\n| g | 2 |\n", "table",
                    "f<T&> 1\ng 2\n");
}

static void cells_that_do_not_add_up_are_named(void **state)
{
    assert_refused("name,time\na,5 ms\nb,7\n", (ReadOptions){0}, "input:3: “7” has no unit");
    assert_damaged("name,count,bytes\na,1,5\nb,2,many\nc,3,6\n", "a 1\nb 2\nc 3\n",
                   "cells of “bytes”", 3);
}

static void statistics_of_one_name_are_not_added(void **state)
{
    const char *text = "name,mean,max,min\na,1,4,0.5\nb,7,8,6\na,3,9,2\n";
    assert_reads_as(text, "table", "a 2\nb 7\n");
    assert_damaged("name,calls,mean\na,1,1\nb,7,7\na,90,3\n", "a 2\nb 7\n", "such as “a”", 0);
    assert_folds_with(text, (ReadOptions){.metric = "max"}, "a 9\nb 8\n");
    assert_folds_with(text, (ReadOptions){.metric = "min"}, "a 0.5\nb 6\n");
}

static void an_unreadable_first_row_is_no_header(void **state)
{
    assert_damaged("Job,Count\ndial,failed\nring,~20\nwait,8\nhang,3\n", "hang 3\nwait 8\n",
                   "2 lines", 2);
    assert_damaged("ring,5\ndial,failed\nwait,8\nhang,3\n", "hang 3\nwait 8\n", "1 line", 1);
    assert_survives_pasting("Host,north\nEvent,Count\na,1200\nb,34\n", "table", EVENTS);
}

static void text_among_rows_warns(void **state)
{
    assert_damaged("Event,Count\na,1\n\nsome were lost\nb,2\nc,3\n", "a 1\nb 2\nc 3\n", "1 line",
                   4);
    assert_damaged("Event,Count\na,1\nb,2\n\nc 3\n", "a 1\nb 2\n", "1 line", 5);
}

static void wrapped_rows_warn(void **state)
{
    assert_damaged("name,count,user,system,idle\n"
                   "a-name-so-long-that-a-mailer-wraps-its-row-in-the-middle,12,3\n"
                   "4,5,6\n"
                   "b,7,8,9,1\n",
                   "4 5\na-name-so-long-that-a-mailer-wraps-its-row-in-the-middle 12\nb 7\n",
                   "seem to be wrapped", 3);
    assert_reads_as("name,count,user\na,1\nb,2\nc,3,4\n", "table", "a 1\nb 2\nc 3\n");
}

static void durations_are_seconds(void **state)
{
    assert_reads_as("Stage,Elapsed\na,2m10s\nb,1h 1m\nc,0:02:05\nd,1:00.5\ne,3m\nf,500ms\n",
                    "table", "a 130\nb 3660\nc 125\nd 60.5\ne 180\nf 0.5\n");
    assert_reads_as("Stage,Took\na,0:02:10\nb,1:00:05\n", "table", "a 130\nb 3605\n");
    assert_reads_as("Stage   Time\na       0:02:10\nb       1:00:05\n", "table", "a 130\nb 3605\n");
    assert_reads_as("Time,Task,Bytes\n10:00:01,a,2\n10:00:02,b,3\n", "table", "a 2\nb 3\n");
}

static void three_decimals_are_a_fraction_of_times_and_shares(void **state)
{
    assert_survives_pasting("Task,Wait (s)\na,20.500\nb,4\n", "table", "a 20.5\nb 4\n");
    assert_survives_pasting("Task\tPercent\na\t20.500\nb\t4\n", "table", "a 20.5\nb 4\n");
    assert_damaged("name\tlatency_us\na\t12.040\nb\t770\nc\t1.125\n", "a 12.04\nb 770\nc 1.125\n",
                   "--decimal-mark", 2);
    assert_damaged("name\tMB\na\t12.040\nb\t770\n", "a 12.04\nb 770\n", "--decimal-mark", 2);
    assert_reads_as("Name\tAnzahl\na\t12.040\nb\t770\n", "table", "a 12040\nb 770\n");
    assert_damaged("Task\tWait (s)\na\t20.500\nb\t4\n", "a 20.5\nb 4\n", "--decimal-mark", 2);
}

static void a_constant_column_gives_no_names(void **state)
{
    assert_reads_as("Category,Zone,Count\ncpu,a,1200\ncpu,b,34\n", "table", EVENTS);
}

static void values_keep_their_spread(void **state)
{
    g_autoptr(Profile) profile = read_text("| Command | Mean [ms] | Relative |\n|-|-|-|\n"
                                           "| a | 40.5 ± 1.5 | 1.00 |\n"
                                           "| b | 1.2 s +/- 30 ms | 29.6 ± 1.3 |\n"
                                           "| c | 200 ± 5% | 4.9 |\n");
    assert_folded(profile, "a 40.5\nb 1200\nc 200\n");
    assert_near(table_spread(profile->table, 0, 0).deviation, 1.5, 1e-9);
    assert_near(table_spread(profile->table, 1, 0).deviation, 30, 1e-9);
    assert_near(table_spread(profile->table, 2, 0).deviation, 10, 1e-9);

    g_autoptr(Profile) columns =
        read_text("name,mean,stddev,user\na,0.5,0.04,0.1\nb,0.7,0.02,0.2\n");
    assert_folded(columns, "a 0.5\nb 0.7\n");
    assert_near(table_spread(columns->table, 1, 0).deviation, 0.02, 0);
}

static void minutes_are_no_minimum(void **state)
{
    g_autoptr(Profile) profile = read_text("name,Mean (min)\na,10\na,30\nb,5\n");
    assert_folded(profile, "a 20\nb 5\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_separator_gives_the_same_rows),
        cmocka_unit_test(tables_survive_pasting),
        cmocka_unit_test(ragged_blanks_separate_only_by_name),
        cmocka_unit_test(names_keep_what_they_hold),
        cmocka_unit_test(the_stated_total_settles_the_mark),
        cmocka_unit_test(other_cells_settle_the_mark),
        cmocka_unit_test(an_open_mark_warns_until_it_is_named),
        cmocka_unit_test(totals_are_no_rows),
        cmocka_unit_test(a_title_is_no_greeting),
        cmocka_unit_test(columns_are_metrics_with_units),
        cmocka_unit_test(a_total_beside_self_includes_callees),
        cmocka_unit_test(further_tables_are_noted),
        cmocka_unit_test(faults_are_named),
        cmocka_unit_test(an_announced_header_may_look_like_code),
        cmocka_unit_test(markdown_entities_are_their_characters),
        cmocka_unit_test(cells_that_do_not_add_up_are_named),
        cmocka_unit_test(statistics_of_one_name_are_not_added),
        cmocka_unit_test(an_unreadable_first_row_is_no_header),
        cmocka_unit_test(text_among_rows_warns),
        cmocka_unit_test(wrapped_rows_warn),
        cmocka_unit_test(durations_are_seconds),
        cmocka_unit_test(three_decimals_are_a_fraction_of_times_and_shares),
        cmocka_unit_test(a_constant_column_gives_no_names),
        cmocka_unit_test(values_keep_their_spread),
        cmocka_unit_test(minutes_are_no_minimum),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
