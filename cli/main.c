#include "export/export.h"
#include "parsers/read.h"

#include <stdio.h>

int main(int argc, char **argv)
{
    ReadOptions options = {0};
    gboolean json = false;
    const char *mark = "";
    const GOptionEntry entries[] = {
        {"from", 0, 0, G_OPTION_ARG_FILENAME, &options.format, NULL, NULL},
        {"metric", 0, 0, G_OPTION_ARG_FILENAME, &options.metric, NULL, NULL},
        {"decimal-mark", 0, 0, G_OPTION_ARG_FILENAME, &mark, NULL, NULL},
        {"json", 0, 0, G_OPTION_ARG_NONE, &json, NULL, NULL},
        {0},
    };
    g_autoptr(GOptionContext) context = g_option_context_new("fold|table|info [INPUT]");
    g_option_context_add_main_entries(context, entries, NULL);
    if (!g_option_context_parse(context, &argc, &argv, NULL) || argc < 2)
        return 2;
    options.decimal_mark = mark[0];
    g_autoptr(GError) error = NULL;
    g_autoptr(Profile) profile = read_profile(argc > 2 ? argv[2] : "-", &options, &error);
    if (!profile) {
        fprintf(stderr, "flamepress: %s\n", error->message);
        return 1;
    }
    for (guint i = 0; i < profile->notes->len; i++) {
        const Note *note = &g_array_index(profile->notes, Note, i);
        if (note->kind == NOTE_DAMAGE)
            fprintf(stderr, "flamepress: %s:%zu: %s\n", profile->name, note->line, note->text);
    }
    g_autoptr(GString) out = g_string_new(NULL);
    if (g_str_equal(argv[1], "fold"))
        export_folded(profile, false, out);
    else if (g_str_equal(argv[1], "table"))
        export_table(profile, NULL, (TableOptions){.json = json}, out);
    else
        export_info(profile, json, out);
    return fputs(out->str, stdout) < 0;
}
