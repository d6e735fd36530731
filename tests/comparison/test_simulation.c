/* How often the verdict is wrong, on seeded recordings of a made-up program.
 *
 * With a number of trials as its argument, it prints the table of docs/comparing.md instead. */
#include "tests/comparison/runs.h"

enum { STAGES = 6, LEAVES = 36, SAMPLES = 2000 };

#define DRIFT 0.2   /* the slowest run takes this much longer than the fastest */
#define JITTER 0.03 /* the deviation of one function's speed against the others' */

static double normal(GRand *dice)
{
    return sqrt(-2 * log(1 - g_rand_double(dice))) * cos(2 * G_PI * g_rand_double(dice));
}

static int poisson(GRand *dice, double mean)
{
    int count = 0;
    double sum = -log(1 - g_rand_double(dice));
    for (; sum < mean; count++)
        sum -= log(1 - g_rand_double(dice));
    return count;
}

static GPtrArray *record(GRand *dice, const double shares[LEAVES], int runs)
{
    GPtrArray *texts = g_ptr_array_new_with_free_func(g_free);
    for (int run = 0; run < runs; run++) {
        const double speed = 1 + DRIFT * g_rand_double(dice);
        GString *text = g_string_new(NULL);
        for (int leaf = 0; leaf < LEAVES; leaf++) {
            const double mean = SAMPLES * shares[leaf] * speed * (1 + JITTER * normal(dice));
            g_string_append_printf(text, "main;stage%d;leaf%d %d\n", leaf % STAGES, leaf,
                                   poisson(dice, mean));
        }
        g_ptr_array_add(texts, g_string_free(text, false));
    }
    g_ptr_array_add(texts, NULL);
    return texts;
}

typedef struct {
    double moved; /* percent of the trials: grew or shrank */
    double found; /* grew, with the planted function as the first cause */
} Rates;

/* The functions' shares fall off as 1, 1/2, 1/3. Any one of them gains `planted` of the total. */
static Rates simulate(int runs, double planted, int trials)
{
    g_autoptr(GRand) dice = g_rand_new_with_seed((guint32)(runs * 100 + planted * 100));
    double sum = 0;
    for (int leaf = 0; leaf < LEAVES; leaf++)
        sum += 1.0 / (leaf + 1);
    Rates rates = {0};
    for (int trial = 0; trial < trials; trial++) {
        double shares[LEAVES];
        for (int leaf = 0; leaf < LEAVES; leaf++)
            shares[leaf] = 1 / sum / (leaf + 1);
        g_autoptr(GPtrArray) before = record(dice, shares, runs);
        const int slow = g_rand_int_range(dice, 0, LEAVES);
        shares[slow] += planted;
        g_autoptr(GPtrArray) after = record(dice, shares, runs);
        g_auto(Compared) compared =
            compare_runs((const char *const *)before->pdata, (const char *const *)after->pdata);
        const Verdict verdict = compared.comparison->verdict;
        const Cause *cause = verdict_cause(compared.comparison);
        g_autofree char *name = g_strdup_printf("leaf%d", slow);
        rates.moved += (verdict == VERDICT_GREW || verdict == VERDICT_SHRANK) * 100.0 / trials;
        if (verdict == VERDICT_GREW && cause &&
            g_str_equal(profile_symbol(compared.after, cause->function)->name, name))
            rates.found += 100.0 / trials;
    }
    return rates;
}

static const int RUN_COUNTS[] = {1, 3, 6};

static void like_runs_seldom_raise_an_alarm(void **state)
{
    for (size_t i = 0; i < G_N_ELEMENTS(RUN_COUNTS); i++)
        assert_near(simulate(RUN_COUNTS[i], 0, 300).moved, 0, 5);
}

static void a_planted_tenth_is_found_and_named(void **state)
{
    assert_near(simulate(1, 0.1, 100).found, 100, 15);
    assert_near(simulate(3, 0.1, 100).found, 100, 5);
}

static void print_table(int trials)
{
    print_message("| runs a side | false alarms | 5%% | 10%% | 20%% |\n");
    for (size_t i = 0; i < G_N_ELEMENTS(RUN_COUNTS); i++) {
        const int runs = RUN_COUNTS[i];
        print_message("| %d | %.1f%% | %.0f%% | %.0f%% | %.0f%% |\n", runs,
                      simulate(runs, 0, trials).moved, simulate(runs, 0.05, trials).found,
                      simulate(runs, 0.1, trials).found, simulate(runs, 0.2, trials).found);
    }
}

int main(int argc, char **argv)
{
    if (argc > 1) {
        print_table((int)g_ascii_strtoll(argv[1], NULL, 10));
        return 0;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(like_runs_seldom_raise_an_alarm),
        cmocka_unit_test(a_planted_tenth_is_found_and_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
