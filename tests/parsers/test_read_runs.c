/* Runs are read on several threads, with shared symbols. Neither may show in the result. */
#include "config.h"
#include "parsers/read_runs.h"
#include "tests/program.h"

#define FIXTURES SOURCE_ROOT "/tests/fixtures"

static void describe_run(GString *text, const Input *run)
{
    g_autofree char *folded = folded_text(input_profile(run));
    g_string_append_printf(text, "%s: %s", run->name, folded);
    for (guint i = 0; i < run->notes->len; i++)
        g_string_append_printf(text, "%s\n", g_array_index(run->notes, Note, i).text);
}

/* The stacks and notes of each run, or else the error. */
static char *describe(const GPtrArray *paths, unsigned jobs, SymbolCache *cache)
{
    const ReadOptions options = {
        .jobs = jobs, .symbol_cache = cache, .keeps_lines = true, .keeps_times = true};
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) runs = read_runs(paths, &options, &error);
    GString *text = g_string_new(error ? error->message : "");
    for (guint i = 0; runs && i < runs->len; i++)
        describe_run(text, runs->pdata[i]);
    return g_string_free(text, false);
}

/* Returns what describe() gives. */
static char *assert_same_however_read(const GPtrArray *paths)
{
    char *alone = describe(paths, 1, NULL);
    g_autoptr(SymbolCache) cache = symbol_cache_new();
    for (unsigned jobs = 2; jobs <= 8; jobs *= 4) {
        g_autofree char *shared = describe(paths, jobs, cache);
        assert_string_equal(shared, alone);
    }
    return alone;
}

static GPtrArray *numbered_paths(unsigned count)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    for (unsigned i = 0; i < count; i++)
        g_ptr_array_add(paths, g_strdup_printf("%u", i));
    return paths;
}

static void every_format_can_be_read_beside_itself(void **state)
{
    g_autoptr(GDir) formats = g_dir_open(FIXTURES, 0, NULL);
    for (const char *format; (format = g_dir_read_name(formats));) {
        g_autofree char *folder = g_build_filename(FIXTURES, format, NULL);
        g_autoptr(GDir) files = g_dir_open(folder, 0, NULL);
        for (const char *name; files && (name = g_dir_read_name(files));) {
            g_autofree char *path = g_build_filename(folder, name, NULL);
            const GPtrArray paths = {(gpointer[]){path, path, path}, 3};
            if (!g_str_has_suffix(name, ".expected"))
                g_free(assert_same_however_read(&paths));
        }
    }
}

static void the_first_run_sets_the_metric_and_the_first_fault_is_told(void **state)
{
    g_autoptr(GPtrArray) paths = numbered_paths(12);
    const char *touch = "a 1 1.0: 1 page-faults:\n\t1 touch (/a)\n\n";
    const char *miss = "a 1 1.0: 1 cache-misses:\n\t1 miss (/a)\n\n";
    for (guint i = 0; i < paths->len; i++) {
        g_autofree char *text = g_strconcat(touch, miss, i % 2 ? miss : touch, NULL);
        write_file(paths->pdata[i], text);
    }
    g_autofree char *runs = assert_same_however_read(paths);
    assert_contains(runs, "11: a;touch 1\n");
    assert_null(strstr(runs, ";miss"));

    /* The earlier fault takes far longer to find. */
    g_autoptr(GString) deep = g_string_append(repeat(g_string_new("a"), ";b", 200000), " 1\n");
    write_file("5", deep->str);
    write_file("6", "");
    g_autofree char *failure = assert_same_however_read(paths);
    assert_true(g_str_has_prefix(failure, "5:"));
}

/* Runs 0, 3, 6 and so on are of a build whose place another has taken. */
static void recordings_share_a_binary_only_if_it_is_theirs(void **state)
{
#if HAVE_LIBDW && defined(__x86_64__)
    assert_prints("build() { cc -O2 -g '" SOURCE_ROOT "/tests/symbolize/subject.c' "
                  "-Wl,--build-id=0x$1 -Dtake_sample=$2 -o $3; }; "
                  "build aaaaaaaa gone a && for i in 0 3 6 9; do ./a call aaaaaaaa >$i; done && "
                  "build bbbbbbbb second a && for i in 1 4 7 10; do ./a call bbbbbbbb >$i; done && "
                  "build cccccccc third c && for i in 2 5 8 11; do ./c signal >$i; done",
                  "");
    g_autoptr(GPtrArray) paths = numbered_paths(12);
    g_autofree char *runs = assert_same_however_read(paths);
    assert_contains(runs, "9: :7;[truncated];[a] 1\nThis machine has another build of a");
    assert_contains(runs, "main;work;outer;inner;second 1\n11: ");
    assert_true(g_str_has_suffix(runs, "work;outer;inner;third 1\n"));
#else
    skip();
#endif
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(every_format_can_be_read_beside_itself),
        scratch_test(the_first_run_sets_the_metric_and_the_first_fault_is_told),
        scratch_test(recordings_share_a_binary_only_if_it_is_theirs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
