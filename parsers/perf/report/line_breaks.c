#include "parsers/perf/report/line_breaks.h"

#include "parsers/perf/report/level_mark.h"

enum { HEAD_BYTES = 1 << 16 };

static bool is_percentage(Span word)
{
    return span_end(word)[-1] == '%' && is_digit(word.data[0]) && is_digit(span_end(word)[-2]);
}

/* Whether a word is of a kind that only stands at the start of a line. */
static bool starts_line(Span word)
{
    switch (word.data[0]) {
    case '|':
        return word.length == 1 || word.data[1] == '-';
    case '-':
        return word.length > 2 && word.data[1] == '-';
    case '#':
        return word.length == 1;
    default:
        return is_percentage(word);
    }
}

static bool line_is_collapsed(Span line)
{
    const char *percent = memchr(line.data, '%', line.length);
    if (!percent)
        return false;
    if (span_contains(span_between(line.data, percent), "... # "))
        return true;
    const char *mark = find_level_mark(line);
    Span rest = mark ? span_from(line, mark + 1) : SPAN("");
    if (span_contains(rest, " | --") || span_contains(rest, " | |--"))
        return true;
    /* Two marks are a branch's source and target, unless a new row's share stands between them. */
    const char *second = find_level_mark(rest);
    return second && span_contains(span_between(rest.data, second), "% ");
}

bool text_is_collapsed(Span text)
{
    text = span_head(text, HEAD_BYTES);
    for (Span line; take_line(&text, &line);) {
        if (line_is_collapsed(line))
            return true;
    }
    return false;
}

/* `a.c:12`, and V8's `/app/a.js:1:13` */
static bool is_source_position(Span word)
{
    uint32_t line = 0;
    return is_digit(span_end(word)[-1]) && take_line_number(&word, &line);
}

static bool words_are_one_name(Span word, Span next)
{
    static const char *const openers[] = {"operator", "non-virtual", "virtual", "thunk", "to",
                                          "for",      "void",        "bool",    "int",   "long",
                                          "char",     "unsigned",    "double",  NULL};
    static const char *const closers[] = {"const", "volatile", "(inlined)", "[clone",
                                          "&",     "&&",       NULL};
    return span_is_any(word, openers) || span_is_any(next, closers) ||
           span_ends_with(word, "::operator") || span_starts_with(next, "const::") ||
           (next.data[0] == '<' && span_contains(word, "operator<")) || next.data[0] == '/' ||
           is_source_position(next);
}

static long bracket_balance(Span word)
{
    long balance = 0;
    for (size_t i = 0; i < word.length; i++) {
        const char c = word.data[i];
        balance += (c == '(' || c == '<' || c == '[' || c == '{') -
                   (c == ')' || c == '>' || c == ']' || c == '}');
    }
    /* The angles of `operator<<` and `operator->` are no brackets. */
    const char *sign = balance != 0 ? span_find(word, "operator") : NULL;
    for (sign = sign ? sign + strlen("operator") : span_end(word);
         sign < span_end(word) && (*sign == '<' || *sign == '>' || *sign == '-'); sign++)
        balance += (*sign == '>') - (*sign == '<');
    return balance;
}

Span leading_name(Span text)
{
    Span word = {0};
    if (!take_word(&text, &word))
        return span_head(text, 0);
    const char *start = word.data;
    long open = 0;
    for (Span next; take_word(&text, &next) && !starts_line(next); word = next) {
        open += bracket_balance(word);
        if (open <= 0 && !words_are_one_name(word, next))
            break;
    }
    return span_between(start, span_end(word));
}

/* Whether `word`, with `rest` after it, is the count that starts a folded chain. */
static bool starts_counted_chain(Span word, Span rest)
{
    Span next = {0};
    return span_is_digits(word) && take_word(&rest, &next) && !starts_line(next) &&
           !span_is(next, "-") && !span_is_digits(next);
}

bool runs_on_into_chains(Span symbol)
{
    Span rest = span_from(symbol, span_end(leading_name(symbol)));
    Span word = {0};
    return take_word(&rest, &word) && starts_counted_chain(word, rest);
}

/* The end of the words from the front of `text` up to the start of another line. */
static const char *end_of_words(Span text, bool stops_at_counts)
{
    const char *end = text.data;
    for (Span word; take_word(&text, &word) && !starts_line(word); end = span_end(word)) {
        if (stops_at_counts && starts_counted_chain(word, text))
            break;
    }
    return end;
}

/* `text` starts with a percentage: that of a row, of a folded chain or of a flat one. */
static const char *end_of_percent_line(Span text, bool has_symbols, bool has_folded)
{
    Span word = {0};
    Span rest = text;
    for (Span ahead = text; take_word(&ahead, &word) && is_percentage(word);)
        rest = ahead;
    const Span cells = span_between(rest.data, end_of_words(rest, false));
    const char *mark = find_level_mark(cells);
    if (mark && has_folded) {
        const Span symbol = leading_name(span_after(span_from(cells, mark), strlen("[k]")));
        return end_of_words(span_from(cells, span_end(symbol)), true);
    }
    return mark || !has_symbols || has_folded ? span_end(cells) : rest.data;
}

/* `text` starts with `---` or `--8.06%--`, and the name follows with or without a space. */
static const char *end_of_drawn_line(Span text)
{
    size_t at = strlen("--");
    while (at < text.length && text.data[at] != '-' && !is_blank(text.data[at]))
        at++;
    Span name = span_after(text, at);
    if (!take_prefix(&name, "--"))
        take_prefix(&name, "-");
    return span_end(leading_name(name));
}

static const char *end_of_line(Span text, bool has_symbols, bool has_folded)
{
    Span rest = text;
    Span word = {0};
    if (!take_word(&rest, &word))
        return span_end(text);
    if (span_is(word, "#"))
        return end_of_words(rest, false);
    if (span_starts_with(word, "--"))
        return end_of_drawn_line(text);
    if (is_percentage(word))
        return end_of_percent_line(text, has_symbols, has_folded);
    if (has_folded && starts_counted_chain(word, rest))
        return end_of_words(rest, true);
    return span_end(leading_name(text));
}

Span take_collapsed_line(Span *text, bool has_symbols, bool has_folded)
{
    size_t margin = 0;
    while (margin < text->length && (text->data[margin] == '|' || is_blank(text->data[margin])))
        margin++;
    const char *end = end_of_line(span_after(*text, margin), has_symbols, has_folded);
    const Span line = span_trim_start(span_between(text->data, end));
    *text = span_from(*text, end);
    return line;
}

/* perf indents every tree by at least this. */
#define TREE_MARGIN "        "

static bool starts_as_tree(Span line)
{
    return span_is(line, "|") || span_starts_with(line, "|  ") ||
           ((take_prefix(&line, "|--") || take_prefix(&line, "--")) && line.length > 0 &&
            is_digit(line.data[0]));
}

static bool is_half_a_row(Span line)
{
    if (!span_contains(line, "%"))
        return find_level_mark(span_head(line, strlen("[k] "))) != NULL;
    return span_ends_with(line, " [k]") || span_ends_with(line, " [.]");
}

/* Where white space is collapsed, the heading shares its line with the first row. */
static bool is_part_of_collapsed_heading(Span line)
{
    return !span_contains(line, "%") &&
           (span_contains(line, "# # Samples: ") || span_contains(line, "' # Event count"));
}

size_t find_wrapped_line(Span text)
{
    Span head = span_head(text, HEAD_BYTES);
    bool follows_indented_tree = false;
    size_t number = 1;
    /* The last line may be cut off, which is another matter. */
    for (Span line; take_line(&head, &line) && head.length > 0; number++) {
        if ((follows_indented_tree && starts_as_tree(line)) || is_half_a_row(line) ||
            is_part_of_collapsed_heading(line))
            return number;
        follows_indented_tree =
            line.length > 0 && (follows_indented_tree || (span_starts_with(line, TREE_MARGIN) &&
                                                          starts_as_tree(span_trim_start(line))));
    }
    return 0;
}
