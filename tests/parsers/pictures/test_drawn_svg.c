/* The flame graphs of other tools. */
#include "tests/checks.h"

#define OPEN "<svg xmlns=\"http://www.w3.org/2000/svg\">\n"
#define RECT(x, y, width) "<rect x=\"" #x "\" y=\"" #y "\" width=\"" #width "\""
#define FRAME(title, x, y, width) "<g><title>" title "</title>" RECT(x, y, width) "/></g>\n"
#define ALL FRAME("all (100 samples, 100%)", 0, 32, 100)
#define MAIN FRAME("main (100 samples, 100.00%)", 0, 16, 100)

static void callers_follow_from_geometry(void **state)
{
    assert_reads_as(OPEN FRAME("f (int) (10 samples, 10.00%)", 60, 0, 10)
                        FRAME("b (40 samples, 40.00%)", 60, 16, 40)
                            ALL FRAME("a (60 samples, 60.00%)", 0, 16, 60)
                                FRAME("f (int) (20 samples, 20.00%)", 40, 0, 20) "</svg>",
                    "flame-svg", "a 40\na;f (int) 20\nb 30\nb;f (int) 10\n");
}

static void the_oldest_pictures_have_scripts_for_titles(void **state)
{
    assert_reads_as(
        OPEN RECT(0, 32, 100) " onmouseover=\"s('all samples (4 samples, 100%)')\"/>" RECT(
            0, 16,
            100) " onmouseover=\"s('main (4 samples, 100.00%)')\"/>" RECT(0, 0,
                                                                          25) " onmouseover=\"s('f "
                                                                              "(1 samples, "
                                                                              "25.00%)')\"/></svg>",
        "flame-svg", "main 3\nmain;f 1\n");
}

static void dropped_frames_are_noted(void **state)
{
    g_autoptr(Profile) profile =
        read_text(OPEN ALL FRAME("main (97 samples, 97.00%)", 0, 16, 97) "</svg>");
    assert_folded(profile, "[not listed] 3\nmain 97\n");
    assert_non_null(find_note(profile, NOTE_LIMIT, "left out frames under"));
}

static void a_comparison_gives_its_widths(void **state)
{
    static const char *const texts[] = {
        OPEN ALL MAIN FRAME("f (9 samples, 9.00%; -3.00%)", 0, 0, 9) "</svg>",
        OPEN ALL MAIN FRAME("f (-3 sample weight, 9 samples, 9.00%)", 0, 0, 9) "</svg>",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_autoptr(Profile) profile = read_text(texts[i]);
        assert_folded(profile, "main 91\nmain;f 9\n");
        assert_non_null(find_note(profile, NOTE_LIMIT, "comparison"));
    }
}

/* Ten frames of 2.5 ms were each rounded up, so the row outweighs `all`. */
static void rounding_is_no_damage(void **state)
{
    g_autoptr(GString) text = g_string_new(OPEN FRAME("all (50 ms, 100%)", 0, 48, 50));
    g_string_append(text, FRAME("big (25 ms, 50.00%)", 25, 32, 25)
                              FRAME("f (25 ms, 50.00%)", 25, 16, 25));
    for (int i = 0; i < 10; i++)
        g_string_append_printf(
            text,
            "<g><title>t%d (3 ms, 5.00%%)</title><rect x=\"%d.%d\" y=\"32\" width=\"2.5\"/></g>", i,
            i * 5 / 2, i % 2 * 5);
    g_autoptr(Profile) profile = read_text(g_string_append(text, "</svg>")->str);
    assert_near(tree_total(profile->tree), 50, 1e-9);
    assert_null(find_note(profile, NOTE_DAMAGE, ""));
}

static void damage_warns(void **state)
{
    assert_damaged(OPEN ALL MAIN "<g><tit", "main 100\n", "cut off", 4);
    assert_damaged(OPEN ALL MAIN FRAME("f (9 samples, 9.00%)", 200, 0, 9) "</svg>", "main 100\n",
                   "no caller", 0);
}

static void faults_are_named(void **state)
{
    const ReadOptions none = {0};
    assert_refused(OPEN "<circle r=\"4\"/></svg>", none, "has no frames");
    assert_refused(OPEN ALL "<g></a></svg>", none, "input:3: the SVG is broken");
    assert_refused(OPEN ALL FRAME("f (9 ms, 9.00%)", 0, 16, 9) "</svg>", none,
                   "in samples and in ms");
    assert_refused("<!DOCTYPE svg [<!ENTITY e \"f\">]>\n" OPEN ALL FRAME("&e; (9 samples, 9.00%)",
                                                                         0, 16, 9) "</svg>",
                   none, "undefined entity");
}

static void a_picture_has_limits(void **state)
{
    g_autoptr(GString) deep = repeat(g_string_new(OPEN ALL), "<g>", 256);
    assert_refused(deep->str, (ReadOptions){0}, "limit of 256");
    g_autofree char *letters = g_strnfill(70 << 20, 'a');
    g_autofree char *long_tag = g_strconcat(OPEN ALL "<g id=\"", letters, NULL);
    assert_refused(long_tag, (ReadOptions){0}, "a tag is longer than the limit of 64 MiB");
}

/* The name lies across the first 4 MiB. */
static void no_character_is_cut_between_chunks(void **state)
{
    for (size_t shift = 0; shift < 3; shift++) {
        g_autofree char *blanks =
            g_strnfill((4 << 20) - strlen(OPEN ALL "<g><title>€€") + shift, ' ');
        g_autofree char *text = g_strconcat(
            OPEN ALL, blanks, FRAME("€€€€ (100 samples, 100.00%)", 0, 16, 100) "</svg>", NULL);
        assert_reads_as(text, "flame-svg", "€€€€ 100\n");
    }
}

static void a_frame_with_no_figures_is_weighed_by_its_width(void **state)
{
    g_autoptr(Profile) profile = read_text(OPEN ALL MAIN FRAME("look here", 0, 0, 25) "</svg>");
    assert_folded(profile, "main 75\nmain;look here 25\n");
    assert_non_null(find_note(profile, NOTE_LIMIT, "weighed by their width"));
}

#define ENDING_IN(leaf)                                                                            \
    OPEN ALL FRAME("a (60 samples, 60%)", 0, 16, 60) FRAME("b (40 samples, 40%)", 60, 16, 40)      \
        FRAME(leaf " (60 samples, 60%)", 0, 0, 60)                                                 \
            FRAME(leaf " (38 samples, 38%)", 60, 0, 38) "</svg>"

static void a_picture_that_ends_in_one_name_may_be_reversed(void **state)
{
    assert_damaged(ENDING_IN("main"), "a;main 60\nb 2\nb;main 38\n", "may be reversed", 0);
    g_autoptr(Profile) off_cpu = read_text(ENDING_IN("schedule"));
    assert_null(find_note(off_cpu, NOTE_DAMAGE, ""));
    g_autoptr(Profile) one_hot_function =
        read_text(OPEN ALL MAIN FRAME("f (99 samples, 99%)", 0, 0, 99) "</svg>");
    assert_null(find_note(one_hot_function, NOTE_DAMAGE, ""));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(callers_follow_from_geometry),
        cmocka_unit_test(the_oldest_pictures_have_scripts_for_titles),
        cmocka_unit_test(dropped_frames_are_noted),
        cmocka_unit_test(a_comparison_gives_its_widths),
        cmocka_unit_test(rounding_is_no_damage),
        cmocka_unit_test(damage_warns),
        cmocka_unit_test(faults_are_named),
        cmocka_unit_test(a_picture_has_limits),
        cmocka_unit_test(no_character_is_cut_between_chunks),
        cmocka_unit_test(a_frame_with_no_figures_is_weighed_by_its_width),
        cmocka_unit_test(a_picture_that_ends_in_one_name_may_be_reversed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
