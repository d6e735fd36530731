#include "tests/checks.h"

static void keys_become_one_stack(void **state)
{
    const char *text = "@[, , idle]: 1\n"
                       "@[\n    vfs_read+12\n    do_syscall_64+4\n, \n    read+7\n, cat]: 5\n"
                       "@[cat, \n    read+7\n, \n    vfs_read+1\n    do_syscall_64+4\n]: 2\n";
    assert_survives_pasting(text, "bpftrace", "cat;read;do_syscall_64;vfs_read 7\nidle 1\n");
    g_autoptr(Profile) profile = read_text(text);
    assert_kind(profile, "vfs_read", KIND_KERNEL);
    assert_kind(profile, "read", KIND_UNSTATED);
    assert_kind(profile, "cat", KIND_COMMAND);
}

static void frames_lose_addresses_and_offsets(void **state)
{
    assert_reads_as("@[\n\t7f792b5dc2ad operator+(A, B)+13 (/lib/liba.so)\n"
                    "    load+4@/src/a.c:12\n    0x55f088f1b49b\n]: 3\n@[]: 1\n",
                    "bpftrace", "0x55f088f1b49b;load;operator+(A, B) 3\n[unknown] 1\n");
}

static void each_map_is_a_metric_and_stacks_come_first(void **state)
{
    const char *text = "@calls: 7\n@start[12]: 9000\n@us[\n    a+1\n]: 4\n@x[\n    b+1\n]: 5\n";
    g_autoptr(Profile) profile = read_text(text);
    assert_metrics(profile, "@calls @start @us @x");
    assert_string_equal(profile->metric, "@us");
    assert_folded(profile, "a 4\n");
    assert_folds_with(text, (ReadOptions){.metric = "x"}, "b 5\n");
    assert_folds_with(text, (ReadOptions){.metric = "@start"}, "12 9000\n");
    assert_refused(text, (ReadOptions){.metric = "y"}, "no metric");
}

static void plain_keys_make_a_table(void **state)
{
    const char *text = "@s[a, 1]: count 2, average 3, total 6\n"
                       "@s[b[0]]: { .count = 1, .average = 4, .total = 4 }\n";
    assert_survives_pasting(text, "bpftrace", "a, 1 6\nb[0] 4\n");
    g_autoptr(Profile) profile = read_text(text);
    assert_false(profile->table->ordered);
}

static void histograms_keep_their_order(void **state)
{
    g_autoptr(Profile) profile = read_text("@ns[sda]:\n[512, 1K)   1 |@   |\n[1K, 2K)    0 |    |\n"
                                           "[2K, ...)   4 |@@@@|\n\n@ns[sdb]:\n[1]  9 |@|\n"
                                           "@ns[sda]:\n(..., 0)    2 |@@  |\n[512, 1K)   1 |@|\n");
    assert_metrics(profile, "@ns[sda] @ns[sdb]");
    assert_true(profile->table->ordered);
    static const char *const labels[] = {"(..., 0)", "[512, 1K)", "[1K, 2K)", "[2K, ...)"};
    static const double counts[] = {2, 2, 0, 4};
    for (size_t row = 0; row < G_N_ELEMENTS(labels); row++) {
        assert_string_equal(profile_symbol(profile, table_row_at(profile->table, row)->name)->name,
                            labels[row]);
        assert_near(table_value(profile->table, row, 0), counts[row], 0);
    }
    assert_non_null(find_note(profile, NOTE_LIMIT, "added up"));
}

static void a_histogram_weighs_its_stack(void **state)
{
    assert_reads_as("@[\n    a+1\n]:\n[0]  2 |@@|\n[1]  3 |@@@|\n", "bpftrace", "a 5\n");
}

static void damage_is_reported(void **state)
{
    assert_damaged("@[\n    a+1\n]: 1\n@[\n    b+1\n", "a 1\n", "no value", 5);
    assert_damaged("    b+1\n]: 2\n@[\n    a+1\n]: 1\n", "a 1\n", "1 line", 2);
    assert_damaged("@[a]: 1\n@[b]: -4\n", "a 1\n", "1 line", 2);
    assert_refused("@someone: 5\nplease look\n", (ReadOptions){0}, "no format");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keys_become_one_stack),
        cmocka_unit_test(frames_lose_addresses_and_offsets),
        cmocka_unit_test(each_map_is_a_metric_and_stacks_come_first),
        cmocka_unit_test(plain_keys_make_a_table),
        cmocka_unit_test(histograms_keep_their_order),
        cmocka_unit_test(a_histogram_weighs_its_stack),
        cmocka_unit_test(damage_is_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
