/* What the program draws, it reads back. */
#include "tests/checks.h"

#include <glib/gstdio.h>

#define OPEN(facts)                                                                                \
    "<svg data-flamepress=\"1\"><g class=\"flamepress-frames\" data-unit=\"ms\" " facts ">"
#define FRAME(name, facts) "<g " facts "><title>" name " (1 ms, 1.00%)</title></g>"
#define CLOSE "</g></svg>"

static void losses_become_placeholders(void **state)
{
    g_autoptr(Profile) profile = read_text(
        OPEN("data-chart='flame' data-total='200' data-samples='20' data-title='standard input'")
            FRAME("c (x)", "data-depth='0' data-weight='90' "
                           "data-through='100&#9;command&#9;a&#10;90&#9;&#9;b'")
                FRAME("d", "data-depth='1' data-weight='50' data-cut='1' data-self='20' "
                           "data-kind='kernel'")
                    FRAME("[smaller]", "data-depth='1' data-weight='4' data-pale='3'") CLOSE);
    assert_folded(profile, "a;[not listed] 10\na;b;c (x) 36\na;b;c (x);[not listed] 4\n"
                           "a;b;c (x);d 20\na;b;c (x);d;[not listed] 30\n");
    assert_non_null(
        find_note(profile, NOTE_LIMIT, "thin frames, the tops of towers and what branches off"));
    assert_kind(profile, "a", KIND_COMMAND);
    assert_kind(profile, "d", KIND_KERNEL);
    assert_near(profile->total, 200, 0);
    assert_near(profile->samples, 20, 0);
    assert_null(profile->input->title);
}

static void panels_are_metrics(void **state)
{
    const char *text = OPEN("data-chart='flame' data-title='old'")
        FRAME("a", "data-depth='0' data-weight='1'") "</g><g class='flamepress-frames' "
                                                     "data-chart='flame' data-title='new'>" FRAME(
                                                         "b", "data-depth='0' data-weight='2'")
                                                         CLOSE;
    assert_reads_as(text, "flame-svg", "a 1\n");
    assert_folds_with(text, (ReadOptions){.metric = "new"}, "b 2\n");
}

static void other_charts_are_refused(void **state)
{
    assert_refused(OPEN("data-chart='bars'") FRAME("a", "data-weight='1'") CLOSE, (ReadOptions){0},
                   "only flame graphs and icicles can be read back");
}

static Profile *drawn_and_read(const char *folded, const char *arguments)
{
    g_autofree char *path = NULL;
    g_close(g_file_open_tmp(NULL, &path, NULL), NULL);
    assert_true(g_file_set_contents(path, folded, -1, NULL));
    g_autofree char *program = g_shell_quote(PROGRAM);
    g_autofree char *input = g_shell_quote(path);
    g_autofree char *command = g_strjoin(" ", program, arguments, input, NULL);
    g_autofree char *svg = NULL;
    assert_true(g_spawn_command_line_sync(command, &svg, NULL, NULL, NULL));
    g_unlink(path);
    return read_text(svg);
}

static const char *const DRAWINGS[] = {
    "flame",
    "icicle --size column",
    "flame --compact --svg-text",
    "icicle --reverse --size slide",
};

static void a_small_profile_comes_back_whole(void **state)
{
    const char *folded = "main;<a> & \"b\" (c) 30.5\nmain;load;parse;scan 50\nmain;send 20\n";
    for (size_t i = 0; i < G_N_ELEMENTS(DRAWINGS); i++) {
        g_autoptr(Profile) profile = drawn_and_read(folded, DRAWINGS[i]);
        assert_folded(profile, folded);
        assert_int_equal(profile->input->notes->len, 0);
    }
}

static void a_large_one_keeps_its_total_and_gains_no_weight(void **state)
{
    for (uint32_t seed = 0; seed < 2 * G_N_ELEMENTS(DRAWINGS); seed++) {
        g_autofree char *folded = random_folded(seed, 400);
        g_autoptr(Profile) source = read_text(folded);
        g_autoptr(Profile) back = drawn_and_read(folded, DRAWINGS[seed / 2]);
        assert_near(tree_total(back->tree), source->total, 0);
        for (SymbolId id = 0; id < source->symbols->count; id++) {
            const Symbol *function = profile_symbol(source, id);
            if (symbols_find(back->symbols, symbol_name(function), false) == NO_SYMBOL)
                continue;
            const FunctionWeight before = weight_of(source, function->name);
            const FunctionWeight after = weight_of(back, function->name);
            assert_true(after.self <= before.self && after.total <= before.total);
        }
    }
}

static void stripes_come_back_too(void **state)
{
    g_autoptr(GString) folded = repeat(g_string_new("main"), ";walk;visit", 150);
    g_string_append(folded, " 7\n");
    g_autoptr(Profile) profile = drawn_and_read(folded->str, "flame --size column");
    assert_folded(profile, folded->str);
}

static void joined_threads_come_back_as_one_with_a_note(void **state)
{
    g_autoptr(Profile) profile = drawn_and_read("pool-1;run 1\npool-2;run 2\n", "flame");
    assert_folded(profile, "2 pool threads;run 3\n");
    assert_non_null(find_note(profile, NOTE_LIMIT, "joined numbered threads"));
}

static void caveats_outlive_a_redrawing(void **state)
{
    g_autoptr(Profile) profile = drawn_and_read("a;b 1\na;c x2\na;d 3\n", "--quiet --ignore =d");
    assert_non_null(find_note(profile, NOTE_LIMIT, "1 line could not be read"));
    assert_non_null(find_note(profile, NOTE_LIMIT, "25.0%"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(losses_become_placeholders),
        cmocka_unit_test(panels_are_metrics),
        cmocka_unit_test(stripes_come_back_too),
        cmocka_unit_test(joined_threads_come_back_as_one_with_a_note),
        cmocka_unit_test(caveats_outlive_a_redrawing),
        cmocka_unit_test(other_charts_are_refused),
        cmocka_unit_test(a_small_profile_comes_back_whole),
        cmocka_unit_test(a_large_one_keeps_its_total_and_gains_no_weight),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
