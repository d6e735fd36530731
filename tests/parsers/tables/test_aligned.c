#include "parsers/tables/aligned.h"
#include "tests/checks.h"

#define SYSCALLS                                                                                   \
    "% time     seconds  usecs/call     calls    errors syscall\n"                                 \
    "------ ----------- ----------- --------- --------- ----------------\n"                        \
    " 75.00    0.300000         100      3000        12 read\n"                                    \
    " 25.00    0.100000           5     20000           close\n"                                   \
    "------ ----------- ----------- --------- --------- ----------------\n"                        \
    "100.00    0.400000          17     23000        12 total\n"

/* `expected` has the cells joined by `|`. */
static void assert_splits(const char *header, const char *body, const char *line,
                          const char *expected)
{
    AlignedColumns columns;
    assert_true(aligned_columns_find(span_of(header), span_of(body), &columns));
    Span cells[MAX_ALIGNED_COLUMNS];
    assert_int_not_equal(aligned_split(&columns, span_of(line), cells), ALIGNED_NO_FIT);
    g_autoptr(GString) joined = g_string_new(NULL);
    for (size_t i = 0; i < columns.count; i++)
        span_append(g_string_append(joined, i > 0 ? "|" : ""), cells[i]);
    assert_string_equal(joined->str, expected);
}

static void cells_belong_to_the_heading_above(void **state)
{
    const char *header = "   calls  own time  errors name";
    const char *body = "      12    1.5 µs       3 open\n"
                       "     400   20.0 µs         operator new\n";
    assert_splits("% time  errors call", "------  ------ ----\n  0.00         open\n100.00\n",
                  "% time  errors call", "% time|errors|call");
    assert_splits(header, body, header, "calls|own time|errors|name");
    assert_splits(header, body, "     400   20.0 µs         operator new",
                  "400|20.0 µs||operator new");
    assert_splits(header, body, "123456789/100      2.5       7 <built-in sum>",
                  "123456789/100|2.5|7|<built-in sum>");
}

static void system_calls_rank_by_time(void **state)
{
    g_autoptr(Profile) profile = read_text(SYSCALLS);
    assert_folded(profile, "close 0.1\nread 0.3\n");
    assert_string_equal(profile->metric.unit, "s");
    assert_int_equal(profile->input->notes->len, 0);
    assert_folds_with(SYSCALLS, (ReadOptions){.metric = "errors"}, "read 12\n");
    assert_folds_with(SYSCALLS, (ReadOptions){.format = "table"}, "close 0.1\nread 0.3\n");
}

static void system_calls_follow_any_output(void **state)
{
    g_autoptr(GString) text = repeat(g_string_new(NULL), "row,17\n", 40);
    assert_reads_as(g_string_append(text, SYSCALLS)->str, "table", "close 0.1\nread 0.3\n");
}

static void quick_system_calls_rank_by_count(void **state)
{
    assert_reads_as("% time     seconds  usecs/call     calls    errors syscall\n"
                    "  0.00    0.000000           0         6           mmap\n"
                    "  0.00    0.000000           0         2         1 stat\n"
                    "100.00    0.000000           0         8         1 total\n",
                    "table", "mmap 6\nstat 2\n");
}

static void a_second_listing_of_pprof_is_not_added(void **state)
{
    const char *top = "(pprof) top\n"
                      "Showing nodes accounting for 30ms, 75.00% of 40ms total\n"
                      "Showing top 1 nodes out of 9\n"
                      "      flat  flat%   sum%        cum   cum%\n"
                      "      30ms 75.00% 75.00%       30ms 75.00%  main.sum\n";
    g_autofree char *twice = g_strconcat(top, top, NULL);
    assert_damaged(twice, "main.sum 30\n", "first table", 9);
}

static void pprof_lists_part_of_its_total(void **state)
{
    g_autoptr(Profile) profile =
        read_text("File: shop\nType: inuse_space\n"
                  "Showing nodes accounting for 2560kB, 62.50% of 4MB total\n"
                  "Dropped 3 nodes (cum <= 20kB)\n"
                  "      flat  flat%   sum%        cum   cum%\n"
                  "    2048kB 50.00% 50.00%     2560kB 62.50%  main.(*Cart).grow\n"
                  "     0.5MB 12.50% 62.50%      512kB 12.50%  main.pad (inline)\n"
                  "         0     0% 62.50%     2560kB 62.50%  main.main\n");
    assert_folded(profile, "main.(*Cart).grow 2048\nmain.pad 512\n");
    assert_metrics(profile, "flat flat% cum cum%");
    assert_near(profile->total, 4096, 0);
    assert_string_equal(profile->metric.unit, "KiB");
    assert_null(find_note(profile, NOTE_DAMAGE, ""));
}

static void counts_under_a_banner(void **state)
{
    g_autoptr(Profile) profile = read_text("Tracing 9 functions... Hit Ctrl-C to end.\n\n"
                                           "FUNC                 COUNT\n"
                                           "vfs_open                12\n"
                                           "operator delete          5\n"
                                           "vfs_statx_with_a_long_name 7\n"
                                           "vfs_read               400\n"
                                           "Detaching...\n");
    assert_folded(profile,
                  "operator delete 5\nvfs_open 12\nvfs_read 400\nvfs_statx_with_a_long_name 7\n");
    assert_int_equal(profile->input->notes->len, 0);
}

static void other_aligned_text_is_refused(void **state)
{
    assert_refused("City       Founded  Country\nOslo          1040  Norway\n"
                   "Lima          1535  Peru\n",
                   (ReadOptions){0}, "no format");
    assert_refused("Max wall time    none    seconds\nMax files        1024    files\n"
                   "Max locks          64    locks\n",
                   (ReadOptions){0}, "input");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cells_belong_to_the_heading_above),
        cmocka_unit_test(system_calls_rank_by_time),
        cmocka_unit_test(system_calls_follow_any_output),
        cmocka_unit_test(quick_system_calls_rank_by_count),
        cmocka_unit_test(a_second_listing_of_pprof_is_not_added),
        cmocka_unit_test(pprof_lists_part_of_its_total),
        cmocka_unit_test(counts_under_a_banner),
        cmocka_unit_test(other_aligned_text_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
