/* Student's t, against its tables and its closed forms. */
#include "analysis/runs/statistics.h"
#include "tests/support.h"

static void quantiles_are_those_of_the_tables(void **state)
{
    static const struct {
        double freedom;
        double at_5;
        double at_1;
        double at_0_1;
    } rows[] = {
        {1, 12.706, 63.657, 636.619}, {2, 4.303, 9.925, 31.599},   {3, 3.182, 5.841, 12.924},
        {5, 2.571, 4.032, 6.869},     {10, 2.228, 3.169, 4.587},   {30, 2.042, 2.750, 3.646},
        {120, 1.980, 2.617, 3.373},   {1000, 1.962, 2.581, 3.300},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        assert_near(student_quantile(0.05, rows[i].freedom), rows[i].at_5, 5e-4);
        assert_near(student_quantile(0.01, rows[i].freedom), rows[i].at_1, 5e-4);
        assert_near(student_quantile(0.001, rows[i].freedom), rows[i].at_0_1, 5e-4);
    }
}

static void one_and_two_degrees_have_closed_forms(void **state)
{
    for (int power = -12; power <= 12; power++) {
        const double t = pow(2, power);
        const double cauchy = 2 * atan(1 / t) / G_PI;
        const double root = sqrt(2 + t * t);
        assert_near(student_tails(t, 1) / cauchy, 1, 1e-10);
        assert_near(student_tails(t, 2) * root * (root + t) / 2, 1, 1e-10);
    }
}

static void the_quantile_inverts_the_tails_at_any_degrees(void **state)
{
    for (int step = 0; step < 70; step++) {
        const double freedom = pow(1.1, step);
        assert_near(student_tails(student_quantile(0.05, freedom), freedom), 0.05, 1e-11);
    }
    assert_near(student_tails(0, 7.5), 1, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(quantiles_are_those_of_the_tables),
        cmocka_unit_test(one_and_two_degrees_have_closed_forms),
        cmocka_unit_test(the_quantile_inverts_the_tails_at_any_degrees),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
