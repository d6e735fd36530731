#include "parsers/tracers/ftrace_body.h"

#include "parsers/tracers/ftrace_line.h"

static Span leading_name(Span text)
{
    size_t length = 0;
    while (length < text.length && (g_ascii_isalnum(text.data[length]) ||
                                    text.data[length] == '_' || text.data[length] == '.'))
        length++;
    return span_head(text, length);
}

/* trace-cmd prints stacks and function calls as events. */
static Body parse_event(Span name, Span fields)
{
    if (fields.length > 0 && !is_blank(fields.data[0]))
        return (Body){BODY_UNREADABLE, name};
    if (span_is(name, "kernel_stack"))
        return (Body){BODY_KERNEL_STACK, name};
    if (span_is(name, "user_stack"))
        return (Body){BODY_USER_STACK, span_trim_start(fields)};
    if (span_is(name, "function") && fields.length > 0)
        return (Body){BODY_FUNCTION, span_trim_start(fields)};
    return (Body){BODY_EVENT, name};
}

Body ftrace_parse_body(Span text)
{
    Span name = leading_name(text);
    Span rest = span_after(text, name.length);
    if (name.length > 0 && take_prefix(&rest, ":"))
        return parse_event(name, rest);
    if (span_starts_with(text, "<stack trace"))
        return (Body){BODY_KERNEL_STACK, text};
    if (span_starts_with(text, "<user stack trace"))
        return (Body){BODY_USER_STACK, text};
    if (name.length > 0 && span_contains(rest, " <-"))
        return (Body){BODY_FUNCTION, text};
    if (span_starts_with(rest, "(") && take_prefix(&name, "sys_"))
        return (Body){BODY_SYSCALL_ENTER, name};
    if (span_starts_with(rest, " -> ") && take_prefix(&name, "sys_"))
        return (Body){BODY_SYSCALL_EXIT, name};
    const bool is_name = name.length > 0 && !span_is_digits(name);
    return (Body){is_name ? BODY_BARE_NAME : BODY_UNREADABLE, text};
}

SymbolId ftrace_event(Reader *reader, Body body)
{
    if (body.kind == BODY_FUNCTION || body.kind == BODY_BARE_NAME)
        return ftrace_function(reader, body.text);
    if (body.kind == BODY_EVENT)
        return reader_frame(reader, body.text, KIND_UNSTATED, SPAN(""));
    char name[128];
    char *call = g_stpcpy(name, body.kind == BODY_SYSCALL_ENTER ? "sys_enter_" : "sys_exit_");
    const Span text = span_head(body.text, sizeof name - (size_t)(call - name));
    memcpy(call, text.data, text.length);
    return reader_frame(reader, span_between(name, call + text.length), KIND_UNSTATED, SPAN(""));
}

SymbolId ftrace_user_frame(Reader *reader, Span text)
{
    const char *offset = span_find(text, "[+0x");
    const Span module = offset ? span_between(text.data, offset) : SPAN("");
    const Span name = offset || span_starts_with(text, "0x") ? SPAN("") : leading_name(text);
    return reader_frame(reader, name.length > 0 ? name : SPAN(NAME_UNKNOWN), KIND_UNSTATED, module);
}
