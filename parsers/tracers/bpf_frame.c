#include "parsers/tracers/bpf_frame.h"

#include "parsers/common/names.h"
#include "parsers/common/scan.h"

/* Without `0x`, a short one or one of only letters could be a name, such as `add` or `facade`. */
static bool is_address(Span word)
{
    if (take_prefix(&word, "0x"))
        return span_is_hex(word);
    return word.length >= 6 && span_is_hex(word) && (word.length >= 8 || is_digit(word.data[0]));
}

static Span take_module_in_parentheses(Span *text)
{
    const char *open = span_ends_with(*text, ")") ? span_find_last(*text, '(') : NULL;
    if (!open || (open > text->data && open[-1] != ' '))
        return SPAN("");
    const Span module = span_between(open + 1, span_end(*text) - 1);
    *text = span_trim_end(span_between(text->data, open));
    return name_without_offset(module);
}

/* BCC prints one after an offset or after `[unknown]`. Other names may end in `[clone .cold]`. */
static Span take_module_in_brackets(Span *text)
{
    for (Span rest = *text; span_ends_with(rest, "]") && span_contains(rest, " [");) {
        const Span name = span_between(text->data, span_find(rest, " ["));
        rest = span_from(*text, span_end(name) + strlen(" ["));
        if (span_is(name, NAME_UNKNOWN) || name_without_offset(name).length < name.length) {
            *text = name;
            return span_head(rest, rest.length - 1);
        }
    }
    return SPAN("");
}

/* Sets the place from `file.c:12`. */
static bool parse_source(Span source, Frame *frame)
{
    if (!take_line_number(&source, &frame->line))
        return false;
    frame->line_file = source;
    return true;
}

/* bpftrace's offsets are decimal. With debug information `@file.c:12` follows the offset, or the
 * name of an inlined function, which has none. */
static void parse_name(Span text, Frame *frame)
{
    for (Span rest = text, piece; take_field(&rest, '+', &piece) && rest.data;) {
        Span after = span_after(rest, span_leading_digits(rest).length);
        if (after.length < rest.length && (after.length == 0 || take_prefix(&after, "@"))) {
            frame->name = span_between(text.data, span_end(piece));
            parse_source(after, frame);
            return;
        }
    }
    Span source = text;
    if (!frame->is_inlined || !take_field(&source, '@', &frame->name) || !source.data ||
        !parse_source(source, frame))
        frame->name = name_without_offset(text);
}

Frame bpf_frame(Span text)
{
    Frame frame = {.module = take_module_in_brackets(&text)};
    Span rest = text;
    Span first = {0};
    if (take_word(&rest, &first) && is_address(first)) {
        take_prefix(&first, "0x");
        if (rest.length == 0)
            return (Frame){.name = text, .kind = KIND_NO_SYMBOL};
        text = span_trim_start(rest);
        frame.module = frame.module.length > 0 ? frame.module : take_module_in_parentheses(&text);
        text = text.length > 0 ? text : SPAN(NAME_UNKNOWN);
        frame.kind =
            first.length == 16 && span_starts_with(first, "ffff") ? KIND_KERNEL : frame.kind;
    }
    if (span_starts_with(text, "[Missed ") || span_is(text, "<unwind failure>")) {
        const char *close = span_find(text, "]"); /* An error number may follow. */
        return (Frame){.name = close ? span_between(text.data, close + 1) : text,
                       .kind = KIND_NO_SYMBOL};
    }
    frame.kind = span_is(frame.module, "kernel") ? KIND_KERNEL : frame.kind;
    frame.is_inlined = take_prefix(&text, "[inlined] ");
    parse_name(text, &frame);
    return frame;
}
