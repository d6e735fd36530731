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

static bool is_number_or_code(Span word)
{
    if (span_contains(word, "://") || span_contains(word, "@"))
        return false;
    for (size_t i = 0; i < word.length; i++) {
        const bool joins_names =
            (word.data[i] == '_' || word.data[i] == ';' || word.data[i] == '`') && i > 0 &&
            i + 1 < word.length && g_ascii_isalpha(word.data[i + 1]);
        if (is_digit(word.data[i]) || joins_names)
            return true;
    }
    return span_contains(word, "::");
}

bool looks_like_data(Span line)
{
    if (is_mail_header(line))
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
                                           "patched", "unpatched", "old",  "new"};
    enum { MAX_HEADING_BYTES = 40 };
    const Span text = span_trim_start(line);
    size_t start = 0;
    while (start < text.length && text.data[start] && strchr("#*=-[ ", text.data[start]))
        start++;
    const bool is_marked = start > 0 || span_ends_with(text, ":");
    for (size_t i = 0; i < G_N_ELEMENTS(openings) && text.length <= MAX_HEADING_BYTES; i++) {
        const Span rest = span_after(text, start + strlen(openings[i]));
        if (span_starts_with_caseless(span_after(text, start), openings[i]) &&
            (rest.length == 0 || (is_marked && strchr(":*=] ", rest.data[0]))))
            return true;
    }
    return false;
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
