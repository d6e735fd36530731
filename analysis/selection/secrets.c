#include "analysis/selection/secrets.h"

/* The end of a name: `--token`, `PGPASSWORD`, `DB_PASS` or `api_key`, but not `--max-tokens`,
 * `bypass`, `sort --key` or `--no-password`. */
#define NAME                                                                                       \
    "(?<!no-)(token|secret|passw(or)?d|passphrase|bearer|signature|(?<![a-z])(pass|pwd)|(api|"     \
    "access|private|secret)[-_]?key|(?-i:_KEY))"

/* A small number is a setting, as in `token=64`. */
#define VALUE "\\K(?!\\d{1,5}\\b)(\"[^\"]*\"|'[^']*'|([^\\s\"'&;,”]|,(?! ))+)"

/* Each matches only what is to be hidden. */
static const char *const PATTERNS[] = {
    "(" NAME "|[?&](key|sig))=" VALUE,
    /* A blank leads to a value only after an option: a row may be called `parse token stream`. */
    "(^|\\s)-[-\\w]*" NAME " +(?!-)" VALUE,
    /* A member of JSON, and headers. */
    NAME "\\\\?[\"']: *\\\\?[\"']\\K[^\\\\\"']+",
    "[\"'][-\\w]*(" NAME "|authorization|cookie): *((bearer|basic|token) )?\\K[^\"']+",
    "\\s(authorization|x-[-\\w]*" NAME "):" VALUE,
    /* A URL with a password, or with a token as its user. */
    "://([^/\\s:@]*:(?!\\d+[/?])\\K[^/\\s]+|\\K\\w{20,})(?=@)",
    /* Options of one letter mean something else to other programs. `-u KEY:` has no password. */
    "\\bcurl (.* )?-u \\K[^\\s:]+(?=:( |$))",
    "\\b(curl|https?|ab) (.* )?(-[a-z]*[ua] ?|--user[ "
    "=])(\"[^\":]*:\\K[^\"]+|'[^':]*:\\K[^']+|[^\\s:]*:(?!//)\\K\\S+)",
    "\\b((mysql\\w*|mariadb) (.* )?(?-i:-p)|(sshpass|docker login) (|.*? )-p |redis-\\w+ (.* )?-a "
    ")" VALUE,
};

/* Whatever PATTERNS match has one of these. Looking for them first is far quicker, on a table of
 * half a million URLs. */
static bool may_have_secret(const char *text)
{
    static const char *const clues[] = {" -",   "@",   "auth",   "bearer", "cookie",    "key",
                                        "pass", "pwd", "secret", "sig=",   "signature", "token"};
    if (!strpbrk(text, "=: "))
        return false;
    g_autofree char *lower_case = g_ascii_strdown(text, -1);
    bool found = false;
    for (size_t i = 0; i < G_N_ELEMENTS(clues) && !found; i++)
        found = strstr(lower_case, clues[i]) != NULL;
    return found;
}

/* GRegex *, for each of PATTERNS. Most runs have no name that needs them, so they are compiled on
 * first use. */
static const GPtrArray *compiled_patterns(void)
{
    static GPtrArray *compiled;
    if (g_once_init_enter(&compiled)) {
        GPtrArray *regexes = g_ptr_array_new();
        for (size_t i = 0; i < G_N_ELEMENTS(PATTERNS); i++)
            g_ptr_array_add(regexes, g_regex_new(PATTERNS[i], G_REGEX_CASELESS, 0, NULL));
        g_once_init_leave(&compiled, regexes);
    }
    return compiled;
}

char *text_without_secrets(const char *text)
{
    if (!text || !may_have_secret(text))
        return NULL;
    /* The patterns take time by the square of the length, so the rest is not searched, and goes. */
    enum { MAX_CHARACTERS = 1000 };
    const bool is_long = g_utf8_strlen(text, -1) > MAX_CHARACTERS;
    g_autofree char *hidden =
        is_long ? g_strdup_printf(
                      "%.*s…", (int)(g_utf8_offset_to_pointer(text, MAX_CHARACTERS) - text), text)
                : g_strdup(text);
    /* In turn, since a pattern that starts at `mysql` would pass over a token before its `-p`. */
    const GPtrArray *regexes = compiled_patterns();
    for (guint i = 0; i < regexes->len && hidden; i++) {
        g_autofree char *previous = hidden;
        hidden = g_regex_replace_literal(regexes->pdata[i], previous, -1, 0, "…", 0, NULL);
    }
    if (!hidden)
        return g_strdup("…");
    return g_str_equal(hidden, text) ? NULL : g_steal_pointer(&hidden);
}

/* By symbol, or NULL if no name changes. Free with g_free(). */
static SymbolId *names_without_secrets(Symbols *symbols)
{
    const uint32_t count = symbols->count;
    g_autofree SymbolId *renamed = symbols_identity(symbols);
    bool has_secrets = false;
    for (SymbolId id = 0; id < count; id++) {
        g_autofree char *name = text_without_secrets(symbols->items[id].name);
        if (name)
            renamed[id] = symbols_intern_like(symbols, span_of(name), symbols->items[id]);
        has_secrets |= name != NULL;
    }
    return has_secrets ? g_steal_pointer(&renamed) : NULL;
}

/* A token that differs between two inputs does not keep their rows from pairing. But where one
 * input has two rows that differ only in a secret, all names like theirs get a number. `renamed`
 * has `name_count` entries. */
static void number_alike(Profile *const *profiles, size_t count, SymbolId *renamed,
                         uint32_t name_count)
{
    Symbols *symbols = profiles[0]->symbols;
    g_autofree bool *is_shared = g_new0(bool, symbols->count);
    for (size_t i = 0; i < count; i++) {
        g_autofree bool *is_seen = g_new0(bool, symbols->count);
        for (size_t row = 0; profile_has_rows(profiles[i]) && row < profiles[i]->table->rows->len;
             row++) {
            const SymbolId name = renamed[table_row_at(profiles[i]->table, row)->name];
            is_shared[name] |= is_seen[name];
            is_seen[name] = true;
        }
    }
    g_autofree unsigned *numbers = g_new0(unsigned, symbols->count);
    for (SymbolId id = 0; id < name_count; id++) {
        const SymbolId name = renamed[id];
        if (!is_shared[name] || ++numbers[name] == 1)
            continue;
        g_autofree char *numbered =
            g_strdup_printf("%s #%u", symbols->items[name].name, numbers[name]);
        renamed[id] = symbols_intern_like(symbols, span_of(numbered), symbols->items[id]);
    }
}

static void hide_in_text(char **text)
{
    char *hidden = text_without_secrets(*text);
    if (!hidden)
        return;
    g_free(*text);
    *text = hidden;
}

static void hide_beside_names(const Profile *profile)
{
    for (size_t row = 0; row < profile->table->rows->len; row++) {
        const char **curve = &table_row_at(profile->table, row)->curve;
        g_autofree char *hidden = text_without_secrets(*curve);
        *curve = hidden ? g_intern_string(hidden) : *curve;
    }
    hide_in_text(&profile->input->title);
    for (guint i = 0; i < profile->input->notes->len; i++)
        hide_in_text(&g_array_index(profile->input->notes, Note, i).text);
}

void hide_secrets(Profile *const *profiles, size_t count)
{
    bool has_rows = false;
    for (size_t i = 0; i < count; i++)
        has_rows |= profile_has_rows(profiles[i]);
    if (!has_rows)
        return;
    const uint32_t name_count = profiles[0]->symbols->count;

    g_autofree SymbolId *renamed = names_without_secrets(profiles[0]->symbols);
    if (renamed)
        number_alike(profiles, count, renamed, name_count);

    for (size_t i = 0; i < count; i++) {
        if (renamed)
            profile_map_symbols(profiles[i], profiles[i]->symbols, renamed);
        if (profile_has_rows(profiles[i]))
            hide_beside_names(profiles[i]);
    }
}
