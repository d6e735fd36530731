#include "parsers/perf/report/tokens.h"

#include "parsers/perf/report/level_mark.h"
#include "parsers/perf/report/line_breaks.h"

enum { TAB_WIDTH = 8, MAX_NUMBER_BYTES = 24 };

bool take_number(Span *text, double *value, bool *is_percent)
{
    char digits[MAX_NUMBER_BYTES];
    size_t length = 0;
    bool has_point = false;
    for (; length < MIN(text->length, sizeof digits); length++) {
        const char c = text->data[length];
        const bool is_point = (c == '.' || c == ',') && length > 0 && !has_point;
        if (!is_point && !is_digit(c))
            break;
        has_point |= is_point;
        digits[length] = is_point ? '.' : c;
    }
    if (length == sizeof digits || !parse_number((Span){digits, length}, value))
        return false;
    *text = span_after(*text, length);
    *is_percent = take_prefix(text, "%");
    return true;
}

static void take_margin(Span *line, Token *token)
{
    size_t at = 0;
    for (; at < line->length; at++) {
        const char c = line->data[at];
        if (c != '|' && !is_blank(c))
            break;
        token->bars += c == '|';
        token->column += c == '\t' ? TAB_WIDTH - token->column % TAB_WIDTH : 1;
    }
    token->has_sibling = at > 0 && line->data[at - 1] == '|';
    *line = span_after(*line, at);
}

static void take_sign(Span *line, Token *token)
{
    if (line->length < 2 || (line->data[0] != '+' && line->data[0] != '-') ||
        !(is_blank(line->data[1]) || is_digit(line->data[1])))
        return;
    const Span rest = span_trim_start(span_after(*line, 1));
    token->sign = line->data[0];
    token->column += line->length - rest.length;
    *line = rest;
}

/* What a copy of the browser's screen has at the end of each line. */
static Span without_scroll_bar(Span line)
{
    if (line.length > 0 && (unsigned char)span_end(line)[-1] >= 0x80 &&
        (take_suffix(&line, "▒") || take_suffix(&line, "◆") || take_suffix(&line, "│")))
        return span_trim_end(line);
    return line;
}

static bool read_drawn(Span line, Token *token)
{
    bool is_percent = false;
    if (!take_prefix(&line, "--"))
        return false;
    if (take_prefix(&line, "-") && !span_starts_with(line, "-")) {
        token->kind = TOKEN_TRUNK;
    } else if (take_number(&line, &token->value, &is_percent) && take_prefix(&line, "--")) {
        token->kind = TOKEN_BRANCH;
        token->is_count = !is_percent;
        token->bars -= token->has_sibling;
    } else {
        return false;
    }
    token->text = span_trim_start(line);
    return true;
}

/* For a line with no level mark: `rest` follows its first percentage. */
static bool continues_as_row(const Lexer *lexer, Span rest)
{
    if (rest.length == 0)
        return false;
    if (rest.data[0] != ' ' || span_starts_with(rest, "  "))
        return true;
    double value = 0;
    bool is_percent = false;
    Span next = span_after(rest, 1);
    return (take_number(&next, &value, &is_percent) && is_percent) ||
           (lexer->rows_look_like_entries && !span_contains(rest, ";"));
}

static void read_undrawn(const Lexer *lexer, Span line, Token *token)
{
    take_sign(&line, token);
    token->text = line;
    Span rest = line;
    bool is_percent = false;
    const bool has_number = take_number(&rest, &token->value, &is_percent);
    const bool has_symbol =
        (has_number || memchr(line.data, '%', line.length)) && find_level_mark(line);
    if (has_symbol || (is_percent && continues_as_row(lexer, rest))) {
        token->kind = TOKEN_ROW;
    } else if (has_number && (is_percent || token->value > 0) &&
               (rest.length == 0 || rest.data[0] == ' ')) {
        token->kind = TOKEN_ENTRY;
        token->is_count = !is_percent;
        token->text = span_trim_start(rest);
    }
}

/* False for a line of nothing but bars. */
static bool read_line(const Lexer *lexer, Span line, Token *token)
{
    *token = (Token){.kind = TOKEN_TEXT};
    line = without_scroll_bar(line);
    take_margin(&line, token);
    token->text = line;
    if (line.length == 0) {
        token->kind = TOKEN_GAP;
        return token->bars == 0;
    }
    if (read_drawn(line, token) || token->bars > 0)
        return true;
    if (take_prefix(&line, "#")) {
        token->kind = TOKEN_COMMENT;
        token->text = span_trim_start(line);
    } else {
        read_undrawn(lexer, line, token);
    }
    return true;
}

static bool has_joined_names(Span text)
{
    const char *end = span_end(text);
    for (const char *at = text.data; (at = memchr(at, ';', (size_t)(end - at))) && ++at < end;) {
        if (!g_ascii_isspace(*at) && *at != ':')
            return true;
    }
    return false;
}

Lexer lexer_start(Span head)
{
    const bool has_symbols = find_level_mark(head) != NULL;
    return (Lexer){
        .is_collapsed = text_is_collapsed(head),
        .has_symbols = has_symbols,
        .rows_look_like_entries = !has_symbols && !span_contains(head, "%  "),
        .has_folded = has_joined_names(head),
    };
}

void lexer_set_line(Lexer *lexer, Span line)
{
    lexer->unread = line;
    lexer->line_is_open = true;
}

bool lexer_next(Lexer *lexer, Token *token)
{
    while (lexer->line_is_open) {
        lexer->line_is_open = lexer->is_collapsed && lexer->unread.length > 0;
        const Span line =
            lexer->line_is_open
                ? take_collapsed_line(&lexer->unread, lexer->has_symbols, lexer->has_folded)
                : lexer->unread;
        const bool is_token = read_line(lexer, line, token);
        lexer->bars_dangle = !is_token || (lexer->bars_dangle && token->kind == TOKEN_GAP);
        token->bars_above = lexer->bars_above;
        lexer->bars_above = is_token ? 0 : token->bars;
        if (is_token)
            return true;
    }
    return false;
}
