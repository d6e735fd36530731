/* The man page names all that the program's tables hold, and nothing else. */
#include "cli/help.h"
#include "cli/options.h"
#include "config.h"
#include "parsers/format.h"
#include "tests/support.h"

static char *source_text(const char *path)
{
    g_autofree char *full_path = g_build_filename(SOURCE_ROOT, path, NULL);
    char *text = NULL;
    assert_true(g_file_get_contents(full_path, &text, NULL, NULL));
    return text;
}

static GRegex *regex_new(const char *pattern)
{
    GRegex *regex = g_regex_new(pattern, G_REGEX_MULTILINE, 0, NULL);
    assert_non_null(regex);
    return regex;
}

/* The first group of every match. */
static GPtrArray *find_all(const char *pattern, const char *text)
{
    GPtrArray *found = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GRegex) regex = regex_new(pattern);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(regex, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL))
        g_ptr_array_add(found, g_match_info_fetch(match, 1));
    return found;
}

/* The man page without its bold and underlined type. */
static char *plain_manual(void)
{
    g_autofree char *source = source_text("docs/flamepress.1.scd");
    g_autoptr(GRegex) markup = regex_new("[*]|\\b_|_\\b");
    return g_regex_replace_literal(markup, source, -1, 0, "", 0, NULL);
}

static char *help_text(void)
{
    GString *help = g_string_new(NULL);
    help_write(&(Settings){0}, help);
    return g_string_free(help, false);
}

static void assert_same_terms(GPtrArray *found, const GPtrArray *wanted)
{
    for (guint i = 0; i < wanted->len; i++) {
        guint place = 0;
        if (!g_ptr_array_find_with_equal_func(found, wanted->pdata[i], g_str_equal, &place))
            assert_string_equal(wanted->pdata[i], "a term that is described");
        g_ptr_array_remove_index(found, place);
    }
    if (found->len > 0)
        assert_string_equal(found->pdata[0], "a term that the program has");
}

static void assert_terms(const char *text, const char *section_pattern, const char *term_pattern,
                         const GPtrArray *wanted)
{
    g_autoptr(GPtrArray) sections = find_all(section_pattern, text);
    assert_int_equal(sections->len, 1);
    g_autoptr(GPtrArray) terms = find_all(term_pattern, sections->pdata[0]);
    assert_same_terms(terms, wanted);
}

/* A term counts only if a description follows it. */
static void assert_documented(const GPtrArray *terms, const char *heading)
{
    g_autofree char *manual = plain_manual();
    g_autofree char *section = g_strdup_printf("(?s)^# %s$(.*?)^# ", heading);
    assert_terms(manual, section, "^(\\S.*)\\n\\t\\S", terms);
}

static GPtrArray *option_terms(void)
{
    GPtrArray *terms = g_ptr_array_new_with_free_func(g_free);
    for (const Option *option = OPTIONS; option->name; option++) {
        const char letter[] = {option->letter ? '-' : '\0', option->letter, ',', ' ', '\0'};
        g_ptr_array_add(terms, g_strconcat(letter, "--", option->name, option->argument ? " " : "",
                                           option->argument, NULL));
    }
    return terms;
}

static void test_options(void **state)
{
    g_autoptr(GPtrArray) terms = option_terms();
    assert_documented(terms, "OPTIONS");
}

static void test_commands(void **state)
{
    g_autoptr(GPtrArray) terms = g_ptr_array_new();
    for (const Chart *const *chart = CHARTS; *chart; chart++)
        g_ptr_array_add(terms, (char *)(*chart)->name);
    for (const CommandName *command = COMMANDS; command->name; command++)
        g_ptr_array_add(terms, (char *)command->name);
    assert_documented(terms, "COMMANDS");
}

static void test_formats(void **state)
{
    g_autoptr(GPtrArray) terms = g_ptr_array_new();
    for (const Format *const *format = FORMATS; *format; format++)
        g_ptr_array_add(terms, (char *)(*format)->name);
    assert_documented(terms, "FORMATS");
}

static void test_sizes(void **state)
{
    g_autofree char *manual = plain_manual();
    g_autoptr(GPtrArray) terms = g_ptr_array_new();
    for (const Size *size = SIZES; size->name; size++) {
        g_ptr_array_add(terms, (char *)size->name);
        g_autofree char *entry =
            g_strdup_printf("\n%s\n\t%.0f pt wide, %g pt type, %g dpi.", size->name, size->width,
                            size->font_size, size->dpi);
        assert_contains(manual, entry);
    }
    assert_documented(terms, "SIZES");
}

static void test_prose_and_examples_use_real_options(void **state)
{
    g_autofree char *manual = plain_manual();
    g_autofree char *help = help_text();
    g_autofree char *both = g_strconcat(manual, help, NULL);
    g_autoptr(GPtrArray) names = find_all("--([a-z-]+)", both);
    assert_true(names->len > 0);
    for (guint i = 0; i < names->len; i++) {
        const Option *option = OPTIONS;
        while (option->name && !g_str_equal(option->name, names->pdata[i]))
            option++;
        assert_string_equal(names->pdata[i], option->name ? option->name : "an option");
    }
}

static void test_package_has_the_version(void **state)
{
    g_autofree char *changelog = source_text("packaging/debian/changelog");
    assert_true(g_str_has_prefix(changelog, "flamepress (" VERSION ") "));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_options),
        cmocka_unit_test(test_commands),
        cmocka_unit_test(test_formats),
        cmocka_unit_test(test_sizes),
        cmocka_unit_test(test_prose_and_examples_use_real_options),
        cmocka_unit_test(test_package_has_the_version),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
