/* Selections and the transforms under them. */
#include "analysis/selection/selection.h"
#include "model/transform.h"
#include "tests/support.h"

static const char STACKS[] = "m;a;x 1\nm;b;b;x 2\nm;b;y 4\n";

/* A Selection with one pattern, or none, for each option. */
typedef struct {
    const char *rename, *focus, *ignore, *hide, *root;
    bool collapse, reverse;
} Options;

static GArray *patterns_of(const char *source, bool renames)
{
    GArray *patterns = patterns_new();
    if (source)
        assert_true((renames ? patterns_add_rename : patterns_add)(patterns, source, NULL));
    return patterns;
}

static bool apply(Profile *profile, Options options, GError **error)
{
    g_autoptr(GArray) rename = patterns_of(options.rename, true);
    g_autoptr(GArray) focus = patterns_of(options.focus, false);
    g_autoptr(GArray) ignore = patterns_of(options.ignore, false);
    g_autoptr(GArray) hide = patterns_of(options.hide, false);
    g_autoptr(GArray) root = patterns_of(options.root, false);
    const Selection selection = {rename, focus, ignore,           hide,
                                 root,   false, options.collapse, options.reverse};
    return selection_apply(&selection, profile, error);
}

static Profile *selected(const char *text, Options options)
{
    Profile *profile = read_text(text);
    assert_true(apply(profile, options, NULL));
    return profile;
}

static void assert_selects(const char *text, Options options, const char *folded)
{
    g_autoptr(Profile) profile = selected(text, options);
    assert_folded(profile, folded);
}

static void each_option_does_what_it_says(void **state)
{
    assert_selects(STACKS, (Options){.focus = "^x$"}, "m;a;x 1\nm;b;b;x 2\n");
    assert_selects(STACKS, (Options){.ignore = "^b$"}, "m;a;x 1\n");
    assert_selects(STACKS, (Options){.hide = "[ab]"}, "m;x 3\nm;y 4\n");
    assert_selects(STACKS, (Options){.hide = "x"}, "m;a 1\nm;b;b 2\nm;b;y 4\n");
    assert_selects(STACKS, (Options){.root = "b"}, "b;b;x 2\nb;y 4\n");
    assert_selects(STACKS, (Options){.reverse = true}, "x;a;m 1\nx;b;b;m 2\ny;b;m 4\n");
    assert_selects("m 5\nm;a 1\n", (Options){.focus = "a"}, "m;a 1\n");
}

static void options_apply_in_their_order(void **state)
{
    assert_selects(STACKS, (Options){"[ab]=c", "c", "y", "m", .collapse = true}, "c;x 3\n");
    assert_selects(STACKS, (Options){.focus = "b", .hide = "b"}, "m;x 2\nm;y 4\n");
    assert_selects(STACKS, (Options){.root = "b", .reverse = true}, "x;b;b 2\ny;b 4\n");
}

static void recursion_collapses_directly_and_through_others(void **state)
{
    const Options collapse = {.collapse = true};
    assert_selects("a;f;f;f;h 1\n", collapse, "a;f;h 1\n");
    assert_selects("a;f;g;f;h 1\na;f;g;k 2\n", collapse, "a;f;g;k 2\na;f;h 1\n");
    assert_selects("a;f;g;f;g;f 1\na;f;g;f;k;g 2\n", collapse, "a;f 1\na;f;k;g 2\n");
}

static void a_literal_pattern_is_the_whole_name(void **state)
{
    assert_selects("m;f(int) 1\nm;f(int) const 2\nm;fint 4\n", (Options){.focus = "=f(int)"},
                   "m;f(int) 1\n");
    assert_selects("m;operator= 1\n", (Options){.rename = "=operator==assign"}, "m;assign 1\n");
}

static void renaming_merges_and_keeps_its_pattern_secret(void **state)
{
    g_autoptr(Profile) profile =
        selected("acme-1;f 1\nacme-22;f 2\n", (Options){.rename = "^acme-\\d+=worker"});
    assert_folded(profile, "worker;f 3\n");
    assert_non_null(find_note(profile, NOTE_SELECTION, "changed"));
    assert_null(find_note(profile, NOTE_SELECTION, "acme"));
    assert_selects("a_1;b_2 1\n", (Options){.rename = "(.)_(.)=\\2\\1"}, "1a;2b 1\n");
    assert_selects("ab;c 1\n", (Options){.rename = ".*=x"}, "x;x 1\n");
}

static void a_name_that_is_renamed_away_is_no_function(void **state)
{
    g_autoptr(Profile) profile = selected("m;secret 1\n", (Options){.rename = "secret="});
    assert_folded(profile, "m;[unknown] 1\n");
    g_autoptr(Ranking) ranked = ranking_of(profile);
    assert_int_equal(ranked->count, 1);
}

static void shares_stay_shares_of_the_whole(void **state)
{
    g_autoptr(Profile) profile = selected(STACKS, (Options){.focus = "=y"});
    assert_near(profile->total, 7, 0);
    assert_non_null(find_note(profile, NOTE_SELECTION, "through “y”: 57.1% of the total."));
}

static void reversing_changes_no_function(void **state)
{
    g_autoptr(Profile) profile = selected(STACKS, (Options){.reverse = true});
    assert_near(weight_of(profile, "x").self, 3, 0);
    assert_near(weight_of(profile, "m").self, 0, 0);
    assert_near(weight_of(profile, "b").total, 6, 0);
}

static void rows_of_a_table_are_selected_too(void **state)
{
    static const char rows[] = "event,count\nsys_read,3\nsys_write,4\nirq,5\n";
    assert_selects(rows, (Options){.focus = "^sys"}, "sys_read 3\nsys_write 4\n");
    assert_selects(rows, (Options){.hide = "^sys"}, "irq 5\n");
    assert_selects(rows, (Options){.rename = "^sys_.*=calls"}, "calls 7\nirq 5\n");

    g_autoptr(Profile) maxima = read_text(rows);
    g_autoptr(GError) error = NULL;
    maxima->table->overlapping = true;
    assert_false(apply(maxima, (Options){.rename = "^sys_.*=calls"}, &error));
    assert_contains(error->message, "cannot be added");
}

static void waits_follow_their_stacks(void **state)
{
    g_autoptr(Profile) profile = read_text("m;a 30\nm;b 70\n");
    const WaitSite sites[] = {{2, 3, 30, 20}, {3, 7, 70, 40}};
    g_array_append_vals(profile->waits, sites, G_N_ELEMENTS(sites));
    assert_true(apply(profile, (Options){.ignore = "a"}, NULL));
    assert_int_equal(profile->waits->len, 1);
    const WaitSite kept = g_array_index(profile->waits, WaitSite, 0);
    assert_string_equal(profile_frame(profile, kept.node)->name, "b");
    assert_near(kept.count, 7, 0);
}

static void pruning_sums_what_is_under_the_share(void **state)
{
    g_autoptr(Profile) profile = read_text("m;a 86\nm;b;c 7\nm;d;e 4\nm;f 3\n");
    selection_prune(profile, 7);
    assert_folded(profile, "m;[not listed] 7\nm;a 86\nm;b;c 7\n");
}

static double weight_after(const char *text, Options options)
{
    g_autoptr(Profile) profile = selected(text, options);
    return tree_total(profile->tree);
}

static void transforms_conserve_weight(void **state)
{
    for (uint32_t seed = 0; seed < 40; seed++) {
        g_autofree char *text = random_folded(seed, 60);
        g_autoptr(Profile) profile = read_text(text);
        const double whole = profile->total;
        const double through = weight_after(text, (Options){.focus = "f1"});
        assert_near(through + weight_after(text, (Options){.ignore = "f1"}), whole, 0);
        assert_near(weight_after(text, (Options){.root = "f1"}), through, 0);
        assert_near(weight_after(text, (Options){.hide = "^f"}), whole, 0);
        assert_near(weight_after(text, (Options){.rename = "\\d+=N"}), whole, 0);
        assert_near(weight_after(text, (Options){.collapse = true, .reverse = true}), whole, 0);
        g_auto(Transformed) partly = transform_reverse(profile->tree, whole / 20);
        assert_near(tree_total(partly.tree), whole, 0);
        selection_prune(profile, seed);
        assert_near(tree_total(profile->tree), whole, 0);
    }
}

static void reversing_twice_changes_nothing(void **state)
{
    for (uint32_t seed = 0; seed < 40; seed++) {
        g_autofree char *text = random_folded(seed, 60);
        g_autoptr(Profile) profile = read_text(text);
        g_autofree char *folded = folded_text(profile);
        for (int round = 0; round < 2; round++)
            assert_true(apply(profile, (Options){.reverse = true}, NULL));
        assert_folded(profile, folded);
    }
}

static void collapsing_leaves_no_recursion_and_every_self_weight(void **state)
{
    for (uint32_t seed = 0; seed < 40; seed++) {
        g_autofree char *text = random_folded(seed, 60);
        g_autoptr(Profile) whole = read_text(text);
        g_autoptr(Profile) profile = selected(text, (Options){.collapse = true});
        const Node *nodes = profile->tree->nodes;
        for (NodeId id = 1; id < profile->tree->count; id++) {
            for (NodeId at = nodes[id].parent; at != ROOT; at = nodes[at].parent)
                assert_int_not_equal(nodes[at].symbol, nodes[id].symbol);
        }
        g_autofree FunctionWeight *before = functions_by_symbol(whole);
        g_autofree FunctionWeight *after = functions_by_symbol(profile);
        for (SymbolId id = 0; id < whole->symbols->count; id++)
            assert_near(after[id].self, before[id].self, 0);
    }
}

static void renaming_redacts_modules_titles_facts_and_notes(void **state)
{
    g_autoptr(Profile) profile = read_text("# os release : 6.1.0\n# cmdline : perf record ./acme\n"
                                           "acme 7 1.0: 1 cycles:\n\t10 f (/lib/libacme.so)\n\n");
    input_set_title(profile->input, SPAN("Why acme is slow"));
    input_note(profile->input, NOTE_LIMIT, 0, "Without “main” or “acme_init”.");
    assert_int_equal(profile->input->facts->len, 3);
    assert_true(apply(profile, (Options){.rename = "acme=app"}, NULL));

    assert_folded(profile, "app;f 1\n");
    assert_string_equal(symbol_called(profile, "f")->module, "libapp.so");
    assert_null(profile->input->title);
    assert_int_equal(profile->input->facts->len, 2);
    assert_string_equal(g_array_index(profile->input->facts, Fact, 0).value, "6.1.0");
    assert_non_null(find_note(profile, NOTE_LIMIT, "Without “main” or “…”."));
}

static void renaming_changes_no_figure_in_a_note(void **state)
{
    g_autoptr(Profile) profile = read_text("worker-1;f 1\n");
    input_note(profile->input, NOTE_LIMIT, 0, "12 samples were lost.");
    assert_true(apply(profile, (Options){.rename = "-?\\d+="}, NULL));
    assert_non_null(find_note(profile, NOTE_LIMIT, "12 samples were lost."));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_option_does_what_it_says),
        cmocka_unit_test(options_apply_in_their_order),
        cmocka_unit_test(recursion_collapses_directly_and_through_others),
        cmocka_unit_test(a_literal_pattern_is_the_whole_name),
        cmocka_unit_test(renaming_merges_and_keeps_its_pattern_secret),
        cmocka_unit_test(a_name_that_is_renamed_away_is_no_function),
        cmocka_unit_test(shares_stay_shares_of_the_whole),
        cmocka_unit_test(reversing_changes_no_function),
        cmocka_unit_test(rows_of_a_table_are_selected_too),
        cmocka_unit_test(waits_follow_their_stacks),
        cmocka_unit_test(pruning_sums_what_is_under_the_share),
        cmocka_unit_test(transforms_conserve_weight),
        cmocka_unit_test(reversing_twice_changes_nothing),
        cmocka_unit_test(collapsing_leaves_no_recursion_and_every_self_weight),
        cmocka_unit_test(renaming_redacts_modules_titles_facts_and_notes),
        cmocka_unit_test(renaming_changes_no_figure_in_a_note),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
