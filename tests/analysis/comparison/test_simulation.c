/* How often the verdict is wrong, on seeded recordings of a made-up program.
 *
 * With a number of trials as its argument, it prints the table of docs/comparing.md instead. */
#include "analysis/distributions.h"
#include "tests/analysis/comparison/runs.h"

enum { STAGES = 6, LEAVES = 36, SAMPLES = 2000, DEEP_WRAPPERS = 12, BENCHMARKS = 10 };

#define DRIFT 0.2   /* the slowest run takes this much longer than the fastest */
#define JITTER 0.03 /* the deviation of one function's speed against the others' */

typedef enum { PLAIN, DEEP, MOVED, LUMPY, SUITE, WAITING, TAIL } Scenario;

typedef struct {
    const char *name;
    Scenario scenario;
    int runs;
} Case;

static const Case CASES[] = {
    {"CPU samples", PLAIN, 1},   {"CPU samples", PLAIN, 3},    {"CPU samples", PLAIN, 5},
    {"deep stacks", DEEP, 5},    {"moved work", MOVED, 5},     {"lumpy samples", LUMPY, 1},
    {"lumpy samples", LUMPY, 5}, {"a suite of ten", SUITE, 5}, {"runs that wait", WAITING, 5},
    {"latencies", TAIL, 1},      {"latencies", TAIL, 5},
};

/* One side of a trial. */
typedef struct {
    GRand *dice;
    Scenario scenario;
    Side side;
    int slow; /* the leaf that gains `planted` of the total */
    double planted;
    double load; /* by how much of its running the program waits for a CPU */
} Program;

static double normal(GRand *dice)
{
    return sqrt(-2 * log(1 - g_rand_double(dice))) * cos(2 * G_PI * g_rand_double(dice));
}

static double exponential(GRand *dice)
{
    return -log(1 - g_rand_double(dice));
}

static int poisson(GRand *dice, double mean)
{
    int count = 0;
    for (double sum = exponential(dice); sum < mean; count++)
        sum += exponential(dice);
    return count;
}

/* They fall off as 1, 1/2, 1/3. */
static double share_of(int leaf)
{
    double sum = 0;
    for (int i = 0; i < LEAVES; i++)
        sum += 1.0 / (i + 1);
    return 1 / sum / (leaf + 1);
}

/* Where work moves, the heaviest stage is renamed, and the second leaf gets another caller. */
static void append_stack(GString *text, const Program *program, int leaf)
{
    const bool has_moved = program->scenario == MOVED && program->side == AFTER;
    const int stage = has_moved && leaf == 1 ? 2 : leaf % STAGES;
    g_string_append_printf(text, "main;%s%d", has_moved && stage == 0 ? "phase" : "stage", stage);
    for (int depth = 0; program->scenario == DEEP && depth < DEEP_WRAPPERS; depth++)
        g_string_append_printf(text, ";call%d_%d", depth, leaf % (STAGES * (1 + depth / 3)));
    g_string_append_printf(text, ";leaf%d", leaf);
}

/* A lumpy sample weighs five plain ones on average, and the weights are spread exponentially. */
enum { LUMP = 5 };

static double weigh(const Program *program, double mean)
{
    if (program->scenario != LUMPY)
        return poisson(program->dice, mean);
    double weight = 0;
    for (int left = poisson(program->dice, mean / LUMP); left > 0; left--)
        weight += LUMP * exponential(program->dice);
    return round(weight);
}

/* In a run that waits, every third leaf sleeps, and a machine's speed does not change that. */
static void write_stacks(GString *text, const Program *program, double speed)
{
    const double load = program->load * 2 * g_rand_double(program->dice);
    for (int leaf = 0; leaf < LEAVES; leaf++) {
        const bool sleeps = program->scenario == WAITING && leaf % 3 == 0;
        const double share = share_of(leaf) + (leaf == program->slow ? program->planted : 0);
        const double mean =
            SAMPLES * share * (sleeps ? 1 : speed) * (1 + JITTER * normal(program->dice));
        append_stack(text, program, leaf);
        g_string_append_printf(text, "%s %.0f\n", sleeps ? ";" NAME_ASLEEP : "",
                               weigh(program, mean));
        if (program->scenario != WAITING || sleeps)
            continue;
        append_stack(text, program, leaf);
        g_string_append_printf(text, ";" NAME_RUNNABLE " %.0f\n", weigh(program, mean * load));
    }
}

/* All that is planted goes to one request in fifty, so the median stays as it is. */
static void write_latencies(GString *text, const Program *program, double speed)
{
    enum { ONE_IN = 50 };
    const double spread = 0.4 * (1 + 2 * JITTER * normal(program->dice));
    for (int i = 0; i < SAMPLES; i++) {
        const bool stalls = g_rand_int_range(program->dice, 0, ONE_IN) == 0;
        const double value = 1000 * speed * exp(spread * normal(program->dice));
        g_string_append_printf(text, "%.0f\n",
                               value * (stalls ? 1 + ONE_IN * program->planted : 1));
    }
}

static Profile *record(const Program *program, int runs)
{
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    for (int run = 0; run < runs; run++) {
        GString *text = g_string_new(NULL);
        (program->scenario == TAIL ? write_latencies : write_stacks)(
            text, program, 1 + DRIFT * g_rand_double(program->dice));
        g_ptr_array_add(texts, g_string_free(text, false));
    }
    g_ptr_array_add(texts, NULL);
    Profile *mean = mean_of((const char *const *)texts->pdata);
    mean->lump = program->scenario == LUMPY ? 2 * LUMP : 0;
    if (program->scenario == WAITING)
        metric_set_name(&mean->metric, SPAN(METRIC_NAME_ELAPSED));
    if (program->scenario == TAIL)
        tabulate_percentiles(mean, false);
    return mean;
}

typedef struct {
    double moved; /* grew or shrank */
    double found; /* grew, with the planted function or p99 as the first cause */
} Rates;

/* Each is 0 or 1. */
static Rates try_benchmark(GRand *dice, Case tried, double planted)
{
    const int slow = g_rand_int_range(dice, 0, LEAVES);
    Program program = {dice, tried.scenario, BEFORE, slow, 0, g_rand_double(dice)};
    g_autoptr(Profile) before = record(&program, tried.runs);
    program = (Program){dice, tried.scenario, AFTER, slow, planted, g_rand_double(dice)};
    g_autoptr(Profile) after = record(&program, tried.runs);
    g_autoptr(Comparison) comparison = compare_profiles_with(
        before, after, (CompareOptions){.siblings = tried.scenario == SUITE ? BENCHMARKS - 1 : 0});
    const Cause *cause = verdict_cause(comparison);
    const NumberText name =
        tried.scenario == TAIL ? number_printf("p99") : number_printf("leaf%d", slow);
    return (Rates){verdict_has_moved(comparison->verdict),
                   comparison->verdict == VERDICT_GREW && cause &&
                       g_str_equal(profile_symbol(after, cause->function)->name, name.text)};
}

/* In percent of the trials. In a suite, an alarm in any benchmark is one. */
static Rates simulate(Case tried, double planted, int trials)
{
    g_autoptr(GRand) dice =
        g_rand_new_with_seed((guint32)(tried.scenario * 1000 + tried.runs * 100 + planted * 100));
    Rates rates = {0};
    for (int trial = 0; trial < trials; trial++) {
        Rates one = try_benchmark(dice, tried, planted);
        for (int i = 1; tried.scenario == SUITE && planted == 0 && i < BENCHMARKS; i++)
            one.moved = fmax(one.moved, try_benchmark(dice, tried, 0).moved);
        rates.moved += one.moved * 100 / trials;
        rates.found += one.found * 100 / trials;
    }
    return rates;
}

static void like_runs_seldom_raise_an_alarm(void **state)
{
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++)
        assert_near(simulate(CASES[i], 0, CASES[i].scenario == SUITE ? 40 : 100).moved, 0, 5);
}

static void a_planted_fifth_is_found_and_named(void **state)
{
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        if (CASES[i].runs > 1 || CASES[i].scenario == PLAIN)
            assert_near(simulate(CASES[i], 0.2, 30).found, 100, 15);
    }
}

static void print_table(int trials)
{
    for (const Case *each = CASES; each < CASES + G_N_ELEMENTS(CASES); each++) {
        print_message("| %s | %d | %.1f%% | %.0f%% | %.0f%% | %.0f%% |\n", each->name, each->runs,
                      simulate(*each, 0, trials).moved, simulate(*each, 0.05, trials).found,
                      simulate(*each, 0.1, trials).found, simulate(*each, 0.2, trials).found);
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
        cmocka_unit_test(a_planted_fifth_is_found_and_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
