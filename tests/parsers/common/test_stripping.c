/* The stripping of what surrounds pasted data, line by line. */
#include "parsers/common/paste.h"
#include "tests/support.h"

static void assert_stripped(const char *text, PasteRegion region, const char *expected)
{
    g_autoptr(GString) bare = paste_strip(span_of(text), region);
    assert_string_equal(bare->str, expected);
    assert_true(paste_has_markup(span_of(text)));
}

static void line_ends_and_codes_go(void **state)
{
    const PasteRegion all = {0};
    assert_stripped("a\r\nb\rc\r\r\nd\r\re", all, "a\nb\nc\nd\n\ne");
    assert_stripped("\357\273\277a\n", all, "a\n");
    assert_stripped("\033[1;31ma\033[0m\033(B\302\240b\033[", all, "a b");
}

static void a_line_that_goes_leaves_an_empty_one(void **state)
{
    assert_stripped("$ cat x\na\nme@box:~$ ls\n[root@box /]# \n❯ ls\n", (PasteRegion){0},
                    "\na\n\n\n\n");
    assert_stripped("Hi\n```text\na\n```\nBye\n", (PasteRegion){.fenced = true}, "\n\na\n\n\n");
    assert_stripped("Hi\n>   a\n> > b\n", (PasteRegion){.quoted = true}, "\n  a\nb\n");
    assert_stripped("Hi\n> a\n", (PasteRegion){.quoted = true, .inverted = true}, "Hi\n\n");
}

static void data_that_resembles_a_prompt_stays(void **state)
{
    static const char *const lines[] = {
        "# Samples: 71K of event 'cycles'\n",
        "$ 12\n",
        "% time     seconds\n",
        "me@box;run$ x 3\n",
        "@[read]: 5\n",
        "  50% of all\n",
        "Main$1.run 3\n",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(lines); i++) {
        g_autoptr(GString) bare = paste_strip(span_of(lines[i]), (PasteRegion){0});
        assert_string_equal(bare->str, lines[i]);
        assert_false(paste_has_markup(span_of(lines[i])));
    }
}

static GString *random_paste(uint32_t seed)
{
    static const char *const pieces[] = {"\n", "\r\n", "\r",      "> ", "```",      "$ ",
                                         "a",  " 12",  "\033[1m", ";",  "\302\240", "me@box"};
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    GString *text = g_string_new(NULL);
    while (text->len < 200000)
        g_string_append(text, pieces[g_rand_int_range(random, 0, G_N_ELEMENTS(pieces))]);
    return text;
}

static void a_stream_gives_what_the_whole_text_gives(void **state)
{
    for (uint32_t seed = 0; seed < 32; seed++) {
        const PasteRegion region = {seed & 1, seed & 2, seed & 4, NULL};
        g_autoptr(GString) text = random_paste(seed);
        g_autoptr(GString) bare = paste_strip(span_of(text->str), region);
        g_autoptr(Stream) stream = stream_stripped(stream_from_memory(span_of(text->str)), region);
        g_autofree char *streamed = g_malloc(text->len + 1);
        assert_int_equal(stream_read(stream, streamed, text->len + 1), bare->len);
        assert_memory_equal(streamed, bare->str, bare->len);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(line_ends_and_codes_go),
        cmocka_unit_test(a_line_that_goes_leaves_an_empty_one),
        cmocka_unit_test(data_that_resembles_a_prompt_stays),
        cmocka_unit_test(a_stream_gives_what_the_whole_text_gives),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
