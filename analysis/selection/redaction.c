#include "analysis/selection/redaction.h"

#include "analysis/names/frame_names.h"
#include "analysis/selection/pattern.h"

/* `otherwise` stands for a text that the patterns leave empty. */
static void rename_interned(const char **text, const GArray *patterns, const char *otherwise)
{
    if (!*text || !patterns_match(patterns, *text))
        return;
    g_autofree char *renamed = patterns_rename(patterns, *text);
    *text = g_intern_string(*renamed ? renamed : otherwise);
}

/* A unit may be an event's name, as in "12 acme-loads". Times and sizes give nothing away. */
static void rename_unit(const char **unit, const GArray *patterns)
{
    if (*unit && !number_shows_unit(*unit))
        rename_interned(unit, patterns, UNIT_UNKNOWN);
}

static void rename_metric(Metric *metric, const GArray *patterns)
{
    rename_interned(&metric->name, patterns, "…");
    rename_unit(&metric->unit, patterns);
}

static void rename_in_table(Table *table, const GArray *patterns)
{
    rename_interned(&table->parameter_name, patterns, "…");
    for (size_t column = 0; column < table->columns->len; column++) {
        Metric *metric = table_metric(table, column);
        const char *old_name = metric->name;
        rename_metric(metric, patterns);
        if (metric->name != old_name && table_find_column(table, metric->name) != NO_COLUMN) {
            g_autofree char *numbered = g_strdup_printf("%s %zu", metric->name, column + 1);
            metric->name = g_intern_string(numbered);
        }
        g_hash_table_insert(table->column_of_name, (char *)metric->name, GSIZE_TO_POINTER(column));
    }
    for (size_t row = 0; row < table->rows->len; row++) {
        rename_interned(&table_row_at(table, row)->key, patterns, NULL);
        rename_interned(&table_row_at(table, row)->curve, patterns, "…");
        rename_unit(&table_row_at(table, row)->unit, patterns);
    }
}

void redact_description(Input *input, const GArray *patterns)
{
    const Symbols *symbols = input_profile(input)->symbols;
    for (Symbol *symbol = symbols->items; symbol < symbols->items + symbols->count; symbol++) {
        rename_interned(&symbol->module, patterns, NULL);
        rename_interned(&symbol->file, patterns, NULL);
        rename_interned(&symbol->line_file, patterns, NULL);
    }
    for (guint i = 0; i < input->metrics->len; i++)
        rename_interned((const char **)&input->metrics->pdata[i], patterns, "…");
    for (guint i = 0; i < input->profiles->len; i++) {
        Profile *profile = input->profiles->pdata[i];
        rename_metric(&profile->metric, patterns);
        if (profile_has_rows(profile))
            rename_in_table(profile->table, patterns);
        if (profile->distributions)
            rename_unit(&profile->distributions->unit, patterns);
    }
    g_autofree char *title = input->title ? redact_text(input->title, patterns) : NULL;
    if (title && (patterns_match(patterns, input->title) || !g_str_equal(title, input->title)))
        g_clear_pointer(&input->title, g_free);
    for (guint i = input->facts->len; i-- > 0;) {
        const char *value = g_array_index(input->facts, Fact, i).value;
        g_autofree char *redacted = redact_text(value, patterns);
        if (patterns_match(patterns, value) || !g_str_equal(redacted, value))
            g_array_remove_index(input->facts, i);
    }
}

/* A bare number in a note is our own count, and gives nothing away. `patterns` is NULL where the
 * match is already known to be one of theirs. */
static gboolean redact_match(const GMatchInfo *match, GString *out, gpointer patterns)
{
    g_autofree char *text = g_match_info_fetch(match, 0);
    const bool is_number = text[strspn(text, "0123456789.,% ")] == '\0';
    g_string_append(out, !is_number && (!patterns || patterns_match(patterns, text)) ? "…" : text);
    return false;
}

static char *redact_matches(char *given, const GRegex *regex, const GArray *patterns)
{
    g_autofree char *text = given;
    char *redacted =
        g_regex_replace_eval(regex, text, -1, 0, 0, redact_match, (gpointer)patterns, NULL);
    return redacted ? redacted : g_strdup("…");
}

char *redact_text(const char *text, const GArray *patterns)
{
    /* A quotation, a word with its inner punctuation, and an identifier. */
    static const char *const pieces[] = {"(?<=“)[^”]+", "\\w([^\\s“”'(),;=]*\\w)?", "\\w+"};
    char *redacted = g_strdup(text);
    for (size_t i = 0; patterns_given(patterns) && i < G_N_ELEMENTS(pieces); i++) {
        g_autoptr(GRegex) piece = g_regex_new(pieces[i], 0, 0, NULL);
        redacted = redact_matches(redacted, piece, patterns);
    }
    for (guint i = 0; patterns && i < patterns->len; i++)
        redacted = redact_matches(redacted, g_array_index(patterns, Pattern, i).regex, NULL);
    return redacted;
}

void redact_notes(Input *input, const GArray *patterns)
{
    for (guint i = 0; patterns_given(patterns) && i < input->notes->len; i++) {
        Note *note = &g_array_index(input->notes, Note, i);
        g_autofree char *text = note->text;
        note->text = redact_text(text, patterns);
    }
}

void redact_input_names(Input *const *inputs, size_t count, const GArray *patterns)
{
    for (size_t i = 0; patterns_given(patterns) && i < count; i++) {
        Input *input = inputs[i];
        g_autofree char *name = patterns_rename(patterns, input->name);
        if (input->has_final_name || g_str_equal(name, input->name))
            continue;
        bool is_taken = !*name;
        for (size_t other = 0; other < count; other++)
            is_taken |= g_str_equal(inputs[other]->name, name);
        g_autofree char *numbered = g_strdup_printf("%s #%zu", *name ? name : "input", i + 1);
        input_set_name(input, span_of(is_taken ? numbered : name));
    }
}

char *command_without_arguments(const char *command)
{
    g_auto(GStrv) words = NULL;
    if (!g_shell_parse_argv(command, NULL, &words, NULL))
        words = g_strsplit(command, " ", 2);

    /* A variable's value may have held blanks, so what follows one is not known to be the program.
     */
    return words[0] && !strchr(words[0], '=') ? span_copy(path_tail(span_of(words[0]), 1))
                                              : g_strdup("…");
}
