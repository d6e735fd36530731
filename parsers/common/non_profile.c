#include "parsers/common/non_profile.h"

#include "parsers/common/scan.h"

enum {
    BYTES_LOOKED_AT = 1 << 16,
    MAX_CONTROL_BYTES = 16,
    MIN_WORDS_IN_A_SENTENCE = 6,
    MAX_SENTENCES_IN_A_MESSAGE = 24,
};

bool looks_binary(Span head)
{
    head = span_head(head, BYTES_LOOKED_AT);
    if (!memchr(head.data, '\0', head.length))
        return false;
    size_t controls = 0;
    for (size_t i = 0; i < head.length; i++) {
        const unsigned char byte = (unsigned char)head.data[i];
        controls += byte < ' ' && byte != '\0' && (byte < '\a' || byte > '\r') && byte != '\033';
    }
    return controls > MAX_CONTROL_BYTES && controls * 50 > head.length;
}

static bool is_plain_word(Span word)
{
    word.length -= strchr(".,:?!", span_end(word)[-1]) != NULL;
    for (size_t i = 0; i < word.length; i++) {
        if (!g_ascii_isalpha(word.data[i]) && word.data[i] != '\'' && word.data[i] != '-')
            return false;
    }
    return true;
}

/* A table's row may hold a sentence too, but beside a number. */
static bool has_number_cell(Span line)
{
    if (is_digit(line.data[0]) || is_digit(span_end(line)[-1]) || span_contains(line, "| "))
        return true;
    for (size_t i = 1; i < line.length; i++) {
        if (is_digit(line.data[i]) && strchr(",;|\t\"", line.data[i - 1]))
            return true;
    }
    return false;
}

static bool is_sentence(Span line)
{
    if (line.data[0] == '#' || has_number_cell(line))
        return false;
    size_t run = 0;
    for (Span word; run < MIN_WORDS_IN_A_SENTENCE && take_word(&line, &word);)
        run = is_plain_word(word) ? run + 1 : 0;
    return run == MIN_WORDS_IN_A_SENTENCE;
}

bool looks_like_document(Span head)
{
    if (span_starts_with(head, "#!"))
        return true;
    size_t lines = 0;
    size_t sentences = 0;
    for (Span line; take_line(&head, &line);) {
        lines += line.length > 0;
        sentences += line.length > 0 && is_sentence(span_trim_start(line));
    }
    return sentences > MAX_SENTENCES_IN_A_MESSAGE && sentences * 10 > lines;
}

static bool is_mail_header(Span line)
{
    static const char *const names[] = {
        "From ", "From:",  "To:",         "Cc:",          "Date:",       "Sent:",    "Subject:",
        "Link:", "Fixes:", "Message-ID:", "In-Reply-To:", "References:", "Content-", "MIME-",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        if (span_starts_with_caseless(line, names[i]))
            return true;
    }
    return false;
}

/* Addresses of pages and of people are prose. */
static bool is_number_or_code(Span word)
{
    bool is_code = false;
    for (size_t i = 0; i < word.length; i++) {
        const char c = word.data[i];
        const char next = i + 1 < word.length ? word.data[i + 1] : ' ';
        if (c == '@' || (c == ':' && next == '/'))
            return false;
        const bool joins_names =
            (c == '_' || c == ';' || c == '`') && i > 0 && g_ascii_isalpha(next);
        is_code |= is_digit(c) || joins_names || (c == ':' && next == ':');
    }
    return is_code;
}

bool looks_like_data(Span line)
{
    if (line.length > 0 && g_ascii_isupper(line.data[0]) && is_mail_header(line))
        return false;
    size_t words = 0;
    size_t data_words = 0;
    for (Span word; take_word(&line, &word); words++)
        data_words += is_number_or_code(word);
    return data_words > 0 && data_words * 2 >= words;
}

bool looks_like_run_heading(Span line)
{
    static const char *const openings[] = {"before",  "after",     "with", "without", "baseline",
                                           "patched", "unpatched", "old",  "new",     NULL};
    enum { MAX_HEADING_BYTES = 40 };
    const Span text = span_trim_start(line);
    size_t start = 0;
    while (start < text.length && text.data[start] && strchr("#*=-[ ", text.data[start]))
        start++;
    size_t end = start;
    while (end < text.length && g_ascii_isalpha(text.data[end]))
        end++;
    const bool is_marked = start > 0 || span_ends_with(text, ":");
    if (text.length > MAX_HEADING_BYTES ||
        (end < text.length && !(is_marked && strchr(":*=] ", text.data[end]))))
        return false;
    return span_is_any_caseless(span_after(span_head(text, end), start), openings);
}

bool looks_like_log_entry(Span line)
{
    for (size_t i = 1; i + 4 < line.length; i++) {
        if (line.data[i] == ':' && line.data[i + 3] == ':' && is_digit(line.data[i - 1]) &&
            is_digit(line.data[i + 1]) && is_digit(line.data[i + 4]))
            return true;
    }
    static const char *const levels[] = {"DEBUG", "INFO", "WARN", "WARNING", "ERROR"};
    for (size_t i = 0; i < G_N_ELEMENTS(levels); i++) {
        const char *at = span_find(line, levels[i]);
        const char *end = at ? at + strlen(levels[i]) : NULL;
        if (at && at > line.data && strchr(" [", at[-1]) && end < span_end(line) &&
            strchr(" ]:", *end))
            return true;
    }
    return false;
}

bool looks_like_log(Span head)
{
    for (Span line; take_line(&head, &line);) {
        if (line.length > 0 && !looks_like_log_entry(line))
            return false;
    }
    return true;
}
