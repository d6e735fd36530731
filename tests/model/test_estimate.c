#include "model/calls.h"
#include "tests/support.h"

static SymbolId function(Profile *profile, const char *name)
{
    return symbols_intern(profile->symbols, span_of(name), KIND_UNSTATED);
}

static void state_function(Profile *profile, const char *name, double self, double total,
                           double calls)
{
    const FunctionWeight weight = {function(profile, name), self, total, calls};
    g_array_append_val(profile->stated, weight);
}

static void state_call(Profile *profile, const char *caller, const char *callee, double weight,
                       double count)
{
    const CallWeight call = {function(profile, caller), function(profile, callee), weight, count};
    g_array_append_val(profile->calls, call);
}

static bool estimate(Profile *profile)
{
    const bool has_cycle = profile_estimate_stacks(profile);
    profile_sum(profile);
    return has_cycle;
}

static void a_function_is_shared_as_its_calls_weigh(void **state)
{
    g_autoptr(Profile) profile = profile_of_input(input_new("input"));
    state_function(profile, "knead", 40, 80, 2);
    state_function(profile, "sift", 40, 40, 2);
    state_call(profile, "bread", "knead", 50, 1);
    state_call(profile, "bread", "knead", 10, 0);
    state_call(profile, "cake", "knead", 20, 1);
    state_call(profile, "knead", "sift", 40, 2);
    assert_false(estimate(profile));
    assert_folded(profile,
                  "bread;knead 30\nbread;knead;sift 30\ncake;knead 10\ncake;knead;sift 10\n");
    assert_non_null(find_note(profile, NOTE_LIMIT, "estimate"));
}

static void counts_serve_where_calls_have_no_weight(void **state)
{
    g_autoptr(Profile) profile = profile_of_input(input_new("input"));
    state_function(profile, "knead", 40, NAN, 4);
    state_call(profile, "bread", "knead", NAN, 3);
    assert_false(estimate(profile));
    assert_folded(profile, "bread;knead 30\nknead 10\n");
    assert_near(g_array_index(profile->calls, CallWeight, 0).weight, 30, 0);
    assert_near(weight_of(profile, "knead").total, 40, 0);
}

/* A search from the heaviest call would reach `store` through `parse`, and cut the heavy call. */
static void a_cycle_is_cut_at_its_lightest_call(void **state)
{
    g_autoptr(Profile) profile = profile_of_input(input_new("input"));
    state_function(profile, "parse", 60, 61, 1);
    state_function(profile, "store", 0, 900, 2);
    state_function(profile, "flush", 40, 900, 2);
    state_call(profile, "main", "parse", 61, 1);
    state_call(profile, "main", "store", 39, 1);
    state_call(profile, "parse", "flush", 1, 1);
    state_call(profile, "store", "flush", 39, 1);
    state_call(profile, "flush", "store", 0.5, 1);
    assert_true(estimate(profile));
    assert_folded(profile, "main;parse 60\nmain;parse;flush 1\nmain;store;flush 39\n");
    assert_near(weight_of(profile, "store").total, 40, 0);
}

static Profile *random_calls(guint32 seed, int function_count, int call_count)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    Profile *profile = profile_of_input(input_new("input"));
    for (int i = 0; i < function_count; i++)
        state_function(profile, number_plain(i).text, g_rand_int_range(random, 0, 4), 1e9, 0);
    for (int i = 0; i < call_count; i++) {
        const CallWeight call = {(SymbolId)g_rand_int_range(random, 0, function_count),
                                 (SymbolId)g_rand_int_range(random, 0, function_count),
                                 g_rand_int_range(random, 0, 9), g_rand_int_range(random, 0, 3)};
        g_array_append_val(profile->calls, call);
    }
    return profile;
}

static void assert_conserves(Profile *profile)
{
    g_autofree FunctionWeight *before = functions_by_symbol(profile);
    profile->total = 0;
    for (SymbolId id = 0; id < profile->symbols->count; id++)
        profile->total += before[id].self;
    estimate(profile);
    assert_in_range(profile->tree->count, 1,
                    1 + MAX_SHARED_PATHS + profile->symbols->count + profile->calls->len);
    for (guint i = 0; i < profile->stated->len; i++)
        assert_true(g_array_index(profile->stated, FunctionWeight, i).total <= profile->total);
    g_array_set_size(profile->stated, 0);
    g_autofree FunctionWeight *after = functions_by_symbol(profile);
    for (SymbolId id = 0; id < profile->symbols->count; id++)
        assert_near(after[id].self, before[id].self, 1e-9);
}

static void any_calls_keep_each_self_weight(void **state)
{
    for (guint32 seed = 0; seed < 200; seed++) {
        g_autoptr(Profile) profile = random_calls(seed, 1 + (int)seed % 23, (int)seed % 61);
        assert_conserves(profile);
    }
}

static void an_exponential_number_of_paths_gives_a_bounded_tree(void **state)
{
    g_autoptr(Profile) profile = random_calls(1, 300, 6000);
    assert_conserves(profile);
    assert_true(profile->tree->count > MAX_SHARED_PATHS / 4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_function_is_shared_as_its_calls_weigh),
        cmocka_unit_test(counts_serve_where_calls_have_no_weight),
        cmocka_unit_test(a_cycle_is_cut_at_its_lightest_call),
        cmocka_unit_test(any_calls_keep_each_self_weight),
        cmocka_unit_test(an_exponential_number_of_paths_gives_a_bounded_tree),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
