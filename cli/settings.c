#include "cli/settings.h"

#include "cli/option_file.h"
#include "model/error.h"
#include "model/text.h"

const CommandName COMMANDS[] = {
    {"check", COMMAND_CHECK, "whether the input costs more than --baseline, and why"},
    {"report", COMMAND_REPORT, "one PDF with all that the input supports"},
    {"fold", COMMAND_FOLD, "folded stacks; several inputs are added up"},
    {"table", COMMAND_TABLE, "functions or rows as TSV, largest first"},
    {"save", COMMAND_SAVE, "a small copy in pprof's format, which needs no binaries"},
    {"record", COMMAND_RECORD, "run commands under perf, with their waits"},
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
        .percentiles = g_array_new(false, false, sizeof(double)),
        .colors = g_array_new(false, false, sizeof(NamedColor)),
        .option_files = g_ptr_array_new(),
        .waiting_options = g_array_new(false, false, sizeof(FileOption)),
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
    settings->chart_options.colors = settings->colors;
    settings->chart_options.renames = settings->selection.rename;
    settings->read.symbol_folders = settings->symbol_folders;
}

void settings_clear(Settings *settings)
{
    const Selection *selection = &settings->selection;
    GArray *const patterns[] = {
        selection->rename,     selection->focus,    selection->ignore,        selection->hide,
        selection->root,       settings->highlight, settings->categories,     settings->operations,
        settings->percentiles, settings->colors,    settings->waiting_options};
    GPtrArray *const lists[] = {settings->inputs,      settings->notes, settings->labels,
                                settings->outputs,     settings->given, settings->symbol_folders,
                                settings->option_files};
    for (size_t i = 0; i < G_N_ELEMENTS(patterns); i++)
        g_array_unref(patterns[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        g_ptr_array_unref(lists[i]);
    g_string_free(settings->reported_options, true);
    g_string_chunk_free(settings->strings);
}

static bool stacks_shares(const Settings *settings)
{
    return settings->chart == &breakdown_chart || settings->chart == &timeline_chart;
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
    if (!option->apply(settings, option, value, error)) {
        return !*error &&
               fail(error, ERROR_USAGE, "--%s cannot be “%s”; it takes %s", option->name, value,
                    g_str_equal(option->argument, "N") ? "a number above 0" : option->argument);
    }
    if (!option->is_unreported)
        report_option(settings, option, value);
    return true;
}

static bool apply_given(Settings *settings, const Option *option, const char *value, GError **error)
{
    if (!(option->commands & settings->command)) {
        return fail(error, ERROR_USAGE, "--%s is not for %s; leave it out", option->name,
                    settings->command_name ? settings->command_name : "a figure");
    }
    if (option->is_single && g_ptr_array_find(settings->given, option, NULL)) {
        return fail(error, ERROR_USAGE, "--%s is given twice; give it once%s", option->name,
                    g_str_equal(option->name, "baseline") ? ", with repeated runs in a folder"
                                                          : "");
    }
    g_ptr_array_add(settings->given, (gpointer)option);
    return apply_option(settings, option, value, error);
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
    return apply_given(settings, option, value, error);
}

/* Whether the command line has set the same thing, as --no-compact does for --compact. Colours
 * add up instead, and the first for a name holds. So do renames: joining the threads of one figure
 * must not bring back a name that the file hides from all. */
static bool is_overridden(const Settings *settings, const Option *option)
{
    const bool adds_up = g_str_equal(option->name, "color") || g_str_equal(option->name, "rename");
    for (guint i = 0; i < settings->given->len && !adds_up; i++) {
        const Option *given = settings->given->pdata[i];
        if (given->apply == option->apply && given->field == option->field)
            return true;
    }
    return false;
}

/* One file serves all figures of a paper, so what has no meaning for this one is passed over. */
static bool apply_from_file(Settings *settings, FileOption line, GError **error)
{
    const Option *option = line.option;
    const bool needs_baseline = g_str_equal(option->name, "threshold") ||
                                (g_str_equal(option->name, "normalize") &&
                                 settings->inputs->len < 2 && !stacks_shares(settings));
    const bool divides_nothing =
        g_str_equal(option->name, "per") &&
        (settings->chart == &timeline_chart || settings->chart == &distribution_chart);
    if (!option_is_for(option, settings->command, settings->chart) || divides_nothing ||
        is_overridden(settings, option) || (needs_baseline && !settings->baseline))
        return true;
    if (settings->command == COMMAND_FIGURE && !settings->chart && option->needs) {
        g_array_append_val(settings->waiting_options, line);
        return true;
    }
    if (apply_option(settings, option, line.value, error))
        return true;
    g_prefix_error(error, "%s:%zu: ", line.path, line.number);
    return false;
}

static bool apply_option_files(Settings *settings, GError **error)
{
    for (guint i = 0; i < settings->option_files->len; i++) {
        g_autoptr(GArray) lines =
            option_file_read(settings->option_files->pdata[i], settings->strings, error);
        if (!lines)
            return false;
        for (guint line = 0; line < lines->len; line++) {
            if (!apply_from_file(settings, g_array_index(lines, FileOption, line), error))
                return false;
        }
    }
    return true;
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
    if (drawn > 1 && settings->command & (COMMAND_INFO | COMMAND_SAVE))
        return fail(error, ERROR_USAGE, "%s takes one input; add several up with --merge",
                    settings->command_name);
    if (!compares && (settings->command == COMMAND_CHECK || settings->threshold > 0)) {
        return fail(error, ERROR_USAGE, "%s needs something to compare; add --baseline FILE",
                    settings->command == COMMAND_CHECK ? "check" : "--threshold");
    }

    if (settings->chart_options.normalize && !compares && drawn == 1 && !stacks_shares(settings))
        return fail(error, ERROR_USAGE,
                    "--normalize needs something to compare; add --baseline FILE");
    return check_one_each("label", settings->labels->len, drawn + compares, compares, error) &&
           (settings->operations->len == 1 ||
            check_one_each("per", settings->operations->len, drawn + compares, compares, error));
}

Settings settings_for_reading(const Settings *settings)
{
    Settings copy = *settings;
    for (guint i = 0; i < settings->waiting_options->len && !settings->chart; i++) {
        const FileOption line = g_array_index(settings->waiting_options, FileOption, i);
        g_autoptr(GError) told_later = NULL;
        if (line.value && line.option->needs & (SUPPORTS_GROUP_BY | SUPPORTS_SORT))
            line.option->apply(&copy, line.option, line.value, &told_later);
    }
    return copy;
}

/* `check -o verdict.json` */
static bool writes_only_json(const Settings *settings)
{
    bool is_json = settings->outputs->len > 0 &&
                   settings->command & (COMMAND_TABLE | COMMAND_INFO | COMMAND_CHECK);
    for (guint i = 0; i < settings->outputs->len; i++)
        is_json &= g_regex_match_simple("(?i)\\.json$", settings->outputs->pdata[i], 0, 0);
    return is_json;
}

bool settings_fit_chart(Settings *settings, const Chart *chart, GError **error)
{
    settings->chart = chart;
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
    for (guint i = 0; i < settings->waiting_options->len; i++) {
        if (!apply_from_file(settings, g_array_index(settings->waiting_options, FileOption, i),
                             error))
            return false;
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
    if (settings->help || settings->version)
        return true;
    if (!apply_option_files(settings, error))
        return false;
    if (settings->command == COMMAND_RECORD)
        return true;
    settings->json |= !settings->to && writes_only_json(settings);
    if (settings->inputs->len == 0)
        g_ptr_array_add(settings->inputs, g_string_chunk_insert(settings->strings, "-"));
    if (settings->command == COMMAND_REPORT && settings->chart_options.order == ORDER_TIME)
        return fail(error, ERROR_USAGE, "--sort time is not for report; use `flamepress flame`");
    return check_misplaced_commands(settings, error) && check_inputs(settings, error) &&
           (!settings->chart || settings_fit_chart(settings, settings->chart, error));
}
