#include "cli/option_file.h"

#include "model/error.h"
#include "model/text.h"

/* As in `Results --rename secret=x` and `worker  # noise`. */
static bool runs_on(const char *value)
{
    g_auto(GStrv) words = g_strsplit_set(value, " \t", 0);
    for (char **word = words; *word && word[1]; word++) {
        const char *next = word[1];
        if (g_str_equal(next, "#") ||
            (g_str_has_prefix(next, "--") && option_spelled((Span){next, strcspn(next, "=")})))
            return true;
    }
    return false;
}

static bool parse_line(Span text, FileOption *line, GStringChunk *strings, GError **error)
{
    g_autofree char *copy = span_copy(text);
    const Span spelling = {copy, strcspn(copy, " \t=")};
    line->option = copy[0] == '-' && spelling.length > 1 ? option_spelled(spelling) : NULL;
    if (!line->option || g_str_equal(line->option->name, "options")) {
        return fail(error, ERROR_USAGE,
                    "%s:%zu: “%.*s” is no option for such a file; write one on each line, as in "
                    "--size column",
                    line->path, line->number, SPAN_ARGS(span_head(spelling, 80)));
    }
    char *value = g_strchug(copy + spelling.length + (copy[spelling.length] == '='));
    const bool is_quoted = *value == '\'' || *value == '"';
    g_auto(GStrv) words = NULL;
    if (is_quoted && (!g_shell_parse_argv(value, NULL, &words, NULL) || words[1]))
        return fail(error, ERROR_USAGE, "%s:%zu: the quotes do not hold one whole value; mend them",
                    line->path, line->number);
    if (!is_quoted && runs_on(value))
        return fail(error, ERROR_USAGE,
                    "%s:%zu: the value runs into another option or a comment; give that a line of "
                    "its own, or quote the value",
                    line->path, line->number);
    line->value = *value ? g_string_chunk_insert(strings, is_quoted ? words[0] : value) : NULL;
    return true;
}

GArray *option_file_read(const char *path, GStringChunk *strings, GError **error)
{
    g_autofree char *contents = NULL;
    g_autoptr(GError) cause = NULL;
    if (!g_file_get_contents(path, &contents, NULL, &cause)) {
        fail(error, ERROR_USAGE, "--options: %s", cause->message);
        return NULL;
    }
    Span rest = span_of(contents);
    take_prefix(&rest, BYTE_ORDER_MARK);
    g_autoptr(GArray) lines = g_array_new(false, false, sizeof(FileOption));
    FileOption line = {.path = path};
    for (Span text; take_line(&rest, &text);) {
        line.number++;
        text = span_trim(text);
        if (text.length == 0 || text.data[0] == '#')
            continue;
        if (!parse_line(text, &line, strings, error))
            return NULL;
        g_array_append_val(lines, line);
    }
    return g_steal_pointer(&lines);
}
