/* The rows of a distribution, after all that may change its values. */
#include "tests/program.h"

#define DISKS                                                                                      \
    "disk = sda\n     usecs : count     distribution\n  8 -> 15 : 10 |*   |\n 16 -> 31 : 20 |**  " \
    "|\n\n"                                                                                        \
    "disk = sdb\n     usecs : count     distribution\n 16 -> 31 : 5  |*   |\n 64 -> 127 : 7 |**  " \
    "|\n"

static void a_selection_of_series_is_counted_anew(void **state)
{
    write_file("disks", DISKS);
    assert_prints("flamepress fold disks --focus sdb --quiet", "[16, 32) µs 5\n[64, 128) µs 7\n");
    assert_fails("flamepress table disks --focus sdc", 1, "the selection keeps nothing");
}

static void values_in_two_units_are_counted_in_one(void **state)
{
    assert_int_equal(g_mkdir("runs", 0777), 0);
    write_file("runs/1", "600 us\n700 us\n1500 us\n");
    write_file("runs/2", "1.5 ms\n1.6 ms\n3 ms\n");
    assert_prints("flamepress table --merge runs/1 runs/2 --quiet",
                  "name\tcount\n[512, 1024) µs\t2\n[1024, 2048) µs\t3\n[2048, 4096) µs\t1\n");
    assert_prints("flamepress table runs --quiet | cut -f 1,2",
                  "name\tcount\n[512, 1024) µs\t1\n[1024, 2048) µs\t1.5\n[2048, 4096) µs\t0.5\n");
}

static void rows_that_still_hold_stay_as_they_were_printed(void **state)
{
    write_file("disks", DISKS);
    assert_prints("flamepress fold disks disks --per 2 --quiet",
                  "16–31 µs 25\n64–127 µs 7\n8–15 µs 10\n");
}

static void chosen_rows_are_no_chosen_values(void **state)
{
    write_file("values", "1\n20\n300\n");
    assert_prints("flamepress fold values --focus 256 --quiet", "[256, 512) 1\n");
    assert_fails("flamepress distribution values --focus 256", 2, "no names to select by");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_selection_of_series_is_counted_anew),
        scratch_test(values_in_two_units_are_counted_in_one),
        scratch_test(rows_that_still_hold_stay_as_they_were_printed),
        scratch_test(chosen_rows_are_no_chosen_values),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
