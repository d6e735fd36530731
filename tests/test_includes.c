/* Which folder may include what, and who may print or exit. */
#include "tests/support.h"

typedef struct {
    const char *folder;
    const char *own_headers; /* a pattern for those of the project, besides the folder's own */
    const char *libraries;   /* the same for those of the system, besides C's and GLib's */
} Rule;

static const Rule RULES[] = {
    {"model", "", "sys/mman\\.h"},
    {"parsers", "model/.*|symbolize/.*", "(?!cairo|pango|fontconfig|freetype|ft2|png).*"},
    {"fonts", "", "(cairo|pango/|fontconfig/|freetype/|ft2).*"},
    {"layout", "model/.*|analysis/.*|fonts/measure\\.h", ""},
    {"render", "layout/scene\\.h|fonts/.*", "cairo.*|png\\.h"},
    {"export", "model/.*|analysis/.*", "zlib\\.h"},
    {"analysis", "model/.*", ""},
    {"symbolize", "model/.*",
     "(elfutils/.*|gelf|dwarf|zlib|fcntl|unistd|pthread|sys/.*|linux/fs)\\.h"},
};

static bool is_allowed(const Rule *rule, const char *include)
{
    g_autofree char *pattern = g_strdup_printf(
        "^(\"(%s/"
        ".*|config\\.h|%s)\"|<((glib|std[a-z]+|string|math|errno|float|limits|inttypes)\\.h|%s)>)$",
        rule->folder, rule->own_headers, rule->libraries);
    return g_regex_match_simple(pattern, include, 0, 0);
}

static void forbid(const char *path, const char *what)
{
    print_error("%s may not have %s\n", path, what);
    _fail(__FILE__, __LINE__);
}

static void check_source(const Rule *rule, const char *path)
{
    g_autofree char *text = NULL;
    assert_true(g_file_get_contents(path, &text, NULL, NULL));
    g_autoptr(GRegex) includes =
        g_regex_new("^#\\s*include\\s*([\"<]\\S+)", G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(includes, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *include = g_match_info_fetch(match, 1);
        if (!is_allowed(rule, include))
            forbid(path, include);
    }
    if (g_regex_match_simple(
            "(?m)^ +(exit|printf|puts|perror|g_print|g_printerr)\\([^)]|\\bstd(out|err)\\b[,)]",
            text, 0, 0))
        forbid(path, "a call that prints or exits");
}

/* The C files (char *) in and under a folder. */
static GPtrArray *sources_under(const char *folder)
{
    GPtrArray *sources = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) folders = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(folders, g_build_filename(SOURCE_ROOT, folder, NULL));
    for (guint i = 0; i < folders->len; i++) {
        g_autoptr(GDir) listing = g_dir_open(folders->pdata[i], 0, NULL);
        for (const char *name; listing && (name = g_dir_read_name(listing));) {
            const bool is_source = g_str_has_suffix(name, ".c") || g_str_has_suffix(name, ".h");
            g_ptr_array_add(is_source ? sources : folders,
                            g_build_filename(folders->pdata[i], name, NULL));
        }
    }
    return sources;
}

static void every_folder_keeps_its_rule(void **state)
{
    for (const Rule *rule = RULES; rule < RULES + G_N_ELEMENTS(RULES); rule++) {
        g_autoptr(GPtrArray) sources = sources_under(rule->folder);
        assert_true(sources->len > 0);
        for (guint i = 0; i < sources->len; i++)
            check_source(rule, sources->pdata[i]);
    }
}

static void the_rules_forbid_what_they_should(void **state)
{
    const Rule *layout = &RULES[3];
    assert_true(is_allowed(layout, "\"fonts/measure.h\""));
    assert_false(is_allowed(layout, "\"fonts/fonts.h\""));
    assert_false(is_allowed(layout, "\"../cli/settings.h\""));
    assert_false(is_allowed(layout, "<cairo.h>"));
    assert_false(is_allowed(&RULES[1], "<pango/pango.h>"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_folder_keeps_its_rule),
        cmocka_unit_test(the_rules_forbid_what_they_should),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
