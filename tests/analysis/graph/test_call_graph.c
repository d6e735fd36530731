#include "analysis/graph/neighbours.h"
#include "analysis/selection/selection.h"
#include "export/dot.h"
#include "tests/support.h"

#include <glib/gstdio.h>

#define RECURSIVE "main;f;g;f;g;leaf 50\nmain;f 30\nmain;g 20\n"

static Shortlist *list_all(const Profile *profile, const Comparison *comparison)
{
    return shortlist_new((ShortlistRequest){profile, comparison, .max_count = MAX_SHORTLIST});
}

/* Of all functions but `hidden`, which may be NULL. */
static CallGraph *graph_without(const Profile *profile, const Comparison *comparison,
                                const char *hidden)
{
    g_autoptr(Shortlist) shortlist = list_all(profile, comparison);
    bool is_shown[MAX_SHORTLIST];
    for (size_t i = 0; i < shortlist->functions->len; i++)
        is_shown[i] = g_strcmp0(shortlist_function(shortlist, i)->symbol->name, hidden) != 0;
    return call_graph_new(shortlist, is_shown);
}

static const char *name_at(const CallGraph *graph, size_t function)
{
    return graph->functions[function].symbol->name;
}

/* Zeros if there is none. */
static GraphFunction function_named(const CallGraph *graph, const char *name)
{
    for (size_t i = 0; i < graph->function_count; i++) {
        if (g_str_equal(name_at(graph, i), name))
            return graph->functions[i];
    }
    return (GraphFunction){0};
}

static GraphCall call_between(const CallGraph *graph, const char *caller, const char *callee)
{
    for (size_t i = 0; i < graph->call_count; i++) {
        if (g_str_equal(name_at(graph, graph->calls[i].caller), caller) &&
            g_str_equal(name_at(graph, graph->calls[i].callee), callee))
            return graph->calls[i];
    }
    return (GraphCall){0};
}

static void assert_recursive_example(const Profile *profile)
{
    g_autoptr(CallGraph) graph = graph_without(profile, NULL, NULL);
    assert_near(function_named(graph, "f").weight.total, 80, 0);
    assert_near(function_named(graph, "f").weight.self, 30, 0);
    assert_near(function_named(graph, "g").weight.total, 70, 0);
    assert_near(function_named(graph, "main").weight.self, 0, 0);
    assert_near(call_between(graph, "main", "f").weight, 80, 0);
    assert_near(call_between(graph, "main", "g").weight, 20, 0);
    assert_near(call_between(graph, "f", "g").weight, 50, 0);
    assert_near(call_between(graph, "g", "f").weight, 50, 0);
    assert_near(call_between(graph, "g", "leaf").weight, 50, 0);
    assert_int_equal(graph->call_count, 5);
}

static void recursion_counts_each_stack_once(void **state)
{
    g_autoptr(Profile) profile = read_text(RECURSIVE);
    assert_recursive_example(profile);
}

static void a_reversed_profile_has_the_same_calls(void **state)
{
    g_autoptr(Profile) profile = read_text(RECURSIVE);
    assert_true(selection_apply(&(Selection){.reverse = true}, profile, NULL));
    assert_recursive_example(profile);
}

static void calls_jump_hidden_functions(void **state)
{
    g_autoptr(Profile) profile = read_text(RECURSIVE);
    g_autoptr(CallGraph) graph = graph_without(profile, NULL, "f");
    assert_near(call_between(graph, "main", "g").weight, 70, 0);
    assert_true(call_between(graph, "main", "g").is_indirect);
    assert_near(call_between(graph, "g", "g").weight, 50, 0);
    assert_true(call_between(graph, "g", "g").is_indirect);
    assert_false(call_between(graph, "g", "leaf").is_indirect);
}

static void a_trickle_round_a_direct_call_is_not_counted_in_it(void **state)
{
    g_autoptr(Profile) profile = read_text("main;work 1000\nmain;rare;work 1\n");
    g_autoptr(CallGraph) graph = graph_without(profile, NULL, "rare");
    assert_near(call_between(graph, "main", "work").weight, 1000, 0);
    assert_false(call_between(graph, "main", "work").is_indirect);
}

/* Goes through every stack by itself. */
static double count_slowly(const CallGraph *graph, const GraphCall *call)
{
    const Profile *profile = graph->profile;
    double sum = 0;
    for (NodeId leaf = 1; leaf < profile->tree->count; leaf++) {
        const Symbol *callee = NULL;
        bool is_made = false;
        for (NodeId at = leaf; at != ROOT; at = profile_node(profile, at)->parent) {
            const Symbol *frame = profile_frame(profile, at);
            is_made |= frame == graph->functions[call->caller].symbol &&
                       callee == graph->functions[call->callee].symbol;
            if (!call->is_indirect || function_named(graph, frame->name).symbol)
                callee = frame;
        }
        sum += is_made ? profile_node(profile, leaf)->self : 0;
    }
    return sum;
}

static void any_choice_of_functions_is_counted_exactly(void **state)
{
    for (uint32_t seed = 1; seed <= 25; seed++) {
        g_autofree char *text = random_folded(seed, 30);
        g_autoptr(Profile) profile = read_text(text);
        g_autoptr(Shortlist) shortlist =
            shortlist_new((ShortlistRequest){profile, .max_count = 5 + seed});
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        bool is_shown[MAX_SHORTLIST];
        for (size_t i = 0; i < shortlist->functions->len; i++)
            is_shown[i] = i < 3 || g_rand_boolean(random);
        g_autoptr(CallGraph) graph = call_graph_new(shortlist, is_shown);
        assert_true(graph->call_count > 0);
        for (size_t i = 0; i < graph->call_count; i++)
            assert_near(graph->calls[i].weight, count_slowly(graph, &graph->calls[i]), 0);
    }
}

static char *first_names(ShortlistRequest request)
{
    g_autoptr(Shortlist) shortlist = shortlist_new(request);
    GString *names = g_string_new(NULL);
    for (size_t i = 0; i < shortlist->functions->len; i++)
        g_string_append_printf(names, "%s ", shortlist_function(shortlist, i)->symbol->name);
    return g_strchomp(g_string_free(names, false));
}

static void hot_functions_and_forks_come_before_chains(void **state)
{
    g_autoptr(Profile) profile = read_text("start;a;b;fork;c;d;hot 60\nstart;a;b;fork;e;warm 40\n");
    g_autofree char *names = first_names((ShortlistRequest){profile, .max_count = 3});
    assert_string_equal(names, "hot warm fork");
}

static void a_function_stands_for_its_many_small_callees(void **state)
{
    g_autoptr(GString) text = g_string_new("main;hot 100\nmain;cool 8\n");
    for (int i = 0; i < 60; i++)
        g_string_append_printf(text, "main;dispatch;handler%d 1\n", i);
    g_autoptr(Profile) profile = read_text(text->str);
    g_autofree char *names = first_names((ShortlistRequest){profile, .max_count = 3});
    assert_contains(names, "dispatch");
}

static void highlights_pass_every_limit(void **state)
{
    g_autoptr(Profile) profile = read_text("main;hot 9000\nmain;tiny_a 2\nmain;tiny_b 1\n");
    g_autoptr(GArray) highlight = patterns_new();
    assert_true(patterns_add(highlight, "tiny", NULL));
    g_autofree char *names =
        first_names((ShortlistRequest){profile, NULL, highlight, .min_total = 100, .max_count = 1});
    assert_string_equal(names, "tiny_a tiny_b");
}

static void frames_with_no_symbol_join_no_paths(void **state)
{
    g_autoptr(Profile) profile = read_text("a;[unknown];x 5\nb;[unknown];y 5\n");
    g_autoptr(CallGraph) graph = graph_without(profile, NULL, NULL);
    assert_int_equal(graph->function_count, 4);
    assert_int_equal(graph->call_count, 2);
    assert_true(call_between(graph, "a", "x").is_indirect);
}

static void stated_figures_are_preferred(void **state)
{
    g_autoptr(Profile) profile = read_text("main;f 50\nmain 50\n");
    const FunctionWeight rows[] = {
        {symbols_find(profile->symbols, SPAN("f"), false), 55, 58, 0},
        {symbols_intern(profile->symbols, SPAN("alone"), KIND_UNSTATED), 9, 9, 0}};
    g_array_append_vals(profile->stated, rows, G_N_ELEMENTS(rows));
    g_autoptr(CallGraph) graph = graph_without(profile, NULL, NULL);
    assert_near(function_named(graph, "f").weight.total, 58, 0);
    assert_near(call_between(graph, "main", "f").weight, 50, 0);
    assert_true(function_named(graph, "f").is_placed);
    assert_near(function_named(graph, "alone").weight.self, 9, 0);
    assert_false(function_named(graph, "alone").is_placed);
}

static void a_baseline_is_counted_over_the_same_functions(void **state)
{
    g_autoptr(Profile) before = read_text("main;old;f 10\nmain;g 20\n");
    g_autoptr(Profile) after = read_text("main;new;f 40\nmain;g 5\nmain;h 5\n");
    g_autoptr(Comparison) comparison = compare_profiles(before, after, false);
    g_autoptr(CallGraph) graph = graph_without(after, comparison, "new");
    assert_near(function_named(graph, "main").before.total, 30, 0);
    assert_near(function_named(graph, "h").before.total, 0, 0);
    assert_near(call_between(graph, "main", "f").before, 10, 0);
    assert_near(call_between(graph, "main", "g").before, 20, 0);
}

static char *dot_text(const char *folded, const char *hidden)
{
    g_autoptr(Profile) profile = read_text(folded);
    g_autoptr(CallGraph) graph = graph_without(profile, NULL, hidden);
    GString *dot = g_string_new(NULL);
    export_dot(graph, "a \"title\\", dot);
    return g_string_free(dot, false);
}

/* The estimate gives the call of `even` by `odd`, which closes a cycle, no weight. */
#define CALLS                                                                                      \
    "events: Ir\nfn=main\ncfn=even\ncalls=2 1\n1 100\n"                                            \
    "fn=even\n1 60\ncfn=odd\ncalls=150000 1\n1 70\n"                                               \
    "fn=odd\n1 40\ncfn=even\ncalls=7 1\n1 30\n"

static void stated_calls_are_exact_and_counted(void **state)
{
    g_autoptr(Profile) profile = read_text(CALLS);
    g_autoptr(CallGraph) graph = graph_without(profile, NULL, NULL);
    assert_near(call_between(graph, "even", "odd").weight, 70, 0);
    assert_near(call_between(graph, "odd", "even").weight, 30, 0);
    assert_near(call_between(graph, "odd", "even").count, 7, 0);

    g_autoptr(GArray) callers =
        neighbours_of(profile, weight_of(profile, "even").symbol, SIDE_CALLERS);
    assert_int_equal(callers->len, 2);
    assert_near(g_array_index(callers, Neighbour, 1).weight, 30, 0);
    assert_near(g_array_index(callers, Neighbour, 1).count, 7, 0);

    g_autofree char *dot = dot_text(CALLS, NULL);
    assert_contains(dot, "[label=\" 70.0%\\n150k calls\"");
}

static void a_count_says_what_it_was(void **state)
{
    assert_string_equal(with_call_count((NumberText){"5%"}, 0, 1).text, "5%");
    assert_string_equal(with_call_count((NumberText){"5%"}, 1200, 1200).text, "5% · 1,200 calls");
    assert_string_equal(with_call_count((NumberText){""}, 3, 1).text, "1 call (was 3)");
}

static void dot_has_the_numbers(void **state)
{
    g_autofree char *dot = dot_text(RECURSIVE, "f");
    assert_contains(dot, "[label=\"g\\nself 20.0% of 70.0%\"");
    assert_contains(dot, "[label=\" 70.0%\", penwidth=4.2, weight=70, style=dotted]");
}

static void graphviz_takes_names_as_text(void **state)
{
    g_autofree char *endless = g_strnfill(70000, 'x');
    g_autofree char *folded = g_strdup_printf("a\"]} -> b\\;\\N&lt<b>;%s 1\n", endless);
    g_autofree char *dot = dot_text(folded, NULL);
    g_autofree char *path = NULL;
    assert_true(g_close(g_file_open_tmp(NULL, &path, NULL), NULL));
    assert_true(g_file_set_contents(path, dot, -1, NULL));
    char *arguments[] = {"dot", "-Tsvg", path, NULL};
    g_autofree char *svg = NULL;
    int status = -1;
    g_spawn_sync(NULL, arguments, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &svg, NULL, &status, NULL);
    g_remove(path);
    assert_int_equal(status, 0);
    assert_contains(svg, ">a &quot;title\\<");
    assert_contains(svg, ">a&quot;]} &#45;&gt; b\\<");
    assert_contains(svg, ">\\N&amp;lt&lt;b&gt;<");
    assert_contains(svg, "xxx…xxx");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(recursion_counts_each_stack_once),
        cmocka_unit_test(a_reversed_profile_has_the_same_calls),
        cmocka_unit_test(calls_jump_hidden_functions),
        cmocka_unit_test(a_trickle_round_a_direct_call_is_not_counted_in_it),
        cmocka_unit_test(any_choice_of_functions_is_counted_exactly),
        cmocka_unit_test(hot_functions_and_forks_come_before_chains),
        cmocka_unit_test(a_function_stands_for_its_many_small_callees),
        cmocka_unit_test(highlights_pass_every_limit),
        cmocka_unit_test(frames_with_no_symbol_join_no_paths),
        cmocka_unit_test(stated_figures_are_preferred),
        cmocka_unit_test(a_baseline_is_counted_over_the_same_functions),
        cmocka_unit_test(stated_calls_are_exact_and_counted),
        cmocka_unit_test(a_count_says_what_it_was),
        cmocka_unit_test(dot_has_the_numbers),
        cmocka_unit_test(graphviz_takes_names_as_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
