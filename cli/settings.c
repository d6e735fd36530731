#include "cli/settings.h"

#include "cli/options.h"
#include "model/error.h"
#include "model/text.h"

const CommandName COMMANDS[] = {
    {"check", COMMAND_CHECK, "whether the input costs more than --baseline, and why"},
    {"report", COMMAND_REPORT, "one PDF with all that the input supports"},
    {"fold", COMMAND_FOLD, "folded stacks; several inputs are added up"},
    {"table", COMMAND_TABLE, "functions or rows as TSV, largest first"},
    {"info", COMMAND_INFO, "what was read"},
    {0},
};

static void settings_init(Settings *settings)
{
    *settings = (Settings){
        .command = COMMAND_FIGURE,
        .inputs = g_ptr_array_new(),
        .selection = {patterns_new(), patterns_new(), patterns_new(), patterns_new(),
                      patterns_new(), false, false, false},
        .operations = g_array_new(false, false, sizeof(double)),
        .symbol_folders = g_ptr_array_new(),
        .categories = patterns_new(),
        .highlight = patterns_new(),
        .theme = THEMES[0],
        .notes = g_ptr_array_new(),
        .labels = g_ptr_array_new(),
        .outputs = g_ptr_array_new(),
        .given = g_ptr_array_new(),
        .reported_options = g_string_new(NULL),
        .strings = g_string_chunk_new(256),
    };
    settings->chart_options.highlight = settings->highlight;
    settings->chart_options.categories = settings->categories;
    settings->read.symbol_folders = settings->symbol_folders;
}

void settings_clear(Settings *settings)
{
    const Selection *selection = &settings->selection;
    GArray *const patterns[] = {selection->rename,    selection->focus,    selection->ignore,
                                selection->hide,      selection->root,     settings->highlight,
                                settings->categories, settings->operations};
    GPtrArray *const lists[] = {settings->inputs,  settings->notes, settings->labels,
                                settings->outputs, settings->given, settings->symbol_folders};
    for (size_t i = 0; i < G_N_ELEMENTS(patterns); i++)
        g_array_unref(patterns[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        g_ptr_array_unref(lists[i]);
    g_string_free(settings->reported_options, true);
    g_string_chunk_free(settings->strings);
}

static bool take_command(Settings *settings, const char *word)
{
    for (const Chart *const *chart = CHARTS; *chart; chart++) {
        if (g_str_equal((*chart)->name, word)) {
            settings->chart = *chart;
            settings->command_name = word;
        }
    }
    for (const CommandName *command = COMMANDS; command->name; command++) {
        if (g_str_equal(command->name, word)) {
            settings->command = command->command;
            settings->command_name = word;
        }
    }
    return settings->command_name != NULL;
}

/* `spelling` is `--name` or `-n`. */
static const Option *option_spelled(Span spelling)
{
    const bool is_long = take_prefix(&spelling, "--");
    for (const Option *option = OPTIONS; option->name; option++) {
        if (is_long ? span_is(spelling, option->name) : spelling.data[1] == option->letter)
            return option;
    }
    return NULL;
}

static void report_option(Settings *settings, const Option *option, const char *value)
{
    GString *text = settings->reported_options;
    g_string_append_printf(text, "%s--%s", text->len > 0 ? " " : "", option->name);
    if (!value)
        return;
    g_autofree char *clean = text_clean(span_of(value));
    g_autofree char *quoted = g_shell_quote(clean);
    g_string_append_printf(text, " %s", strpbrk(clean, " '\"\\$^*?|()[]<>;&") ? quoted : clean);
}

static bool apply_option(Settings *settings, const Option *option, const char *value,
                         GError **error)
{
    if (option->argument && !value)
        return fail(error, ERROR_USAGE, "--%s needs a value: %s", option->name, option->argument);
    if (!option->argument && value)
        return fail(error, ERROR_USAGE, "--%s takes no value", option->name);
    if (!(option->commands & settings->command)) {
        return fail(error, ERROR_USAGE, "--%s is not for %s; leave it out", option->name,
                    settings->command_name ? settings->command_name : "a figure");
    }
    if (option->is_single && g_ptr_array_find(settings->given, option, NULL)) {
        return fail(error, ERROR_USAGE, "--%s is given twice; give it once%s", option->name,
                    g_str_equal(option->name, "baseline") ? ", with repeated runs in a folder"
                                                          : "");
    }
    if (!option->apply(settings, option, value, error)) {
        return !*error &&
               fail(error, ERROR_USAGE, "--%s cannot be “%s”; it takes %s", option->name, value,
                    g_str_equal(option->argument, "N") ? "a number above 0" : option->argument);
    }
    g_ptr_array_add(settings->given, (gpointer)option);
    if (!option->is_unreported)
        report_option(settings, option, value);
    return true;
}

/* Reads `--name`, `--name=value`, `--name value`, `-o value` or `-ovalue` at `**arguments`. Unlike
 * getopt it takes no abbreviation, which a later option could make ambiguous in someone's script.
 */
static bool take_option(Settings *settings, char ***arguments, GError **error)
{
    const char *word = **arguments;
    const bool is_long = word[1] == '-';
    const Span spelling = {word, is_long ? strcspn(word, "=") : 2};
    const Option *option = option_spelled(spelling);
    if (!option)
        return fail(error, ERROR_USAGE, "there is no option %.*s; see flamepress --help",
                    is_long ? (int)spelling.length : (int)strlen(word), word);
    const char *value = *span_end(spelling) ? span_end(spelling) + is_long : NULL;
    if (!value && option->argument && (*arguments)[1])
        value = *++*arguments;
    return apply_option(settings, option, value, error);
}

static bool check_misplaced_commands(const Settings *settings, GError **error)
{
    for (guint i = 0; i < settings->inputs->len; i++) {
        const char *word = settings->inputs->pdata[i];
        Settings trial = {0};
        if (g_file_test(word, G_FILE_TEST_EXISTS))
            continue;
        if (take_command(&trial, word))
            return fail(error, ERROR_USAGE, "a command must come first; write `flamepress %s ...`",
                        word);
        if (g_str_equal(word, "help"))
            return fail(error, ERROR_USAGE, "there is no command help; see flamepress --help");
    }
    return true;
}

static bool check_one_each(const char *option, guint given, guint inputs, bool compares,
                           GError **error)
{
    return given == 0 || given == inputs ||
           fail(error, ERROR_USAGE, "there %s %u --%s for %u %s; give one for each%s",
                given == 1 ? "is" : "are", given, option, inputs, inputs == 1 ? "input" : "inputs",
                compares ? ", the baseline first" : "");
}

static bool check_inputs(const Settings *settings, GError **error)
{
    const bool is_paired = g_strcmp0(settings->read.format, "folded-diff") == 0;
    const bool compares = settings->baseline || is_paired;
    const guint drawn =
        settings->merge || settings->command == COMMAND_FOLD ? 1 : settings->inputs->len;
    guint piped = g_strcmp0(settings->baseline, "-") == 0;
    for (guint i = 0; i < settings->inputs->len; i++)
        piped += g_str_equal(settings->inputs->pdata[i], "-");

    if (piped > 1)
        return fail(error, ERROR_USAGE,
                    "standard input is named twice; give one of them as a file");
    if (is_paired && (settings->baseline || settings->inputs->len > 1))
        return fail(error, ERROR_USAGE,
                    "folded-diff holds both sides; give one input and no --baseline");
    if (drawn > 1 && compares) {
        return fail(
            error, ERROR_USAGE,
            "a comparison takes one input, and --baseline one more; put repeated runs in two "
            "folders, as in --baseline before/ after/, or add the later inputs up with --merge");
    }
    if (drawn > 1 && settings->command == COMMAND_INFO)
        return fail(error, ERROR_USAGE, "info takes one input; add several up with --merge");
    if (!compares && (settings->command == COMMAND_CHECK || settings->threshold > 0)) {
        return fail(error, ERROR_USAGE, "%s needs something to compare; add --baseline FILE",
                    settings->command == COMMAND_CHECK ? "check" : "--threshold");
    }
    const bool stacks_shares =
        settings->chart == &breakdown_chart || settings->chart == &timeline_chart;
    if (settings->chart_options.normalize && !compares && drawn == 1 && !stacks_shares)
        return fail(error, ERROR_USAGE,
                    "--normalize needs something to compare; add --baseline FILE");
    return check_one_each("label", settings->labels->len, drawn + compares, compares, error) &&
           check_one_each("per", settings->operations->len, drawn + compares, compares, error);
}

bool settings_check_chart(const Settings *settings, const Chart *chart, GError **error)
{
    for (guint i = 0; i < settings->given->len; i++) {
        const Option *option = settings->given->pdata[i];
        const SupportedOptions needs =
            option->needs |
            (option->needs == SUPPORTS_SORT && settings->chart_options.order == ORDER_TIME
                 ? SUPPORTS_SORT_TIME
                 : 0);
        if (!(needs & ~chart->supported_options))
            continue;
        const Chart *const *able = CHARTS;
        while (*able && (needs & ~(*able)->supported_options))
            able++;
        return fail(error, ERROR_USAGE,
                    "--%s%s is not for %s; leave it out, or use `flamepress %s`", option->name,
                    needs & SUPPORTS_SORT_TIME ? " time" : "", chart->name,
                    *able ? (*able)->name : "report");
    }
    return true;
}

bool settings_parse(Settings *settings, int argc, char **argv, GError **error)
{
    settings_init(settings);
    char **arguments = argv + MIN(argc, 1);
    if (*arguments && take_command(settings, *arguments))
        arguments++;
    for (bool has_options = true; *arguments; arguments++) {
        const char *word = *arguments;
        if (!has_options || word[0] != '-' || word[1] == '\0')
            g_ptr_array_add(settings->inputs, *arguments);
        else if (g_str_equal(word, "--"))
            has_options = false;
        else if (!take_option(settings, &arguments, error))
            return false;
    }
    if (settings->inputs->len == 0)
        g_ptr_array_add(settings->inputs, g_string_chunk_insert(settings->strings, "-"));
    if (settings->help || settings->version)
        return true;
    if (settings->command == COMMAND_REPORT && settings->chart_options.order == ORDER_TIME)
        return fail(error, ERROR_USAGE, "--sort time is not for report; use `flamepress flame`");
    return check_misplaced_commands(settings, error) && check_inputs(settings, error) &&
           (!settings->chart || settings_check_chart(settings, settings->chart, error));
}
