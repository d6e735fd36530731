#include "parsers/dumps/dump_lines.h"

#include "parsers/common/scan.h"

/* No tool escapes the quotes in a name. Only JMX prints a second name after it, a lock's owner. */
static Span quoted_part(Span text)
{
    const char *owner = span_find(text, " owned by \"");
    text = owner ? span_between(text.data, owner) : text;
    const char *open = span_find(text, "\"");
    const char *close = open ? span_find_last(span_from(text, open + 1), '"') : NULL;
    return close ? span_between(open + 1, close) : SPAN("");
}

/* `"main" #1 prio=5 …`, `"main" Id=1 RUNNABLE`, or from Thread.dump_to_file `#1 "main"`. */
static bool is_java_heading(Span line)
{
    if (take_prefix(&line, "#"))
        return take_digits(&line).length > 0 && span_starts_with(line, " \"");
    return span_starts_with(line, "\"") &&
           (span_contains(line, "prio=") || span_contains(line, " tid=") ||
            span_contains(line, " Id=") || span_contains(line, "\" id=") ||
            span_contains(line, "\" #") || span_contains(line, "\" - Thread t@"));
}

DumpDialect parse_thread_heading(Span line, Span *name)
{
    *name = quoted_part(line);
    Span id = {0};
    if (is_java_heading(line))
        return DIALECT_JAVA;
    if (take_prefix(&line, "goroutine ")) {
        *name = SPAN("");
        return take_digits(&line).length > 0 && span_ends_with(line, "]:") ? DIALECT_GO
                                                                           : DIALECT_NONE;
    }
    if (take_prefix(&line, "TID ") || take_prefix(&line, "Stack trace of thread "))
        return take_digits(&line).length > 0 && span_is(line, ":") ? DIALECT_NATIVE : DIALECT_NONE;
    if (!take_prefix(&line, "Thread ") || !take_word(&line, &id) || !is_digit(id.data[0]))
        return DIALECT_NONE;
    if (span_starts_with(line, " (idle") || span_starts_with(line, " (active"))
        return DIALECT_PYTHON;
    return span_starts_with(line, " (") && span_ends_with(line, "):") ? DIALECT_NATIVE
                                                                      : DIALECT_NONE;
}

bool take_source_position(Span *place, uint32_t *line)
{
    if (!take_line_number(place, line))
        return false;
    take_line_number(place, line);
    return true;
}

/* `at java.base@17/java.lang.Thread.run(Thread.java:833)`, where the module may also stand before
 * the file. The slash in a lambda's name comes before a digit. */
static bool parse_java_frame(Span text, Frame *frame)
{
    take_prefix(&text, "at ");
    const char *open = span_find(text, "(");
    if (!open || !take_suffix(&text, ")"))
        return false;
    Span name = frame->name = span_between(text.data, open);
    for (const char *at = name.data; at + 1 < span_end(name); at++)
        frame->name = *at == '/' && !is_digit(at[1]) ? span_from(name, at + 1) : frame->name;
    Span place = span_from(text, open + 1);
    const char *slash = span_find_last(place, '/');
    place = slash ? span_from(place, slash + 1) : place;
    if (take_source_position(&place, &frame->line))
        frame->line_file = place;
    return span_contains(name, ".") && !span_contains(name, " ");
}

/* `main.(*Mill).grind(0xc000010000, {0x1, 0x2}) /src/mill.go:40 +0x1d` */
static bool parse_go_frame(Span text, Frame *frame)
{
    const char *close = span_find(text, ") ");
    const char *open = close ? span_find_last(span_between(text.data, close), '(') : NULL;
    if (!open)
        return false;
    frame->name = span_between(text.data, open);
    frame->is_inlined = span_is(span_between(open, close), "(...");
    Span place = span_trim_start(span_from(text, close + 1));
    const char *offset = span_find(place, " +0x");
    const char *registers = offset ? offset : span_find(place, " fp=0x");
    place = registers ? span_between(place.data, registers) : place;
    const bool has_line = take_source_position(&place, &frame->line);
    frame->file = place;
    return has_line && frame->name.length > 0;
}

bool parse_frame_number(Span line, double *number)
{
    return take_prefix(&line, "#") && line.length > 0 && is_digit(line.data[0]) &&
           take_whole_number(&line, number);
}

/* C++ names hold parentheses too, but those of gdb's arguments are empty or start with `name=`. */
static const char *find_arguments(Span text)
{
    for (const char *at; (at = span_find(text, " (")); text = span_from(text, at + 1)) {
        const Span rest = span_trim_start(span_from(text, at + 2));
        size_t length = 0;
        while (length < rest.length &&
               (g_ascii_isalnum(rest.data[length]) || strchr("_$#@.", rest.data[length])))
            length++;
        if (span_starts_with(span_after(rest, length), "=") || span_is(rest, ")") ||
            span_is(rest, "...)") || span_starts_with(rest, ") at ") ||
            span_starts_with(rest, ") from ") || span_starts_with(rest, "...) at "))
            return at;
    }
    return NULL;
}

/* `bread (n=5) at bakery.c:8`, or `?? () from /lib/libc.so.6`. The file is that of the line, which
 * differs between the frames of a function. */
static bool parse_gdb_frame(Span text, Frame *frame)
{
    const char *arguments = find_arguments(text);
    const char *close = span_find_last(text, ')');
    if (!arguments || !close || close < arguments)
        return false;
    frame->name = span_between(text.data, arguments);
    if (span_is(frame->name, "??"))
        frame->name = SPAN("");
    Span place = span_trim_start(span_from(text, close + 1));
    if (take_prefix(&place, "from "))
        frame->module = place;
    else if (take_prefix(&place, "at ") && take_source_position(&place, &frame->line))
        frame->line_file = place;
    return true;
}

/* From eu-stack `knead - /opt/bakery bakery.c:3:14`, and from coredumpctl `knead (bakery + 0x11)`.
 */
static void parse_elfutils_frame(Span text, Frame *frame)
{
    Span rest = text;
    Span place = {0};
    if (take_last_word(&rest, &place) && take_source_position(&place, &frame->line)) {
        frame->line_file = place;
        text = rest;
    }
    const char *dash = span_starts_with(text, "- ") ? text.data - 1 : span_find(text, " - ");
    const char *open = span_find_last(text, '(');
    const char *plus = open ? span_find(span_from(text, open + 1), " + 0x") : NULL;
    if (dash) {
        frame->module = span_trim(span_from(text, dash + 2));
        text.length = dash < text.data ? 0 : (size_t)(dash - text.data);
    } else if (plus) {
        frame->module = span_between(open + 1, plus);
        text = span_trim_end(span_between(text.data, open));
    }
    const char *version = span_find(text, "@");
    frame->name = span_is(text, "n/a") ? SPAN("")
                  : version            ? span_between(text.data, version)
                                       : text;
}

static bool parse_native_frame(Span text, Frame *frame)
{
    Span word = {0};
    take_word(&text, &word); /* its number */
    text = span_trim_start(text);
    if (span_starts_with(text, "<") && span_ends_with(text, ">")) {
        frame->name = text; /* <signal handler called> */
        return true;
    }
    if (!span_starts_with(text, "0x"))
        return parse_gdb_frame(text, frame);
    take_word(&text, &word);
    text = span_trim_start(text);
    if (take_prefix(&text, "in "))
        return parse_gdb_frame(text, frame);
    take_prefix(&text, "- 1 "); /* eu-stack's mark of a return address */
    parse_elfutils_frame(text, frame);
    return span_is_hex(span_after(word, 2));
}

bool parse_dump_frame(DumpDialect dialect, Span text, Frame *frame)
{
    *frame = (Frame){0};
    switch (dialect) {
    case DIALECT_JAVA:
        return parse_java_frame(text, frame);
    case DIALECT_NATIVE:
        return parse_native_frame(text, frame);
    case DIALECT_GO:
        return parse_go_frame(text, frame);
    case DIALECT_PYTHON:
        frame->name = text; /* `work (app.py:6)`, as in py-spy's other forms */
        return span_contains(text, " (") && span_ends_with(text, ")");
    default:
        return false;
    }
}

/* `2024-03-02 10:00:00`, `4711:` and `21.0.2+13` before a dump, and gdb's `12<tab>source line`. */
static bool is_numbered_remark(Span line)
{
    return take_digits(&line).length > 0 &&
           (line.length == 0 || span_is(line, ":") || line.data[0] == '\t' ||
            (strchr(".+", line.data[0]) && span_contains(line, "+") && !span_contains(line, " ")) ||
            (line.data[0] == '-' && span_contains(span_head(line, 11), ":")) ||
            (span_starts_with(line, "x") && span_contains(line, " in ")));
}

bool is_dump_remark(Span line)
{
    /* clang-format off */
    static const char *const starts[] = {
        /* Java */
        "- ", "java.lang.Thread.State:", "Locked ", "Full thread dump ", "Threads class SMR info:",
        "_java_thread_list=", "0x0", "}", "JNI global ref", "No compile task", "Compiling:",
        "Number of locked synchronizers", "Heap", "region size ",
        /* gdb and elfutils */
        "[", "(gdb)", "Using host libthread_db ", "Reading symbols ", "Breakpoint ", "Program ",
        "Core was generated ", "warning: ", "Backtrace stopped: ", "No locals.", "No symbol table ",
        "--Type <RET>", "---Type <return>", "PID ", "eu-stack: ",
        /* Go and py-spy */
        "panic: ", "fatal error: ", "SIG", "PC=0x", "exit status ", "Process ", "Python v",
        "Parent Process ", NULL,
    };
    /* clang-format on */
    if (span_starts_with_any(line, starts))
        return true;
    Span rest = line;
    Span name = {0};
    Span value = {0};
    const bool is_register = take_word(&rest, &name) && name.length <= 7 &&
                             take_word(&rest, &value) && rest.length == 0 && span_is_address(value);
    const bool is_heap_space = span_contains(line, "K, ") && span_contains(line, " used");
    Frame stop = {0};
    const bool is_stop_place = parse_gdb_frame(line, &stop) && stop.line > 0 && line.data[0] != '#';
    return is_register || is_heap_space || is_stop_place || is_numbered_remark(line);
}
