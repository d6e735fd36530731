/* Folded stacks, TSV and JSON. */
#include "analysis/selection/selection.h"
#include "export/export.h"
#include "export/table.h"
#include "tests/support.h"

static char *table_of(const char *before_text, const char *text, TableRequest options)
{
    g_autoptr(Profile) profile = read_text(text);
    g_autoptr(Profile) before = before_text ? read_text(before_text) : NULL;
    if (before)
        profiles_align((Profile *[]){profile, before}, 2, PROJECT_FUNCTIONS);
    g_autoptr(Comparison) comparison =
        before ? compare(before, profile, (CompareOptions){.lists_only = true}, NULL) : NULL;
    GString *out = g_string_new(NULL);
    options.profiles = (const Profile *[]){profile};
    options.count = 1;
    options.comparison = comparison;
    assert_true(export_rows(&options, out, NULL));
    return g_string_free(out, false);
}

static void assert_table(const char *before, const char *text, TableRequest options,
                         const char *expected)
{
    g_autofree char *table = table_of(before, text, options);
    assert_string_equal(table, expected);
}

static char *folded_with_header(const Profile *profile)
{
    GString *out = g_string_new(NULL);
    export_folded(profile, true, out);
    return g_string_free(out, false);
}

static void stacks_are_summed_and_sorted_bytewise(void **state)
{
    g_autoptr(Profile) profile = read_text("b 1\na;é 0.1\na;Z 2\na b;c 3\na;é 0.2\na 4\nc 0\n");
    assert_folded(profile, "a 4\na b;c 3\na;Z 2\na;é 0.3\nb 1\n");
    assert_near(export_folded_size(profile), strlen("a a b;c a;Z a;é b "), 0);
}

static void folding_and_reading_back_changes_nothing(void **state)
{
    for (uint32_t seed = 0; seed < 50; seed++) {
        g_autofree char *text = random_folded(seed, 80);
        g_autoptr(Profile) profile = read_text_with(text, (ReadOptions){.unit = "usec"});
        profile->samples = seed + 1;
        g_autofree char *folded = folded_with_header(profile);
        g_autoptr(Profile) again = read_text(folded);
        g_autofree char *refolded = folded_with_header(again);
        assert_string_equal(refolded, folded);
        assert_near(again->total, profile->total, 0);
        assert_near(again->samples, seed + 1, 0);
        assert_int_equal(again->tree->count, profile->tree->count);
    }
}

static void no_stack_reads_back_as_a_comment_or_a_quotation(void **state)
{
    g_autoptr(Profile) profile = read_text("m;#hidden 1\nm;>>= 2\nm;$ x 4\nm;$x 8\n");
    const Selection reverse = {.reverse = true};
    assert_true(selection_apply(&reverse, profile, NULL));
    static const char folded[] = " $ x;m 4\n >>=;m 2\n$x;m 8\n＃hidden;m 1\n";
    assert_folded(profile, folded);
    assert_reads_as(folded, "folded", folded);
}

static void part_of_a_profile_does_not_claim_all_its_samples(void **state)
{
    g_autoptr(Profile) profile = read_text("# unit: ns\n# samples: 8\nm;a 500\n");
    profile->total = 2000;
    g_autofree char *folded = folded_with_header(profile);
    assert_string_equal(folded, "# unit: ns\nm;a 500\n");
}

static void functions_are_listed_largest_first(void **state)
{
    static const char stacks[] = "m;a 1\nm;b;c 90\nm;b 9\n";
    assert_table(NULL, stacks, (TableRequest){0},
                 "name\tself\ttotal\nc\t90\t90\nb\t9\t99\na\t1\t1\nm\t0\t100\n");
    assert_table(NULL, stacks, (TableRequest){.top = 1}, "name\tself\ttotal\nc\t90\t90\n");
    assert_table(NULL, stacks, (TableRequest){.min_share = 95},
                 "name\tself\ttotal\nb\t9\t99\nm\t0\t100\n");
}

static void a_comparison_lists_what_came_and_went(void **state)
{
    assert_table("m;old 5\nm;a 2\n", "m;new 4\nm;a 3\n", (TableRequest){0},
                 "name\tself\ttotal\tself_change\ttotal_change\n"
                 "new\t4\t4\t4\t4\na\t3\t3\t1\t1\nm\t0\t7\t0\t0\nold\t0\t0\t-5\t-5\n");
}

static void the_chosen_column_comes_first(void **state)
{
    g_autoptr(Profile) profile = read_text_with("event,count,lost,size\nread,3,1,7\nopen,4,2,\n",
                                                (ReadOptions){.metric = "lost"});
    g_autoptr(GString) out = g_string_new(NULL);
    assert_true(export_rows(&(TableRequest){(const Profile *[]){profile}, .count = 1}, out, NULL));
    assert_string_equal(out->str, "name\tlost\tcount\tsize\nopen\t2\t4\t\nread\t1\t3\t7\n");
}

static void what_was_not_counted_has_no_change(void **state)
{
    assert_table("event,count,change\nread,3,1\nopen,4,1\nstat,2,1\n",
                 "event,count,change\nread,5,1\nopen,,1\n", (TableRequest){0},
                 "name\tcount\tchange_2\tchange\nread\t5\t1\t2\nopen\t\t1\t\nstat\t0\t\t-2\n");
}

static const char AWKWARD[] = "m;=cmd|calc 7\nm;+1 6\nm;-[View draw] 5\nm;@SUM(A1) 4\n"
                              "m;\"a\\b 3\nm;a\tb 2\n";

static void no_cell_is_a_formula_or_opens_a_quote(void **state)
{
    assert_table(NULL, AWKWARD, (TableRequest){.top = 6},
                 "name\tself\ttotal\n'=cmd|calc\t7\t7\n'+1\t6\t6\n'-[View draw]\t5\t5\n"
                 "'@SUM(A1)\t4\t4\n'\"a\\b\t3\t3\na b\t2\t2\n");
    assert_table(NULL, "| event | @load |\n|---|---|\n| read | 3 |\n", (TableRequest){.top = 1},
                 "name\t'@load\nread\t3\n");
}

static void json_has_the_exact_names(void **state)
{
    g_autofree char *text = table_of(NULL, AWKWARD, (TableRequest){.form = TABLE_JSON});
    assert_contains(text, "[\n  {\"name\": \"=cmd|calc\", \"self\": 7, \"total\": 7},\n");
    assert_contains(text, "{\"name\": \"\\\"a\\\\b\", \"self\": 3,");
    assert_contains(text, "{\"name\": \"m\", \"self\": 0, \"total\": 27}\n]\n");
    assert_table(NULL, "a;b 1\nc;d 1\n", (TableRequest){.form = TABLE_JSON, .min_share = 60},
                 "[\n]\n");
}

static void info_has_the_promised_keys(void **state)
{
    g_autoptr(Profile) profile = read_text("event,count,lost\nread,3,1\nopen,4,2\n");
    input_note(profile->input, NOTE_LIMIT, 0, "A \"note\"\n.");
    profile->total = NAN;
    g_autoptr(GString) out = g_string_new(NULL);
    export_info(profile, true, out);
    assert_contains(out->str, "\"format\": \"table\"");
    assert_contains(out->str, "\"kind\": \"table\"");
    assert_contains(out->str, "\"unit\": \"events\"");
    assert_contains(out->str, "\"total\": null");
    assert_contains(out->str, "\"metrics\": [\"count\", \"lost\"]");
    assert_contains(out->str, "\"A \\\"note\\\" .\"");
}

static void a_semicolon_in_a_name_starts_no_frame(void **state)
{
    assert_reads_as("name\tcount\nLjava/Map;get\t1\nput\t2\n", "table", "Ljava/Map:get 1\nput 2\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stacks_are_summed_and_sorted_bytewise),
        cmocka_unit_test(folding_and_reading_back_changes_nothing),
        cmocka_unit_test(no_stack_reads_back_as_a_comment_or_a_quotation),
        cmocka_unit_test(part_of_a_profile_does_not_claim_all_its_samples),
        cmocka_unit_test(functions_are_listed_largest_first),
        cmocka_unit_test(a_comparison_lists_what_came_and_went),
        cmocka_unit_test(the_chosen_column_comes_first),
        cmocka_unit_test(what_was_not_counted_has_no_change),
        cmocka_unit_test(no_cell_is_a_formula_or_opens_a_quote),
        cmocka_unit_test(json_has_the_exact_names),
        cmocka_unit_test(info_has_the_promised_keys),
        cmocka_unit_test(a_semicolon_in_a_name_starts_no_frame),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
