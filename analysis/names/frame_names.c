#include "analysis/names/frame_names.h"

static Span last_run_of(Span text, const char *characters)
{
    const char *start = span_end(text);
    while (start > text.data && start[-1] && strchr(characters, start[-1]))
        start--;
    return span_from(text, start);
}

/* Takes `:14` off the end. */
static bool take_line_number(Span *text, uint32_t *line)
{
    const Span digits = last_run_of(*text, "0123456789");
    if (digits.length == 0 || digits.length > 9 || digits.length + 2 > text->length ||
        digits.data[-1] != ':')
        return false;
    *line = 0;
    for (size_t i = 0; i < digits.length; i++)
        *line = *line * 10 + (uint32_t)(digits.data[i] - '0');
    text->length -= digits.length + 1;
    return true;
}

static bool is_file_name(Span text)
{
    const Span extension = last_run_of(text, "abcdefghijklmnopqrstuvwxyz");
    return (span_starts_with(text, "<") && span_ends_with(text, ">")) ||
           (extension.length > 0 && extension.length <= 5 && extension.length + 2 <= text.length &&
            extension.data[-1] == '.');
}

const char *library_suffix(Span file)
{
    return span_ends_with(file, ".so") ? span_tail(file, strlen(".so")).data
                                       : span_find(file, ".so.");
}

const char *place_parenthesis(Span name)
{
    const char *open = span_ends_with(name, ")") ? find_opening_parenthesis(name) : NULL;
    return open && open >= name.data + 2 && open[-1] == ' ' ? open : NULL;
}

/* py-spy's `work (app.py:6)`, which is also what --lines writes. */
static bool take_place_in_parentheses(Frame *frame)
{
    const Span name = frame->name;
    const char *open = place_parenthesis(name);
    if (!open)
        return false;
    Span place = span_between(open + 1, span_end(name) - 1);
    uint32_t line = 0;
    take_line_number(&place, &line);
    if (library_suffix(place)) {
        frame->module = place;
    } else if (is_file_name(place)) {
        frame->file = place;
        frame->line = line;
    } else {
        return false;
    }
    frame->name = span_between(name.data, open - 1);
    return true;
}

/* rbspy's `work - app.rb:6`. */
static bool take_place_after_dash(Frame *frame)
{
    Span text = frame->name;
    uint32_t line = 0;
    const char *dash = take_line_number(&text, &line) ? span_find(text, " - ") : NULL;
    if (!dash || dash == text.data || !is_file_name(text))
        return false;
    frame->name = span_between(text.data, dash);
    frame->file = span_from(text, dash + strlen(" - "));
    frame->line = line;
    return true;
}

/* Both the name and the path may have blanks, as in `get size /srv/my app/a.js:6:13`. */
static const char *blank_before_path(Span text)
{
    const char *blank = g_strrstr_len(text.data, (gssize)text.length, " /");
    blank = blank ? blank : span_find(text, " file://");
    return blank ? blank : memrchr(text.data, ' ', text.length);
}

/* `JS:*work /srv/app.js:6:13` in V8's map for perf. The mark is the compiler's tier, and the line
 * is the function's first, which is all that tells anonymous functions apart. */
static bool take_place_of_v8(Frame *frame)
{
    static const char *const prefixes[] = {
        "JS:", "LazyCompile:", "Function:", "InterpretedFunction:"};
    for (size_t i = 0; i < G_N_ELEMENTS(prefixes); i++) {
        if (!span_starts_with(frame->name, prefixes[i]))
            continue;
        Span text = span_after(frame->name, strlen(prefixes[i]));
        text = span_after(text, text.length > 0 && strchr("*~^+", text.data[0]));
        const char *space = blank_before_path(text);
        Span file = space ? span_from(text, space + 1) : text;
        const Span place = path_tail(file, 1);
        uint32_t line = 0;
        if (!space || !take_line_number(&file, &line))
            return false;
        take_line_number(&file, &line);
        frame->name = space > text.data ? span_between(text.data, space) : place;
        frame->file = file;
        return true;
    }
    return false;
}

/* The JVM names a hidden class by a counter and its address: `App$$Lambda$12/0x0800c01.run`. The
 * flight recorder adds a hash to that. */
static Span without_class_address(Span name, GString *scratch)
{
    const char *lambda = span_find(name, "$$Lambda");
    const char *form = lambda ? NULL : span_find(name, "LambdaForm$");
    if (!lambda && !form)
        return name;
    const char *start = lambda ? lambda + strlen("$$Lambda") : form + strcspn(form, "./+");
    const char *end = start + (*start == '$' ? strspn(start, "$0123456789") : 0);
    while (*end && strchr("./+_", *end) && g_ascii_isdigit(end[1]))
        end += 1 + strspn(end + 1, "0123456789abcdefx");
    span_assign(scratch, span_between(name.data, start));
    return span_of_string(g_string_append(scratch, end));
}

Frame frame_of_function(const Symbol *symbol, GString *scratch)
{
    Frame frame = symbol_frame(symbol);
    if (!kind_is_function(symbol->kind) || !strpbrk(symbol->name, " $"))
        return frame;
    if (!take_place_in_parentheses(&frame) && !take_place_after_dash(&frame) &&
        !take_place_of_v8(&frame))
        frame.name = without_class_address(frame.name, scratch);
    return frame;
}

static size_t clone_suffix_length(Span text)
{
    /* `.part` and `.llvm` alone may well be a method's name. */
    static const struct {
        const char *text;
        bool needs_number;
    } clones[] = {{".isra", false},       {".constprop", false}, {".lto_priv", false},
                  {".localalias", false}, {".cold", false},      {".abi0", false},
                  {".part", true},        {".llvm", true},       {".__uniq", true}};
    for (size_t i = 0; i < G_N_ELEMENTS(clones); i++) {
        if (!span_starts_with(text, clones[i].text))
            continue;
        const size_t length = strlen(clones[i].text);
        const Span rest = span_after(text, length);
        const size_t digits =
            span_starts_with(rest, ".") ? span_leading_digits(span_after(rest, 1)).length : 0;
        if (digits > 0 || (rest.length == 0 && !clones[i].needs_number))
            return length + (digits > 0 ? 1 + digits : 0);
    }
    return 0;
}

size_t build_suffix_length(Span text)
{
    enum { RUST_HASH_DIGITS = 16 };
    if (span_starts_with(text, "."))
        return clone_suffix_length(text);
    if (span_starts_with(text, " [clone .")) {
        const char *end = span_find(text, "]");
        return end ? (size_t)(end + 1 - text.data) : text.length;
    }
    const Span hash = span_head(text, strlen("::h") + RUST_HASH_DIGITS);
    return span_starts_with(text, "::h") &&
                   last_run_of(hash, "0123456789abcdef").length == RUST_HASH_DIGITS
               ? hash.length
               : 0;
}

Span name_without_build_suffix(Span name)
{
    for (size_t at = 1; at < name.length; at++) {
        const char c = name.data[at];
        const Span rest = span_after(name, at);
        /* A bare `.cold` stays. In Go, `main.cold` is a function of its own; and gcc's `parse.cold`
         * has no number to differ between builds, so it pairs as it is. */
        if ((c == '.' || c == ' ' || c == ':') && build_suffix_length(rest) > 0 &&
            !span_is(rest, ".cold"))
            return span_head(name, at);
    }
    return name;
}

Span path_tail(Span path, unsigned count)
{
    const char *start = span_end(path);
    while (start > path.data && ((start[-1] != '/' && start[-1] != '\\') || --count > 0))
        start--;
    return span_from(path, start);
}

bool word_is_listed(const char *list, Span word)
{
    char spaced[48];
    if (word.length + 3 > sizeof spaced)
        return false;
    spaced[0] = ' ';
    memcpy(spaced + 1, word.data, word.length);
    memcpy(spaced + 1 + word.length, " ", sizeof " ");
    return strstr(list, spaced) != NULL;
}
