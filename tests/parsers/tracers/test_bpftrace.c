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
    assert_string_equal(profile->metric.name, "@us");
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
    g_autoptr(Profile) profile =
        read_text_with("@ns[sda]:\n[512, 1K)   1 |@   |\n[1K, 2K)    0 |    |\n"
                       "[2K, ...)   4 |@@@@|\n\n@ns[sdb]:\n[1]  9 |@|\n"
                       "@ns[sda]:\n(..., 0)    2 |@@  |\n[512, 1K)   1 |@|\n",
                       (ReadOptions){.metric = "@ns[sda]"});
    assert_metrics(profile, "@ns @ns[sda] @ns[sdb]");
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
    assert_damaged("    b+1\n]: 2\n@[\n    a+1\n]: 1\n", "a 1\n", "2 lines", 1);
    assert_damaged("@[a]: 1\n@[b]: -4\n", "a 1\n", "1 line", 2);
    assert_refused("@someone: 5\nplease look\n", (ReadOptions){0}, "no format");
}

static void source_lines_are_no_part_of_a_name(void **state)
{
    g_autoptr(Profile) profile = read_text("@[\n    [inlined] hash@/go/kv@v1.2/map.go:31\n"
                                           "    get+9@/go/kv@v1.2/db.go:8\n    put@plt+4\n]: 6\n");
    assert_folded(profile, "put@plt;get;hash 6\n");
    const Symbol *hash = symbol_called(profile, "hash");
    assert_true(hash->is_inlined);
    assert_string_equal(symbol_source(hash), "/go/kv@v1.2/map.go");
    assert_int_equal(hash->line, 31);
    assert_int_equal(symbol_called(profile, "get")->line, 8);
}

static void a_record_is_a_key_like_a_tuple(void **state)
{
    assert_survives_pasting("@[{ .name = tar, .kernel = \n    vfs_read+2\n    do_syscall_64+1\n"
                            ", .user = \n    copy+7\n, .cpu = 3 }]: 4\n"
                            "@[{ .user = \n    walk+1\n }]: 9\n",
                            "bpftrace", "tar;3;copy;do_syscall_64;vfs_read 4\nwalk 9\n");
}

static void raw_addresses_have_no_symbol(void **state)
{
    g_autoptr(Profile) profile = read_text("@[\n    decade+1\n, \n7f10c2a4\n4011d6\n]: 2\n");
    assert_folded(profile, "4011d6;7f10c2a4;decade 2\n");
    assert_kind(profile, "4011d6", KIND_NO_SYMBOL);
    assert_int_equal(profile->input->notes->len, 0);
}

static void a_script_may_print_headings_but_not_stray_data(void **state)
{
    g_autoptr(Profile) profile =
        read_text("Attaching 2 probes...\n09:00:01\n@a[x]: 1\nSlowest:\n09:00:02\n@b[y]: 2\n");
    assert_int_equal(profile->input->notes->len, 0);
    assert_damaged("@a[x]: 1\na[y]: 2\n", "x 1\n", "1 line", 2);
    assert_damaged("@[\n    long_na\nme+1\n]: 2\n", "me;long_na 2\n", "wrapped", 3);
}

static void a_histogram_has_a_series_for_each_key(void **state)
{
    const char *text = "@io_us[a]:\n[1]  1 |@|\n[2K, 4K)  3 |@@@|\n\n@io_us[b]:\n[2K, 4K)  1 |@|\n"
                       "[4K, ...)  1 |@|\n";
    g_autoptr(Profile) profile = read_text(text);
    assert_folded(profile, "[1] 1\n[2K, 4K) 4\n[4K, ...) 1\n");
    assert_near(table_row_at(profile->table, 1)->parameter, 2048, 0);
    assert_string_equal(profile->distributions->unit, UNIT_MICROSECONDS);
    const Series *series = (const Series *)profile->distributions->series->data;
    assert_near(distribution_percentile(series[0].values, 25), 2, 0);
    assert_near(distribution_percentile(series[0].values, 50), 4096, 0);
    assert_true(isinf(distribution_percentile(series[1].values, 100)));

    g_autoptr(Profile) told = read_text_with(text, (ReadOptions){.unit = "ns"});
    assert_string_equal(told->distributions->unit, UNIT_NANOSECONDS);
    assert_string_equal(told->metric.unit, UNIT_EVENTS);
}

static void assert_prints(const char *text, const char *folded, NoteKind kind, const char *note)
{
    g_autoptr(Profile) profile = read_text(text);
    assert_folded(profile, folded);
    assert_non_null(find_note(profile, kind, note));
}

#define PRINT(a, b) "@[a]: " #a "\n@[b]: " #b "\n\n"
#define STACK(offset, value) "@[\n    f+" #offset "\n]: " #value "\n"

static void prints_add_up_only_if_the_map_was_cleared(void **state)
{
    assert_prints(PRINT(1, 10) PRINT(2, 20) "@[c]: 1\n" PRINT(3, 30) "@[c]: 1\n" PRINT(3, 30),
                  "a 3\nb 30\nc 1\n", NOTE_LIMIT, "last one");
    assert_prints(PRINT(1, 10) PRINT(2, 20) PRINT(1, 25), "a 4\nb 55\n", NOTE_LIMIT, "added up");
    assert_prints(PRINT(1, 2) "@[a]: 1\n", "a 2\nb 2\n", NOTE_LIMIT, "added up");
    assert_prints(PRINT(1, 1) "@[a]: 1\n\n@[a]: 1\n", "a 3\nb 1\n", NOTE_LIMIT, "added up");
    assert_prints(PRINT(1, 10) PRINT(2, 20), "a 2\nb 20\n", NOTE_DAMAGE, "could be either");
    assert_prints(PRINT(9, 9) PRINT(9, 9) PRINT(9, 9), "a 27\nb 27\n", NOTE_DAMAGE, "either");
    assert_prints("@:\n[1] 4 |@|\n[2, 4) 5 |@|\n\n@:\n[1] 6 |@|\n[2, 4) 5 |@|\n",
                  "[1] 6\n[2, 4) 5\n", NOTE_DAMAGE, "last one");
}

static void stacks_are_printed_again_too(void **state)
{
#define STACKS STACK(1, 2) STACK(5, 3) STACK(5, 4) STACK(9, 4)
    g_autoptr(Profile) once = read_text(STACKS);
    assert_folded(once, "f 13\n");
    assert_int_equal(once->input->notes->len, 0);
    assert_prints(STACKS STACKS, "f 13\n", NOTE_LIMIT, "last one");
    assert_prints(STACKS STACK(1, 1), "f 14\n", NOTE_LIMIT, "added up");
}

static void a_map_named_for_a_mean_is_not_added_up(void **state)
{
    g_autoptr(Profile) profile = read_text(
        "@avg_us[read]: 30\n@avg_us[write]: 50\n\n@avg_us[read]: 20\n@avg_us[write]: 40\n");
    assert_int_equal(profile->metric.kind, METRIC_READING);
    assert_string_equal(profile->metric.unit, UNIT_MICROSECONDS);
    assert_true(isnan(profile->total));
    assert_near(table_value(profile->table, 0, profile->table->chosen), 20, 0);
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
        cmocka_unit_test(source_lines_are_no_part_of_a_name),
        cmocka_unit_test(a_record_is_a_key_like_a_tuple),
        cmocka_unit_test(raw_addresses_have_no_symbol),
        cmocka_unit_test(a_script_may_print_headings_but_not_stray_data),
        cmocka_unit_test(a_histogram_has_a_series_for_each_key),
        cmocka_unit_test(prints_add_up_only_if_the_map_was_cleared),
        cmocka_unit_test(stacks_are_printed_again_too),
        cmocka_unit_test(a_map_named_for_a_mean_is_not_added_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
