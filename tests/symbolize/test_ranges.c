/* Ranges and address spaces, against a plain array of every address. */
#include "symbolize/address_space.h"
#include "symbolize/ranges.h"
#include "tests/support.h"

enum { ADDRESSES = 200, ROUNDS = 200 };

static Range any_range(GRand *dice)
{
    const int start = g_rand_int_range(dice, 0, ADDRESSES);
    const int size = g_rand_int_range(dice, 0, 40);
    return (Range){.start = (uint64_t)start, .end = (uint64_t)MIN(start + size, ADDRESSES)};
}

static void the_highest_rank_wins_an_overlap(void **state)
{
    g_autoptr(GRand) dice = g_rand_new_with_seed(1);
    for (uint32_t round = 0; round < ROUNDS; round++) {
        uint32_t expected[ADDRESSES + 1];
        memset(expected, 0xff, sizeof expected);
        Ranges *ranges = ranges_new();
        for (uint32_t i = 0; i < round % 30; i++) {
            Range range = any_range(dice);
            range.item = range.rank = i;
            ranges_add(ranges, range);
            for (uint64_t address = range.start; address < range.end; address++)
                expected[address] = i;
        }
        ranges_seal(ranges);
        for (uint64_t address = 0; address <= ADDRESSES; address++)
            assert_int_equal(ranges_find(ranges, address), expected[address]);
        ranges_free(ranges);
    }
}

static void an_open_range_stops_at_the_next(void **state)
{
    Ranges *ranges = ranges_new();
    ranges_add(ranges, (Range){30, 35, .item = 3});
    ranges_add(ranges, (Range){10, 100, .item = 1, .is_open = true});
    ranges_add(ranges, (Range){10, 100, .item = 2, .is_open = true});
    ranges_seal(ranges);
    assert_int_equal(ranges_find(ranges, 29), 1);
    assert_int_equal(ranges_find(ranges, 30), 3);
    assert_int_equal(ranges_find(ranges, 35), NO_RANGE);
    ranges_free(ranges);
}

static void a_mapping_replaces_what_it_covers(void **state)
{
    g_autoptr(GRand) dice = g_rand_new_with_seed(2);
    g_autoptr(GArray) space = address_space_new();
    const Binary binary = {0};
    uint64_t expected[ADDRESSES] = {0};
    for (uint64_t round = 1; round < ROUNDS; round++) {
        const Range range = any_range(dice);
        address_space_map(space, (Mapping){range.start, range.end, round, &binary, ""});
        for (uint64_t address = 0; address < ADDRESSES; address++) {
            if (address >= range.start && address < range.end)
                expected[address] = round;
            const Mapping *mapping = address_space_find(space, address);
            assert_int_equal(mapping ? mapping->bias : 0, expected[address]);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_highest_rank_wins_an_overlap),
        cmocka_unit_test(an_open_range_stops_at_the_next),
        cmocka_unit_test(a_mapping_replaces_what_it_covers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
