/* Past a limit, ours or the system's, a run ends with an error that names it. */
#include "tests/program.h"

static void write_repeated(const char *start, const char *piece, size_t count, const char *end)
{
    g_autoptr(GString) text = g_string_new("a;b 1\na;c 1\na;d 1\n");
    repeat(g_string_append(text, start), piece, count);
    write_file("large", g_string_append(text, end)->str);
}

static void a_limit_is_named_and_is_itself_allowed(void **state)
{
    write_repeated("", "f;", 99999, "f 1\n");
    assert_prints("flamepress tree large -o a.pdf", "");
    write_repeated("", "f;", 100000, "f 1\n");
    assert_fails("flamepress large", 1, "limit of 100,000 frames");
    write_repeated("a;", "x", 1 << 20, " 1\n");
    assert_prints("flamepress tree large -o a.pdf", "");
    write_repeated("a;x", "x", 1 << 20, " 1\n");
    assert_fails("flamepress large", 1, "limit of 1 MiB");
    assert_fails(
        "{ cat in; head -c 70000000 /dev/zero | tr '\\0' x; } 2>&- | flamepress --from folded", 1,
        "limit of 64 MiB");
    assert_prints("flamepress in --width 200in -o a.pdf", "");
    assert_fails("flamepress in --height 201in", 2, "limit of 200 inches");
    assert_fails("flamepress in --dpi 20000 -o a.png", 1, "limit of 500 million pixels");
}

/* A small tree whose folded text is `depth` stacks of up to `depth` long names. */
static void write_deep_tree(int depth)
{
    g_autoptr(GString) text = g_string_new("{\"nodes\": [");
    g_autoptr(GString) samples = g_string_new(NULL);
    g_autoptr(GString) deltas = g_string_new(NULL);
    for (int id = 1; id <= depth; id++) {
        g_string_append_printf(text,
                               "%s{\"id\": %d, \"callFrame\": {\"functionName\": \"a_recursive_"
                               "function_with_a_long_name\"}, \"children\": [%.0d]}",
                               id > 1 ? "," : "", id, id < depth ? id + 1 : 0);
        g_string_append_printf(samples, "%s%d", id > 1 ? "," : "", id);
        g_string_append(deltas, id > 1 ? ",1" : "1");
    }
    g_string_append_printf(text,
                           "], \"samples\": [%s], "
                           "\"timeDeltas\": [%s]}",
                           samples->str, deltas->str);
    write_file("deep", text->str);
}

static void folded_text_has_a_limit(void **state)
{
    write_deep_tree(20000);
    assert_fails("flamepress fold deep", 1, "limit of 4 GiB");
    assert_prints("flamepress fold deep --collapse-recursion | wc -l", "1\n");
}

static void running_out_of_memory_is_an_error(void **state)
{
#ifdef __SANITIZE_ADDRESS__
    skip(); /* The sanitizer cannot start under a limit on addresses. */
#endif
    write_deep_tree(10000);
    assert_fails("ulimit -v 300000 && flamepress fold deep -o out", 1, "memory limit");
    assert_files("deep in ");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_limit_is_named_and_is_itself_allowed),
        scratch_test(folded_text_has_a_limit),
        scratch_test(running_out_of_memory_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
