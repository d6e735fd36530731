#include "analysis/redaction.h"

#include "analysis/pattern.h"

static void rename_path(const char **path, const GArray *patterns)
{
    if (!*path || !patterns_match(patterns, *path))
        return;
    g_autofree char *renamed = patterns_rename(patterns, *path);
    *path = *renamed ? g_intern_string(renamed) : NULL;
}

static void rename_paths(Symbols *symbols, const GArray *patterns)
{
    for (Symbol *symbol = symbols->items; symbol < symbols->items + symbols->count; symbol++) {
        rename_path(&symbol->module, patterns);
        rename_path(&symbol->file, patterns);
        rename_path(&symbol->line_file, patterns);
    }
}

static gboolean redact_quotation(const GMatchInfo *match, GString *out, gpointer patterns)
{
    g_autofree char *quoted = g_match_info_fetch(match, 0);
    g_string_append(out, patterns_match(patterns, quoted) ? "…" : quoted);
    return false;
}

static void redact_notes(GArray *notes, const GArray *patterns)
{
    g_autoptr(GRegex) quotation = g_regex_new("(?<=“)[^”]+", 0, 0, NULL);
    for (guint i = 0; i < notes->len; i++) {
        Note *note = &g_array_index(notes, Note, i);
        g_autofree char *text = note->text;
        note->text = g_regex_replace_eval(quotation, text, -1, 0, 0, redact_quotation,
                                          (gpointer)patterns, NULL);
    }
}

void redact_description(Profile *profile, const GArray *patterns)
{
    rename_paths(profile->symbols, patterns);
    if (profile->title && patterns_match(patterns, profile->title))
        g_clear_pointer(&profile->title, g_free);
    for (guint i = profile->facts->len; i-- > 0;) {
        if (patterns_match(patterns, g_array_index(profile->facts, Fact, i).value))
            g_array_remove_index(profile->facts, i);
    }
    redact_notes(profile->notes, patterns);
}
