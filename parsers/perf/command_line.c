#include "parsers/perf/command_line.h"

#include "parsers/common/scan.h"

#define HIDDEN "…"
#define SHELL_OPERATORS "\"'`$&|;<>()!*?#\\"

typedef struct {
    const char *name;
    char letter; /* or 0 */
    bool is_public;
} ValueOption;

/* The options of `perf record` and of its wrappers whose value may be the next word. */
static const ValueOption VALUE_OPTIONS[] = {
    {"affinity", 0, true},
    {"branch-filter", 'j', true},
    {"call-graph", 0, true},
    {"cgroup", 'G', false},
    {"clang-opt", 0, false},
    {"clang-path", 0, false},
    {"clockid", 'k', true},
    {"control", 0, false},
    {"count", 'c', true},
    {"cpu", 'C', true},
    {"delay", 'D', true},
    {"event", 'e', true},
    {"filter", 0, false},
    {"freq", 'F', true},
    {"ldlat", 0, true},
    {"max-size", 0, true},
    {"mmap-flush", 0, true},
    {"mmap-pages", 'm', true},
    {"num-thread-synthesize", 0, true},
    {"off-cpu-thresh", 0, true},
    {"output", 'o', false},
    {"pfm-events", 0, true},
    {"pid", 'p', false},
    {"proc-map-timeout", 0, true},
    {"realtime", 'r', true},
    {"setup-filter", 0, true},
    {"switch-max-files", 0, true},
    {"switch-output-event", 0, true},
    {"synth", 0, true},
    {"tid", 't', false},
    {"type", 0, true},
    {"uid", 'u', false},
    {"vmlinux", 0, false},
};

void append_shell_word(GString *line, Span word)
{
    g_autofree char *text = span_copy(word);
    g_autofree char *quoted =
        !*text || strpbrk(text, " \t\n" SHELL_OPERATORS) ? g_shell_quote(text) : NULL;
    g_string_append_c(g_string_append(line, quoted ? quoted : text), ' ');
}

/* perf takes the start of a name for the whole, but these are whole names of other options. */
static const ValueOption *find_long_option(Span name)
{
    if (span_is(name, "off-cpu") || span_is(name, "switch-output"))
        return NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(VALUE_OPTIONS); i++) {
        if (span_starts_with_span(span_of(VALUE_OPTIONS[i].name), name))
            return &VALUE_OPTIONS[i];
    }
    return NULL;
}

/* The option in `word` that takes a value, or NULL. Sets `name_bytes` to the length of what comes
 * before a value in the word itself: `-gF` of `-gF99`, and `--pid=` of `--pid=12`. */
static const ValueOption *find_option(const char *word, size_t *name_bytes)
{
    const size_t length = strcspn(word, "=");
    *name_bytes = length + (word[length] == '=');
    if (word[1] == '-')
        return find_long_option((Span){word + 2, length - 2});
    /* What follows one of these is its own value, which is optional. */
    for (size_t at = 1; at < length && !strchr("ISz", word[at]); at++) {
        for (size_t i = 0; i < G_N_ELEMENTS(VALUE_OPTIONS); i++) {
            if (VALUE_OPTIONS[i].letter != word[at])
                continue;
            *name_bytes = at + 1;
            return &VALUE_OPTIONS[i];
        }
    }
    return NULL;
}

/* An event can be the path of a BPF program. */
static const char *shown_value(const ValueOption *option, const char *value)
{
    const bool is_path = value[0] == '/' || value[0] == '.' || g_str_has_suffix(value, ".c") ||
                         g_str_has_suffix(value, ".o");
    return option && option->is_public && !is_path ? value : HIDDEN;
}

/* Returns the words after the options. */
static char **append_options(GString *shown, char **words)
{
    for (; *words && (*words)[0] == '-'; words++) {
        if (g_str_equal(*words, "--"))
            return words + 1;
        size_t name_bytes = 0;
        const ValueOption *option = find_option(*words, &name_bytes);
        const char *value = *words + name_bytes;
        g_string_append_len(g_string_append_c(shown, ' '), *words, (gssize)name_bytes);
        if (*value)
            g_string_append(shown, shown_value(option, value));
        else if (option && value[-1] != '=' && words[1])
            g_string_append_printf(shown, " %s", shown_value(option, *++words));
    }
    return words;
}

static bool starts_with_program(const char *text)
{
    static const char *const of_shell[] = {"cd", "for",    "while", "until",
                                           "if", "export", "set",   NULL};
    const size_t length = strcspn(text, " ");
    return length > 0 && !span_is_any((Span){text, length}, of_shell) &&
           strcspn(text, "=~" SHELL_OPERATORS) >= length;
}

static void add_command(Input *input, char **words)
{
    g_autoptr(GString) command = g_string_new(NULL);
    const bool is_shell = g_str_equal(words[0], "sh") || g_str_has_suffix(words[0], "/sh");
    /* `sh -c 'make -j8'` is a recording of make. */
    if (is_shell && g_strcmp0(words[1], "-c") == 0 && words[2] && starts_with_program(words[2])) {
        g_string_append_printf(command, "%s ", words[2]);
        words += 3;
    } else if (!starts_with_program(words[0])) {
        /* perf prints no quotes, so this is the rest of a value, as in `--filter comm == mill`. */
        g_string_append(command, HIDDEN " ");
    }
    for (; *words; words++)
        append_shell_word(command, span_of(*words));
    input_add_fact(input, FACT_COMMAND, span_trim(span_of_string(command)));
}

static GStrv split_words(Span line)
{
    g_autofree char *text = span_copy(span_trim(line));
    GStrv words = NULL;
    return g_shell_parse_argv(text, NULL, &words, NULL) ? words : g_strsplit(text, " ", 0);
}

void perf_describe_command_line(Input *input, Span line)
{
    g_auto(GStrv) words = split_words(line);
    if (!words[0])
        return;
    /* As in `perf sched record`. Other commands, such as `perf inject`, have other options. */
    g_autoptr(GString) shown = g_string_new("perf");
    char **rest = words + 1;
    if (*rest && g_ascii_isalpha(**rest) && !g_str_equal(*rest, "record"))
        g_string_append_printf(shown, " %s", *rest);
    while (*rest && !g_str_equal(*rest, "record"))
        rest++;
    if (*rest)
        rest = append_options(g_string_append(shown, " record"), rest + 1);
    input_add_fact(input, "Recorded with", span_of_string(shown));
    if (*rest)
        add_command(input, rest);
}
