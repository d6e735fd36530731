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

/* A value after a name such as `--token`, `PGPASSWORD` or `api_key`, and the password of a URL.
 * `--max-tokens 9` and `sort --key=2` stay. A blank leads to a value only after an option, since a
 * row may be called `parse token stream`. */
#define SECRET_NAME "(token|secret|passw(or)?d|(api|access|private)[-_]?key|authorization)"
#define SECRET_VALUE "(\"[^\"]*\"|'[^']*'|[^\\s\"'&,”]+)"
#define SECRET_PATTERN                                                                             \
    "(?i)(" SECRET_NAME "(=|\"?: ?(bearer|basic|token) |\":\\s*)|x-[-\\w]*" SECRET_NAME            \
    ": |(^|\\s)-[-\\w]*" SECRET_NAME " (?!-)|\\s(-u|--user) [^\\s:]+:)\\K" SECRET_VALUE            \
    "|://[^/\\s:@]*:\\K[^/\\s@]+(?=@)"

/* NULL if it has none. */
static char *without_secrets(const GRegex *secret, const char *text)
{
    return text && strpbrk(text, "=: ") && g_regex_match(secret, text, 0, NULL)
               ? g_regex_replace_literal(secret, text, -1, 0, "…", 0, NULL)
               : NULL;
}

/* By symbol, or NULL if no name changes. Names that differed only in a secret are numbered, and so
 * stay apart. Free with g_free(). */
static SymbolId *names_without_secrets(const GRegex *secret, Symbols *symbols)
{
    const uint32_t count = symbols->count;
    g_autofree SymbolId *renamed = symbols_identity(symbols);
    g_autofree unsigned *uses = g_new0(unsigned, 2 * (size_t)count);
    for (SymbolId id = 0; id < count; id++) {
        g_autofree char *name = without_secrets(secret, symbols->items[id].name);
        if (!name || g_str_equal(name, symbols->items[id].name))
            continue;
        const SymbolId first = renamed[id] =
            symbols_intern_like(symbols, span_of(name), symbols->items[id]);
        const unsigned number = ++uses[first] + (first < count ? 1U : 0U);
        g_autofree char *numbered = g_strdup_printf("%s #%u", name, number);
        if (number > 1)
            renamed[id] = symbols_intern_like(symbols, span_of(numbered), symbols->items[id]);
    }
    return symbols->count > count ? g_steal_pointer(&renamed) : NULL;
}

static void hide_secrets_beside_names(const GRegex *secret, Profile *profile)
{
    for (size_t row = 0; row < profile->table->rows->len; row++) {
        const char **curve = &table_row_at(profile->table, row)->curve;
        g_autofree char *hidden = without_secrets(secret, *curve);
        *curve = hidden ? g_intern_string(hidden) : *curve;
    }
    for (guint i = 0; i < profile->input->notes->len; i++) {
        Note *note = &g_array_index(profile->input->notes, Note, i);
        char *hidden = without_secrets(secret, note->text);
        if (hidden) {
            g_free(note->text);
            note->text = hidden;
        }
    }
}

void redact_secrets(Profile *const *profiles, size_t count)
{
    if (!profile_has_rows(profiles[0]))
        return;
    g_autoptr(GRegex) secret = g_regex_new(SECRET_PATTERN, G_REGEX_OPTIMIZE, 0, NULL);
    g_autofree SymbolId *renamed = names_without_secrets(secret, profiles[0]->symbols);
    for (size_t i = 0; i < count; i++) {
        if (renamed)
            profile_map_symbols(profiles[i], profiles[i]->symbols, renamed);
        if (profile_has_rows(profiles[i]))
            hide_secrets_beside_names(secret, profiles[i]);
    }
}
