#include "parsers/common/json_text.h"

#include "model/text.h"
#include "parsers/common/scan.h"

#include <stdint.h>

static Span without_space(Span text)
{
    size_t count = 0;
    while (count < text.length && g_ascii_isspace(text.data[count]))
        count++;
    return span_after(text, count);
}

static bool take_mark(Span *text, char mark)
{
    *text = without_space(*text);
    const bool is_there = text->length > 0 && text->data[0] == mark;
    *text = span_after(*text, is_there);
    return is_there;
}

/* Where the quote stands that closes the one at `open`; past the end if none does. */
static size_t closing_quote(Span text, size_t open)
{
    size_t at = open + 1;
    while (at < text.length && text.data[at] != '"')
        at += text.data[at] == '\\' ? 2 : 1;
    return at;
}

/* Of a string, an object or a list; past the end if it does not close. */
static size_t enclosed_length(Span text)
{
    size_t depth = 0;
    size_t at = 0;
    do {
        const char c = text.data[at];
        if (c == '"')
            at = closing_quote(text, at);
        depth += c == '{' || c == '[';
        depth -= c == '}' || c == ']';
    } while (++at < text.length && depth > 0);
    return depth > 0 ? SIZE_MAX : at;
}

static size_t word_length(Span text)
{
    size_t at = 0;
    while (at < text.length && (g_ascii_isalnum(text.data[at]) || text.data[at] == '.' ||
                                text.data[at] == '-' || text.data[at] == '+'))
        at++;
    return at;
}

bool json_text_take_value(Span *text, Span *value)
{
    const Span rest = without_space(*text);
    const bool is_enclosed =
        rest.length > 0 && (rest.data[0] == '"' || rest.data[0] == '{' || rest.data[0] == '[');
    const size_t length = is_enclosed ? enclosed_length(rest) : word_length(rest);
    *value = span_head(rest, length);
    *text = span_after(rest, length);
    return length > 0 && length <= rest.length;
}

static bool take_key(Span *text, Span *key)
{
    return json_text_take_value(text, key) && take_prefix(key, "\"") && take_suffix(key, "\"") &&
           take_mark(text, ':');
}

bool json_text_opens(Span text)
{
    enum { LONGEST_OPENING = 256 };
    text = span_head(text, LONGEST_OPENING);
    take_prefix(&text, BYTE_ORDER_MARK);
    Span key = {0};
    take_mark(&text, '[');
    return take_mark(&text, '{') && take_key(&text, &key);
}

Span json_text_start(Span text)
{
    take_prefix(&text, BYTE_ORDER_MARK);
    Span rest = text;
    for (Span line; take_line(&rest, &line);) {
        line = span_trim_start(line);
        const Span start = span_between(line.data, span_end(text));
        if (line.length > 0 && (line.data[0] == '{' || line.data[0] == '[') &&
            json_text_opens(start))
            return start;
    }
    return SPAN("");
}

Span json_text_elements(Span value)
{
    return take_mark(&value, '[') ? value : SPAN("");
}

bool json_text_take_element(Span *elements, Span *element)
{
    json_text_take_value(elements, element);
    take_mark(elements, ',');
    return element->length > 0;
}

bool json_text_has_sound_members(Span object)
{
    Span name = {0};
    Span value = {0};
    for (char mark = '{'; take_mark(&object, mark); mark = ',') {
        if (!take_key(&object, &name) || !json_text_take_value(&object, &value))
            return false;
    }
    return span_is(object, "}");
}

Span json_text_member(Span object, const char *key)
{
    Span name = {0};
    Span value = {0};
    for (char mark = '{'; take_mark(&object, mark) && take_key(&object, &name); mark = ',') {
        json_text_take_value(&object, &value);
        if (span_is(name, key))
            return span_is(value, "null") ? SPAN("") : value;
    }
    return SPAN("");
}
