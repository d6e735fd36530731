/* Units, and numbers as they are written. */
#include "tests/support.h"

#define assert_written(number, expected)                                                           \
    do {                                                                                           \
        const __typeof__(number) number_ = (number);                                               \
        assert_string_equal(number_.text, expected);                                               \
    } while (0)

static void spellings_of_a_unit_are_one_pointer(void **state)
{
    assert_ptr_equal(unit_canonical("Nanoseconds"), unit_canonical("ns"));
    assert_ptr_equal(unit_canonical("us"), unit_canonical(UNIT_MICROSECONDS));
    assert_ptr_equal(unit_canonical(""), unit_canonical(UNIT_SAMPLES));
    assert_string_equal(unit_canonical(" page (4k) "), "page [4k]");
    assert_near(unit_seconds(unit_canonical("msec")), 1e-3, 0);
    assert_near(unit_seconds("cycles"), 0, 0);
}

static void rates_of_one_thing_convert(void **state)
{
    assert_near(unit_factor("ops/ms", "ops/s"), 1000, 0);
    assert_near(unit_factor("KiB/sec", "bytes/s"), 1024, 0);
    assert_near(unit_factor("ops/min", "ops/s"), 1.0 / 60, 1e-15);
    assert_near(unit_factor("ops/s", "bytes/s"), 0, 0);
    assert_near(unit_factor("ops/s", "s"), 0, 0);
}

static void plain_numbers_have_fifteen_digits_and_no_exponent(void **state)
{
    assert_written(number_plain(-0.0), "0");
    assert_written(number_plain(-1234.5), "-1234.5");
    assert_written(number_plain(0.1 + 0.2), "0.3");
    assert_written(number_plain(1e-7), "0.0000001");
    assert_written(number_plain(1.0 / 3), "0.333333333333333");
    assert_written(number_plain(999999999999999), "999999999999999");
    assert_written(number_plain(1234567890123456789.0), "1234567890123460000");
}

static void plain_numbers_read_back(void **state)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < 5000; i++) {
        const double value = pow(10, g_rand_double_range(random, -300, 300));
        const PlainNumber plain = number_plain(value);
        assert_int_equal(strspn(plain.text, "0123456789."), strlen(plain.text));
        assert_near(g_ascii_strtod(plain.text, NULL) / value, 1, 1e-14);
    }
}

static void numbers_for_people_are_grouped_and_scaled(void **state)
{
    assert_written(number_grouped(999), "999");
    assert_written(number_grouped(-1234567.891), "-1,234,567.89");
    assert_written(number_grouped(0.25), "0.25");
    assert_written(number_short(2500000), "2.5M");
    assert_written(number_with_unit(1972988148, UNIT_NANOSECONDS), "1.97 s");
    assert_written(number_with_unit(999999, UNIT_NANOSECONDS), "1 ms");
    assert_written(number_with_unit(3e6, UNIT_NANOSECONDS), "3 ms");
    assert_written(number_with_unit(12 << 20, UNIT_BYTES), "12 MiB");
    assert_written(number_with_unit(24.8e9, "cycles"), "24.8 G cycles");
    assert_written(number_with_unit(2357, UNIT_SAMPLES), "2,357 samples");
    assert_written(number_with_unit(1, UNIT_SAMPLES), "1 sample");
}

static void a_share_is_not_rounded_to_nothing(void **state)
{
    assert_written(number_percent(0), "0.0%");
    assert_written(number_percent(0.001), "<0.1%");
    assert_written(number_percent(32.65), "32.7%");
    assert_written(number_percent(100), "100%");
    assert_written(number_change(13.44), "+13.4");
    assert_written(number_change(-0.2), "−0.2");
    assert_written(number_change(-0.01), "0.0");
    assert_written(number_change(12345.6), "+12,346");
}

static void ticks_keep_their_digits_and_no_idle_zeros(void **state)
{
    assert_written(number_tick(2500, UNIT_MILLISECONDS), "2.5 s");
    assert_written(number_tick(0.1 + 0.15, UNIT_SECONDS), "250 ms");
    assert_written(number_tick(12.345, UNIT_SECONDS), "12.345 s");
    assert_written(number_tick(40000, "cycles"), "40k");
    assert_written(number_tick(3 << 19, UNIT_BYTES), "1.5 MiB");
    assert_written(number_tick(2500, UNIT_PERCENT), "2,500%");
    assert_written(number_tick(0, UNIT_SECONDS), "0");
}

static void a_margin_says_how_many_digits_a_value_has(void **state)
{
    assert_written(number_with_margin(848.4e6, 63.2e6, UNIT_NANOSECONDS), "848 ± 63 ms");
    assert_written(number_with_margin(1217, 193, UNIT_MILLISECONDS), "1.22 ± 0.19 s");
    assert_written(number_with_margin(1204.17, 31.4, UNIT_SAMPLES), "1,204 ± 31");
    assert_written(number_with_margin(12.17, 1.23, UNIT_SAMPLES), "12.2 ± 1.2");
    assert_written(number_with_margin(9.2013e9, 4e7, "cycles"), "9.20 ± 0.04 G");
    assert_written(number_with_margin(32.65, 4, UNIT_PERCENT), "33 ± 4%");
    assert_written(number_with_margin(1204, NAN, UNIT_SAMPLES), "1,204");
    assert_written(number_weight(9.2e9, "cycles", 1e10), "9.20 G");
    assert_written(number_weight(1204, "cycles", 1e4), "1,204");
}

static void a_change_past_a_doubling_is_a_factor(void **state)
{
    assert_written(number_growth(13.44, 10, 50), "+13.4%");
    assert_written(number_growth(-100, 10, 0), "−100.0%");
    assert_written(number_growth(3800, 10, 390), "39 times");
    assert_written(number_growth(3800, 0, 380), "38 times the total");
    assert_written(number_growth(427, 1, 4275), "4.3 times the total");
    assert_written(number_growth(102, 0, 102), "+102.0%");
    assert_written(number_interval(-0.5, 17.71), "−0.5 to +17.7");
    assert_written(number_growth_interval(3800, 10, 390, 3000, 4600), "31 to 47 times");
    assert_written(number_growth_interval(300, 0, 30, 250, 350), "2.5 to 3.5 times");
    assert_written(number_growth_interval(10, 10, 11, 5, 15), "+5.0 to +15.0");
    assert_written(number_interval(NAN, NAN), "");
}

static void one_event_is_singular(void **state)
{
    assert_string_equal(number_with_unit(1, UNIT_EVENTS).text, "1 event");
    assert_string_equal(number_with_unit(2, UNIT_EVENTS).text, "2 events");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(spellings_of_a_unit_are_one_pointer),
        cmocka_unit_test(rates_of_one_thing_convert),
        cmocka_unit_test(plain_numbers_have_fifteen_digits_and_no_exponent),
        cmocka_unit_test(plain_numbers_read_back),
        cmocka_unit_test(numbers_for_people_are_grouped_and_scaled),
        cmocka_unit_test(a_share_is_not_rounded_to_nothing),
        cmocka_unit_test(ticks_keep_their_digits_and_no_idle_zeros),
        cmocka_unit_test(a_margin_says_how_many_digits_a_value_has),
        cmocka_unit_test(a_change_past_a_doubling_is_a_factor),
        cmocka_unit_test(one_event_is_singular),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
