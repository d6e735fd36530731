/* What --rename hides, and the arguments of a recorded command, reach no output. */
#include "analysis/selection/secrets.h"
#include "tests/program.h"

enum { MAX_WORDS = 100, MIN_WORD_LENGTH = 5 };

/* A word that the program itself has, such as "samples", is ours to print. */
static void gather_words(GPtrArray *words, const char *text, Span program)
{
    static GRegex *separator;
    separator = separator ? separator : g_regex_new("[^A-Za-z]+", 0, 0, NULL);
    g_auto(GStrv) parts = g_regex_split(separator, text ? text : "", 0);
    for (char **word = parts; *word && words->len < MAX_WORDS; word++) {
        if (strlen(*word) >= MIN_WORD_LENGTH &&
            !g_ptr_array_find_with_equal_func(words, *word, g_str_equal, NULL) &&
            !span_contains(program, *word + 1))
            g_ptr_array_add(words, g_strdup(*word));
    }
}

/* From every place where an input keeps text. */
static GPtrArray *words_of(const Input *input, Span program)
{
    GPtrArray *words = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(words, g_strdup("hushword"));
    gather_words(words, input->title, program);
    for (guint i = 0; i < input->metrics->len; i++)
        gather_words(words, input->metrics->pdata[i], program);
    for (guint i = 0; i < input->facts->len; i++)
        gather_words(words, g_array_index(input->facts, Fact, i).value, program);
    const Symbols *symbols = input_profile(input)->symbols;
    for (const Symbol *symbol = symbols->items; symbol < symbols->items + symbols->count;
         symbol++) {
        const char *const texts[] = {symbol->name, symbol->module, symbol->file, symbol->line_file};
        for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
            gather_words(words, texts[i], program);
    }
    g_ptr_array_add(words, NULL);
    return words;
}

/* Not every input supports every command, but the report takes any. */
static const char ALL_OUTPUTS[] =
    "cp \"$FIXTURE\" hushword; set -- --quiet --rename \"$WORDS=x\" hushword\n"
    "flamepress report \"$@\" -o a.pdf || exit\n"
    "{ pdftotext -raw a.pdf -; pdfinfo a.pdf | grep -v ^Producer; flamepress info \"$@\"; "
    "flamepress fold --header "
    "\"$@\"\n"
    "  flamepress table --group-by function \"$@\"; flamepress --to svg \"$@\"\n"
    "  flamepress check --baseline hushword \"$@\"; flamepress save \"$@\" | gzip -d\n"
    "} 2>/dev/null | grep -aoE \".{0,30}($WORDS).{0,30}\" | head -3";

static void a_renamed_word_of_any_fixture_is_in_no_output(void **state)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(PROGRAM, false, NULL);
    const Span program = {g_mapped_file_get_contents(file), g_mapped_file_get_length(file)};
    g_autoptr(GPtrArray) paths = list_fixtures();
    int failures = 0;
    for (guint i = 0; i < paths->len; i++) {
        g_autoptr(Input) input =
            read_input(paths->pdata[i], &(ReadOptions){.keeps_lines = true}, NULL);
        if (!input)
            continue;
        g_autoptr(GPtrArray) words = words_of(input, program);
        g_autofree char *pattern = g_strjoinv("|", (char **)words->pdata);
        g_setenv("FIXTURE", paths->pdata[i], true);
        g_setenv("WORDS", pattern, true);
        g_auto(Run) run = run_shell(ALL_OUTPUTS);
        if (*run.out || run.status != 0)
            print_error("%s: %s%s\n", (const char *)paths->pdata[i], run.out, run.err);
        failures += *run.out || run.status != 0;
    }
    assert_true(paths->len > 100);
    assert_int_equal(failures, 0);
}

static void arguments_are_shown_only_on_request(void **state)
{
    write_file("script", "# cmdline : /usr/bin/perf record -g -- /home/me/app --token=7x7\n"
                         "app 1 1.0: 1 cycles:\n\t10 main (/bin/app)\n\n");
#define COUNT " script -o a.pdf && pdftotext a.pdf - | grep -c 7x7 || :"
    assert_prints("flamepress report" COUNT, "0\n");
    assert_prints("flamepress report --show-arguments" COUNT, "1\n");
}

static void credentials_in_the_names_of_rows_are_in_no_figure(void **state)
{
    write_file(
        "runs",
        "{\"results\":["
        "{\"command\":\"curl -H 'Authorization: Bearer 7x7' -u me:7x7 "
        "host?api_key=7x7&page=2\",\"median\":1,\"times\":[1,1.1]},"
        "{\"command\":\"PGPASSWORD='a 7x7' psql pg://me:7x7@db\",\"median\":1,\"times\":[1,1.1]},"
        "{\"command\":\"ask --token 7x7a --max-tokens 9\",\"median\":1,\"times\":[2,2.1]},"
        "{\"command\":\"ask --token 7x7b --max-tokens "
        "9\",\"median\":1,\"times\":[3,3.1,3.05,3.05]},"
        "{\"command\":\"parse token stream\",\"median\":1,\"times\":[1,1.1]}]}");
    g_auto(Run) run =
        run_shell("sed 's/3,3.1,3.05,3.05/9,9.3,9.15,9.15/' runs >slow; flamepress report runs | "
                  "pdftotext - -; "
                  "flamepress bars runs; flamepress distribution runs; flamepress check --baseline "
                  "runs slow");
    assert_null(strstr(run.out, "7x7"));
    assert_contains(run.out, "-u me:… host?api_key=…&amp;page=2");
    assert_contains(run.out, "parse token stream");
    assert_contains(run.out, "<title>ask --token … --max-tokens 9 (2.05 ");
    assert_contains(run.out, "2 takes 3 times as long");
    assert_prints("flamepress table runs | grep -c 7x7", "4\n");
    assert_prints("flamepress bars --show-arguments runs | grep -c '<title>.*7x7'", "4\n");
}

static void usual_credentials_are_hidden_and_settings_are_not(void **state)
{
    static const char *const hidden[][2] = {
        {"curl -H 'PRIVATE-TOKEN: 7x7' -su me:7x7 h?key=7x7",
         "curl -H 'PRIVATE-TOKEN: …' -su me:… h?key=…"},
        {"curl -d \"{\\\"password\\\":\\\"7x7\\\"}\" h",
         "curl -d \"{\\\"password\\\":\\\"…\\\"}\" h"},
        {"STRIPE_KEY=7x7;DB_PASS=a,7x7 ./run fast", "STRIPE_KEY=…;DB_PASS=… ./run fast"},
        {"mysql --token 7x7 -p7x7 -P3306 db", "mysql --token … -p… -P3306 db"},
        {"sshpass -p 7x7 ssh -p 22 h curl -u 7x7: h", "sshpass -p … ssh -p 22 h curl -u …: h"},
        {"psql pg://me:a@7x7@db", "psql pg://me:…@db"},
        {"Login.run, password=7x7, size=3", "Login.run, password=…, size=3"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(hidden); i++) {
        g_autofree char *text = text_without_secrets(hidden[i][0]);
        assert_string_equal(text ? text : "", hidden[i][1]);
    }
    g_autoptr(GString) endless =
        g_string_append(repeat(g_string_new(NULL), "curl ", 200000), "--token 7x7");
    g_autofree char *cut = text_without_secrets(endless->str);
    assert_int_equal(g_utf8_strlen(cut, -1), 1001);
    static const char *const kept[] = {"redis-cli -u redis://cache1:6379 ping",
                                       "docker run -u 1000:1000 img",
                                       "psql --no-password mydb",
                                       "BM_Parse/token=64",
                                       "sort --key=a --bypass b",
                                       "refresh token: basic case"};
    for (size_t i = 0; i < G_N_ELEMENTS(kept); i++)
        assert_null(text_without_secrets(kept[i]));
}

static void a_row_pairs_although_its_token_changed(void **state)
{
    g_auto(Run) run =
        run_shell("rows() { echo name,run,mean_ms; for i in 1 2 3; do echo app --token "
                  "$1,$i,$2.$i; echo ls,$i,5; done; }; "
                  "rows 7x7a 10 >a; rows 7x7b 20 >b; flamepress check --baseline a b");
    assert_contains(run.out, "app --token … takes");
    assert_int_equal(run.status, 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_renamed_word_of_any_fixture_is_in_no_output),
        scratch_test(arguments_are_shown_only_on_request),
        scratch_test(credentials_in_the_names_of_rows_are_in_no_figure),
        scratch_test(usual_credentials_are_hidden_and_settings_are_not),
        scratch_test(a_row_pairs_although_its_token_changed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
