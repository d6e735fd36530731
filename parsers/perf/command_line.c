#include "parsers/perf/command_line.h"

#include "model/profile.h"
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

/* Appends `text` and a blank, with quotes if a shell would need them. */
static void append_shell_word(GString *line, const char *text)
{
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

/* The walk over the words of a command line. */
typedef struct {
    char **words;   /* those that are left */
    GString *shown; /* for "Recorded with" */
    /* The words were split at blanks, so `-o '/tmp/my dir/a.data'` is `-o`, `/tmp/my` and
     * `dir/a.data`. Then what follows a hidden value may be the rest of it. */
    bool is_split;
    bool program_is_in_doubt;
    size_t certain_bytes; /* of `shown`, if the options after them are in doubt too; else 0 */
} CommandWalk;

/* Lists of ids have no blanks, and a recording's name is taken to end at `.data`. */
static bool is_whole_value(const ValueOption *option, const char *value)
{
    return (option && option->letter && strchr("ptu", option->letter)) || g_str_equal(value, "-") ||
           g_str_has_suffix(value, ".data");
}

static void append_value(CommandWalk *walk, const ValueOption *option, const char *value)
{
    /* An event can be the path of a BPF program. */
    const bool is_path = value[0] == '/' || value[0] == '.' || g_str_has_suffix(value, ".c") ||
                         g_str_has_suffix(value, ".o");
    const bool is_public = option && option->is_public && !is_path;
    g_string_append(walk->shown, is_public ? value : HIDDEN);
    if (is_public || !walk->is_split)
        return;
    walk->program_is_in_doubt = true;
    if (walk->certain_bytes == 0 && !is_whole_value(option, value))
        walk->certain_bytes = walk->shown->len;
}

static void take_options(CommandWalk *walk)
{
    while (*walk->words && (*walk->words)[0] == '-') {
        const char *word = *walk->words++;
        if (g_str_equal(word, "--")) {
            walk->program_is_in_doubt = false;
            break;
        }
        size_t name_bytes = 0;
        const ValueOption *option = find_option(word, &name_bytes);
        const char *value = word + name_bytes;
        g_string_append_len(g_string_append_c(walk->shown, ' '), word, (gssize)name_bytes);
        if (*value) {
            append_value(walk, option, value);
        } else if (option && value[-1] != '=' && *walk->words) {
            g_string_append_c(walk->shown, ' ');
            append_value(walk, option, *walk->words++);
        }
    }
    if (walk->certain_bytes > 0 && walk->certain_bytes < walk->shown->len)
        g_string_append(g_string_truncate(walk->shown, walk->certain_bytes), " " HIDDEN);
}

static bool starts_with_program(const char *text)
{
    static const char *const of_shell[] = {"cd", "for",    "while", "until",
                                           "if", "export", "set",   NULL};
    const size_t length = strcspn(text, " ");
    return length > 0 && !span_is_any((Span){text, length}, of_shell) &&
           strcspn(text, "=~" SHELL_OPERATORS) >= length;
}

/* Whether a thread of the input has the name that the kernel gives to a process of `program`. */
static bool has_thread_of(const Input *input, const char *program)
{
    enum { THREAD_NAME_BYTES = 15 };
    g_autofree char *name = g_path_get_basename(program);
    return symbols_find(input_profile(input)->symbols, span_head(span_of(name), THREAD_NAME_BYTES),
                        true) != NO_SYMBOL;
}

/* Split at blanks, `/opt/my tools/mill` looks like the program `my` with one argument. */
static bool is_at_program(const Input *input, const CommandWalk *walk)
{
    bool is_in_doubt = walk->program_is_in_doubt;
    for (char **later = walk->words + 1; walk->is_split && *later; later++)
        is_in_doubt |= strchr(*later, '/') != NULL;
    return starts_with_program(walk->words[0]) &&
           (!is_in_doubt || has_thread_of(input, walk->words[0]));
}

static void add_command(Input *input, const CommandWalk *walk)
{
    char **words = walk->words;
    g_autoptr(GString) command = g_string_new(NULL);
    const bool is_shell = g_str_equal(words[0], "sh") || g_str_has_suffix(words[0], "/sh");
    /* `sh -c 'make -j8'` is a recording of make. */
    if (is_shell && g_strcmp0(words[1], "-c") == 0 && words[2] && starts_with_program(words[2])) {
        g_string_append_printf(command, "%s ", words[2]);
        words += 3;
    } else if (!is_at_program(input, walk)) {
        /* A figure shows only the first word. */
        g_string_append(command, HIDDEN " ");
    }
    for (; *words; words++)
        append_shell_word(command, *words);
    input_add_fact(input, FACT_COMMAND, span_trim(span_of_string(command)));
}

static void describe(Input *input, char **words, bool is_split)
{
    /* As in `perf sched record`. Any other second word may be the rest of perf's own path. */
    static const char *const tools[] = {"c2c",       "inject", "kmem",  "kvm",    "kwork",
                                        "lock",      "mem",    "sched", "script", "stat",
                                        "timechart", "trace",  NULL};
    if (!words[0])
        return;
    g_autoptr(GString) shown = g_string_new("perf");
    CommandWalk walk = {words + 1, shown, .is_split = is_split};
    if (words[1] && g_strv_contains(tools, words[1]))
        g_string_append_printf(shown, " %s", words[1]);
    /* Commands with no `record`, such as `perf inject`, have other options. */
    while (*walk.words && !g_str_equal(*walk.words, "record"))
        walk.words++;
    if (*walk.words) {
        g_string_append_printf(shown, " %s", *walk.words++);
        take_options(&walk);
    }
    input_add_fact(input, "Recorded with", span_of_string(shown));
    if (*walk.words)
        add_command(input, &walk);
}

void perf_describe_arguments(Input *input, char **arguments)
{
    describe(input, arguments, false);
}

void perf_describe_command_line(Input *input, Span line)
{
    g_autofree char *text = span_copy(span_trim(line));
    g_auto(GStrv) words = g_strsplit(text, " ", 0);
    describe(input, words, true);
}
