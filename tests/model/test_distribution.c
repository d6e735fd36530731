/* Percentiles in bounded memory. */
#include "model/compare.h"
#include "tests/support.h"

static void percentiles_are_within_a_hundredth_of_the_nearest_rank(void **state)
{
    enum { COUNT = 20000 };
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(Distribution) whole = distribution_new();
    g_autoptr(Distribution) half = distribution_new();
    g_autofree double *values = g_new(double, COUNT);
    for (size_t i = 0; i < COUNT; i++) {
        values[i] = pow(10, g_rand_double_range(random, -3, 3));
        distribution_add_value(i % 2 ? whole : half, i % 2 ? values[i] : values[i] * 1000, 1);
    }
    distribution_add(whole, half, 0.001);
    qsort(values, COUNT, sizeof *values, compare_doubles);
    for (size_t rank = 1; rank <= COUNT; rank += 137)
        assert_near(distribution_percentile(whole, 100.0 * (double)rank / COUNT) / values[rank - 1],
                    1, 0.01);
    assert_near(distribution_percentile(whole, 100) / values[COUNT - 1], 1, 1e-12);
    assert_true(whole->buckets->len < COUNT / 3);
}

static void small_whole_values_are_exact(void **state)
{
    g_autoptr(Distribution) values = distribution_new();
    assert_true(isnan(distribution_percentile(values, 50)));
    for (int value = 0; value < 100; value++)
        distribution_add_value(values, value, 10);
    assert_near(distribution_percentile(values, 1), 0, 0);
    assert_near(distribution_percentile(values, 50), 49, 0);
    assert_near(distribution_percentile(values, 99.9), 99, 0);
    assert_near(distribution_sum(values), 49500, 0);
}

static void a_histogram_gives_upper_bounds(void **state)
{
    g_autoptr(Distribution) values = distribution_new();
    distribution_add_range(values, (Bucket){512, 1024, 10});
    distribution_add_range(values, (Bucket){1024, INFINITY, 1});
    distribution_add_range(values, (Bucket){8, 16, 89});
    assert_near(distribution_percentile(values, 89), 16, 0);
    assert_near(distribution_percentile(values, 99), 1024, 0);
    assert_true(isinf(distribution_percentile(values, 100)));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(percentiles_are_within_a_hundredth_of_the_nearest_rank),
        cmocka_unit_test(small_whole_values_are_exact),
        cmocka_unit_test(a_histogram_gives_upper_bounds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
