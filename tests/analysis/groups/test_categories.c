/* Groups as `table` lists them, and the categories that figures make of them. */
#include "analysis/groups/regroup.h"
#include "export/table.h"
#include "tests/recording.h"

static void assert_groups(const Profile *profile, Grouping grouping, const char *rows)
{
    g_autoptr(GString) out = g_string_new(NULL);
    assert_true(export_rows(&(TableRequest){&profile, 1, .grouping = grouping}, out, NULL));
    assert_string_equal(strchr(out->str, '\n') + 1, rows);
}

/* "name weight" for each that has any. */
static void assert_categories(const Profile *profile, Grouping grouping, const char *expected)
{
    g_autoptr(Groups) categories = categories_new(&profile, 1, grouping, 0, 0);
    const CategoryWeights weights = categories_weigh(categories, profile);
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t i = 0; i < categories->names->count; i++) {
        if (weights.of[i] > 0)
            g_string_append_printf(text, "%s%s%s %g", text->len ? ", " : "",
                                   categories->names->items[i].qualifier ? "rest of " : "",
                                   categories->names->items[i].name, weights.of[i]);
    }
    assert_string_equal(text->str, expected);
}

static const char MODULES[] = "!app;main@app;init@liba 1\n!app;main@app;init@libb;call@app 2\n"
                              "!app;main@app;init@libb 9\n!app;main@app;[libb]@libb 4\n!app 3\n";

static void modules_have_self_and_total_and_lose_nothing(void **state)
{
    g_autoptr(Profile) profile = stacks_of("in", NULL, MODULES);
    assert_groups(profile, (Grouping){.by = GROUP_BY_MODULE},
                  "libb\t13\t15\n[unknown]\t3\t3\napp\t2\t16\nliba\t1\t1\n");
    assert_groups(profile, (Grouping){.by = GROUP_BY_KIND},
                  "library\t10\t12\nno symbol\t4\t4\n[unknown]\t3\t3\nprogram\t2\t16\n");
    assert_groups(profile, (Grouping){.by = GROUP_BY_THREAD}, "app\t19\t19\n");
}

static void reversed_stacks_fall_in_the_same_groups(void **state)
{
    g_autoptr(Profile) profile =
        stacks_of("in", NULL, "!app;main@app;init@libb 9\n!app;main@app 2\n");
    g_autoptr(GArray) patterns = categories_named((const char *[]){"m=main", "i=init", NULL});
    profile_adopt(profile, transform_reverse(profile->tree, 0));
    profile->is_reversed = true;
    assert_groups(profile, (Grouping){.by = GROUP_BY_MODULE}, "libb\t9\t9\napp\t2\t11\n");
    assert_groups(profile, grouping_of(GROUP_BY_NOTHING, patterns), "i\t9\t9\nm\t2\t2\n");
}

static void stated_figures_replace_what_is_not_listed(void **state)
{
    g_autoptr(Profile) profile = read_text("m;a_x 5\nm;[not listed] 5\nm;a_y 1\n");
    const FunctionWeight row = {symbols_find(profile->symbols, SPAN("a_y"), false), 4, 4, 0};
    g_array_append_val(profile->stated, row);
    assert_groups(profile, (Grouping){.by = GROUP_BY_PREFIX},
                  "a_*\t9\t9\n[not listed]\t2\t5\nm\t0\t11\n");
}

static void the_innermost_match_decides(void **state)
{
    g_autoptr(Profile) profile =
        stacks_of("in", NULL, "m;net;copy 1\nm;net 2\nm;disk;copy 4\nm;disk;seek 1\nm;idle 8\n");
    g_autoptr(GArray) patterns =
        categories_named((const char *[]){"I/O=net", "copying=copy", "I/O=disk", NULL});
    assert_categories(profile, grouping_of(GROUP_BY_NOTHING, patterns),
                      "I/O 3, copying 5, other 8");
}

static void the_choice_is_neither_main_nor_the_leaves(void **state)
{
    g_autoptr(Profile) profile =
        stacks_of("in", NULL,
                  "!s;start@libc;main;serve;parse;scan 20\n!s;start@libc;main;serve;parse;hash 10\n"
                  "!s;start@libc;main;serve;post;hash 25\n!s;start@libc;main;serve;post;probe 15\n"
                  "!s;start@libc;main;serve 1\n!janitor;clone@libc;janitor;compact;merge 29\n");
    assert_categories(profile, (Grouping){0}, "post 40, parse 30, compact 29, other 1");
}

static void a_function_is_not_split_into_dust(void **state)
{
    g_autoptr(GString) lines = g_string_new("main;load 20\n");
    for (int i = 0; i < 80; i++)
        g_string_append_printf(lines, "main;dispatch;op%d 1\n", i);
    g_autoptr(Profile) profile = stacks_of("in", NULL, lines->str);
    assert_categories(profile, (Grouping){0}, "dispatch 80, load 20");
}

static void a_common_leaf_does_not_take_its_callers_weight(void **state)
{
    g_autoptr(Profile) profile = stacks_of(
        "in", NULL, "main;poll;wait 40\nmain;read;wait 30\nmain;sleep;wait 25\nmain;wait 5\n");
    assert_categories(profile, (Grouping){0}, "poll 40, read 30, sleep 25, other 5");
}

static void the_programs_of_a_build_stay_whole(void **state)
{
    g_autoptr(Profile) profile =
        stacks_of("in", NULL, "!cc1;[cc1]@cc1 70\n!as;main@as;assemble@as 20\n!ld;[ld]@ld 10\n");
    assert_categories(profile, (Grouping){0}, "cc1 70, as 20, ld 10");
}

static void many_threads_are_told_apart_by_name(void **state)
{
    g_autoptr(Profile) profile = recording_new("in", NULL);
    for (int i = 0; i < 12; i++) {
        g_autofree char *thread = g_strdup_printf(i < 10 ? "worker-%d 48" : "cc1 %d", i);
        record(profile, "f", thread, (Sample){.weight = 1, .seconds = i});
    }
    assert_categories(finished(profile), (Grouping){.by = GROUP_BY_THREAD}, "worker 10, cc1 2");
}

static void every_grouping_conserves_weight(void **state)
{
    for (uint32_t seed = 0; seed < 40; seed++) {
        g_autofree char *text = random_folded(seed, 60);
        g_autoptr(Profile) profile = read_text(text);
        const Profile *only = profile;
        for (GroupBy by = GROUP_BY_NOTHING; by <= GROUP_BY_CATEGORY; by++) {
            g_autoptr(Groups) groups = groups_new(&only, 1, (Grouping){.by = by});
            g_autoptr(Profile) regrouped = profile_regroup(groups, only);
            g_autoptr(Groups) categories = categories_new(&only, 1, (Grouping){.by = by}, 0, 0);
            const CategoryWeights weights = categories_weigh(categories, only);
            assert_near(tree_total(regrouped->tree) / profile->total, 1, 1e-12);
            assert_near(category_weights_sum(&weights) / profile->total, 1, 1e-12);
        }
    }
}

static void several_inputs_say_whose_row_it_is(void **state)
{
    g_autoptr(Profile) one = stacks_of("one", NULL, "f@app 1\n");
    g_autoptr(Profile) two = stacks_of("=two", one, "f@app 2\nf@libz 3\n");
    const Profile *both[] = {one, two};
    g_autoptr(GString) out = g_string_new(NULL);
    assert_true(
        export_rows(&(TableRequest){both, 2, .grouping = {.by = GROUP_BY_FUNCTION}}, out, NULL));
    assert_string_equal(out->str, "name\tself\ttotal\tmodule\tfile\tinput\nf\t1\t1\tapp\t\tone\n"
                                  "f\t3\t3\tlibz\t\t'=two\nf\t2\t2\tapp\t\t'=two\n");
}

static void what_an_input_lacks_is_named(void **state)
{
    g_autoptr(Profile) profile = read_text("m;a 1\n");
    g_autoptr(GError) error = NULL;
    assert_false(groups_check(profile, (Grouping){.by = GROUP_BY_THREAD}, "table", &error));
    assert_contains(error->message, "names no threads; try `table` with --group-by prefix");
}

static void a_library_call_stays_whole_unless_it_is_all(void **state)
{
    g_autoptr(Profile) part =
        stacks_of("in", NULL,
                  "main;match;compile@libre;parse@libre 40\nmain;match;compile@libre;emit@libre "
                  "40\nmain;load 20\n");
    assert_categories(part, (Grouping){0}, "match 80, load 20");
    g_autoptr(Profile) all = stacks_of(
        "in", NULL,
        "main;match;compile@libre;parse@libre 60\nmain;match;compile@libre;emit@libre 40\n");
    assert_categories(all, (Grouping){0}, "parse 60, emit 40");
}

static void no_category_hides_another_in_any_input(void **state)
{
    g_autoptr(Profile) simple = stacks_of("simple", NULL,
                                          "main;query;plan 25\nmain;query;execute 20\n"
                                          "main;receive 35\nmain;send 20\n");
    g_autoptr(Profile) prepared =
        stacks_of("prepared", simple, "main;execute 40\nmain;receive 40\nmain;send 20\n");
    const Profile *both[] = {simple, prepared};
    g_autoptr(GString) out = g_string_new(NULL);
    assert_true(
        export_rows(&(TableRequest){both, 2, .grouping = {.by = GROUP_BY_CATEGORY}}, out, NULL));
    assert_contains(out->str, "execute\t20\t20\tsimple\n");
    assert_contains(out->str, "plan\t25\t25\tsimple\n");
    assert_null(strstr(out->str, "query"));
}

/* Or else its name says that it is a rest. */
static void a_chosen_function_has_its_whole_weight(void **state)
{
    for (uint32_t seed = 0; seed < 60; seed++) {
        g_autofree char *text = random_folded(seed, 5 + 3 * (int)seed);
        g_autoptr(Profile) profile = read_text(text);
        const Profile *only = profile;
        g_autoptr(Groups) categories = categories_new(&only, 1, (Grouping){0}, 0, 0);
        const CategoryWeights weights = categories_weigh(categories, only);
        for (SymbolId id = 0; id < categories->rest; id++) {
            const Symbol *name = &categories->names->items[id];
            const double total = weight_of(profile, name->name).total;
            assert_true(g_strcmp0(name->qualifier, QUALIFIER_REST) == 0 ||
                        weights.of[id] >= 0.9 * total - 0.002 * profile->total);
        }
    }
}

static void a_process_is_named_for_its_work_and_not_for_its_fork(void **state)
{
    g_autoptr(Profile) profile =
        stacks_of("in", NULL,
                  "_start;main;StartChild;AuxiliaryMain;SweeperMain;checkpoint;sync 20\n"
                  "_start;main;StartChild;AuxiliaryMain;WriterMain 10\n"
                  "_start;main;spawn;ServerMain;parse 40\n_start;main;spawn;ServerMain;send 30\n");
    assert_categories(profile, (Grouping){0}, "parse 40, send 30, checkpoint 20, WriterMain 10");
}

static Profile *server_with_scans(bool come_at_once)
{
    Profile *profile = recording_new("server", NULL);
    for (int ms = 0; ms < 20000; ms++) {
        const bool scans = come_at_once ? ms % 2000 < 60 : ms % 100 < 3;
        record(profile,
               scans    ? "main;handle;dispatch;scan"
               : ms % 2 ? "main;handle;dispatch"
                        : "main;reply",
               "server 1",
               (Sample){.weight = 1, .seconds = (come_at_once ? ms : ms * 37 % 20000) / 1e3});
    }
    return finished(profile);
}

static void a_short_stall_does_not_hide_in_its_handler(void **state)
{
    g_autoptr(Profile) stalled = server_with_scans(true);
    assert_categories(stalled, (Grouping){0}, "handle 9700, reply 9700, scan 600");
    g_autoptr(Profile) steady = server_with_scans(false);
    assert_categories(steady, (Grouping){0}, "handle 10400, reply 9600");
}

static void an_interpreter_keeps_the_rest_under_that_name(void **state)
{
    g_autoptr(Profile) profile =
        stacks_of("in", NULL, "main;execute 65\nmain;execute;concat 20\nmain;execute;collect 15\n");
    assert_categories(profile, (Grouping){0}, "rest of execute 65, concat 20, collect 15");
}

static void a_wait_is_in_no_module_and_a_category_only_with_no_stack(void **state)
{
    g_autoptr(Profile) profile = stacks_of(
        "in", NULL, "!app;main@app;retry@app;usleep@libc;[asleep] 6\n!app;main@app;sum@app 4\n");
    assert_groups(profile, (Grouping){.by = GROUP_BY_MODULE},
                  "[asleep]\t6\t6\napp\t4\t10\nlibc\t0\t6\n");
    assert_categories(profile, (Grouping){.by = GROUP_BY_KIND}, "asleep 6, program 4");
    assert_categories(profile, (Grouping){0}, "retry 6, sum 4");
    g_autoptr(Profile) bare = stacks_of("in", NULL, "!app;[asleep] 6\n!app;main@app;sum@app 4\n");
    assert_categories(bare, (Grouping){0}, "[asleep] 6, sum 4");
}

static void waits_alone_are_grouped_by_the_call_that_waited(void **state)
{
    static const char *const stack = "main@app;retry@app;usleep@libc;[asleep]";
    g_autoptr(Profile) profile =
        stacks_of("in", NULL, "main@app;retry@app;usleep@libc;[asleep] 6\n");
    g_array_append_vals(profile->waits, &(WaitSite){stack_of(profile, stack), 1, 6e6, 6e6}, 1);
    assert_categories(profile, (Grouping){.by = GROUP_BY_MODULE}, "app 6");
    assert_categories(profile, (Grouping){.by = GROUP_BY_FUNCTION}, "retry 6");
    assert_categories(profile, (Grouping){.by = GROUP_BY_KIND}, "asleep 6");
}

static void a_large_input_is_chosen_for_by_a_sample_and_weighed_whole(void **state)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (int i = 0; i < 240000; i++)
        g_string_append_printf(text, "main;%s;f%d 1\n",
                               i % 2   ? "scan"
                               : i % 3 ? "save"
                                       : "load",
                               i);
    g_autoptr(Profile) profile = read_text(text->str);
    assert_categories(profile, (Grouping){.by = GROUP_BY_CATEGORY},
                      "scan 120000, save 80000, load 40000");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(modules_have_self_and_total_and_lose_nothing),
        cmocka_unit_test(reversed_stacks_fall_in_the_same_groups),
        cmocka_unit_test(stated_figures_replace_what_is_not_listed),
        cmocka_unit_test(the_innermost_match_decides),
        cmocka_unit_test(the_choice_is_neither_main_nor_the_leaves),
        cmocka_unit_test(a_function_is_not_split_into_dust),
        cmocka_unit_test(a_common_leaf_does_not_take_its_callers_weight),
        cmocka_unit_test(the_programs_of_a_build_stay_whole),
        cmocka_unit_test(many_threads_are_told_apart_by_name),
        cmocka_unit_test(every_grouping_conserves_weight),
        cmocka_unit_test(several_inputs_say_whose_row_it_is),
        cmocka_unit_test(what_an_input_lacks_is_named),
        cmocka_unit_test(a_library_call_stays_whole_unless_it_is_all),
        cmocka_unit_test(no_category_hides_another_in_any_input),
        cmocka_unit_test(a_chosen_function_has_its_whole_weight),
        cmocka_unit_test(a_process_is_named_for_its_work_and_not_for_its_fork),
        cmocka_unit_test(a_short_stall_does_not_hide_in_its_handler),
        cmocka_unit_test(an_interpreter_keeps_the_rest_under_that_name),
        cmocka_unit_test(a_wait_is_in_no_module_and_a_category_only_with_no_stack),
        cmocka_unit_test(waits_alone_are_grouped_by_the_call_that_waited),
        cmocka_unit_test(a_large_input_is_chosen_for_by_a_sample_and_weighed_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
