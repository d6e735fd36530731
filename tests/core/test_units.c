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

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(spellings_of_a_unit_are_one_pointer),
        cmocka_unit_test(plain_numbers_have_fifteen_digits_and_no_exponent),
        cmocka_unit_test(plain_numbers_read_back),
        cmocka_unit_test(numbers_for_people_are_grouped_and_scaled),
        cmocka_unit_test(a_share_is_not_rounded_to_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
