#include "parsers/folded/line.h"

/* The kernel's limit. A longer run of plain words is a sentence and no thread's name. */
enum { LONGEST_COMMAND = 15 };

static bool is_prose(Span stack)
{
    size_t spaces = 0;
    for (size_t i = 0; i < stack.length; i++) {
        const char c = stack.data[i];
        const bool ends_clause = i + 1 == stack.length || stack.data[i + 1] == ' ';
        spaces += c == ' ';
        if (!g_ascii_isalnum(c) && c != ' ' && c != '\'' && c != '-' &&
            !(ends_clause && strchr(".,:?!", c)))
            return false;
    }
    return spaces >= 2 && stack.length > LONGEST_COMMAND;
}

bool folded_has_frames(Span stack)
{
    for (const char *at = span_find(stack, ";"); at; at = span_find(stack, ";")) {
        stack = span_between(at + 1, span_end(stack));
        if (stack.length > 0 && stack.data[0] != ' ')
            return true;
    }
    return false;
}

FoldedLine folded_split_line(Span line, Span *stack, double *weight)
{
    *stack = span_trim_start(line);
    Span last = {0};
    if (span_starts_with(*stack, "#") || !take_last_word(stack, &last))
        return LINE_EMPTY;
    if (stack->length > 0 && parse_number(last, weight))
        return is_prose(*stack) || span_ends_with(*stack, " =") ? LINE_BROKEN : LINE_STACK;
    const bool has_odd_weight = is_digit(span_end(last)[-1]) && !is_prose(span_trim(line));
    return folded_has_frames(line) || has_odd_weight ? LINE_BROKEN : LINE_OTHER;
}

bool folded_take_weight(Span *stack, double *weight)
{
    Span rest = *stack;
    Span last = {0};
    if (!take_last_word(&rest, &last) || rest.length == 0 || !parse_number(last, weight))
        return false;
    *stack = rest;
    return true;
}

static bool continues_array_type(Span rest)
{
    if (rest.length < 3 || rest.data[0] != ' ')
        return false;
    const size_t digits = span_leading_digits(span_after(rest, 1)).length;
    return digits > 0 && span_starts_with(span_after(rest, 1 + digits), "]");
}

bool folded_take_frame(Span *stack, Span *frame)
{
    if (!take_field(stack, ';', frame))
        return false;
    for (Span more; continues_array_type(*stack) && take_field(stack, ';', &more);)
        *frame = span_between(frame->data, span_end(more));
    return true;
}

bool folded_take_header(Span *line, const char *key)
{
    Span rest = span_trim_start(*line);
    if (!take_prefix(&rest, "#"))
        return false;
    rest = span_trim_start(rest);
    if (!span_starts_with_caseless(rest, key))
        return false;
    *line = span_trim_start(span_after(rest, strlen(key)));
    return true;
}
