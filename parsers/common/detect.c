#include "parsers/common/detect.h"

#include "parsers/common/line_prefix.h"
#include "parsers/common/non_profile.h"
#include "parsers/common/scan.h"

enum { SHORT_HEAD_BYTES = 1 << 16 };

typedef struct {
    const Format *format;
    Sniff score;
} Guess;

static Guess surest_guess(Span head, bool is_binary, const Format *named)
{
    if (named == &folded_diff_format)
        named = &folded_format;
    Guess best = {NULL, SNIFF_NO};
    for (const Format *const *each = FORMATS; *each && best.score < SNIFF_CERTAIN; each++) {
        const Format *format = is_binary && (*each)->binary_form ? (*each)->binary_form : *each;
        if (!format->sniff || format->is_binary != is_binary || (named && *each != named))
            continue;
        const Sniff score = format->sniff(head);
        if (score > best.score)
            best = (Guess){format, score};
    }
    return best;
}

static bool fits_by_chance(Guess guess, Span head)
{
    return (guess.score == SNIFF_POSSIBLE && looks_like_log(head)) ||
           (guess.format && guess.score < SNIFF_STRONG && looks_like_document(head));
}

/* Most inputs show what they are at once. Long comments or prose may hide it for longer. */
static Guess guess_text(Span text, const Format *named)
{
    const char *newline = span_find(span_after(text, SHORT_HEAD_BYTES), "\n");
    const Span short_head = newline ? span_between(text.data, newline + 1) : text;
    Guess guess = surest_guess(short_head, false, named);
    if (!guess.format && short_head.length < text.length)
        guess = surest_guess(text, false, named);
    return !named && fits_by_chance(guess, short_head) ? (Guess){NULL, SNIFF_NO} : guess;
}

/* Sets the prefix of `region` if `bare`, which is that region of `head`, reads better without one.
 * The times of a table's rows look like one too, but its header has none. */
static Guess guess_without_prefix(Span head, Span bare, PasteRegion *region, const Format *named)
{
    const Guess whole = guess_text(bare, named);
    PasteRegion shorter = *region;
    bool is_on_all = false;
    shorter.prefix = line_prefix_find(bare, &is_on_all);
    if (!shorter.prefix)
        return whole;
    g_autoptr(GString) rest = paste_strip(head, shorter);
    const Guess guess = guess_text(span_of_string(rest), named);
    const bool is_better =
        guess.score > whole.score ||
        (guess.score == whole.score && (is_on_all || whole.format != &table_format));
    if (!is_better || (!named && guess.score == SNIFF_POSSIBLE && looks_like_log(bare)))
        return whole;
    *region = shorter;
    return guess;
}

static Guess guess_region(Span head, PasteRegion *region, const Format *named)
{
    g_autoptr(GString) bare = paste_strip(head, *region);
    return guess_without_prefix(head, span_of_string(bare), region, named);
}

/* Under `10,7`, the line `>20,5` is the last row of a histogram, and no quotation. */
static bool has_quoted_lines(Span head)
{
    if (span_contains(span_head(head, 4), ">") || span_contains(head, "\r>"))
        return true;
    for (Span rest = head; take_through(&rest, "\n>");) {
        const Span above = span_trim_end(span_between(head.data, rest.data - 2));
        take_prefix(&rest, "=");
        take_prefix(&rest, " ");
        if (above.length == 0 || !is_digit(span_end(above)[-1]) || rest.length == 0 ||
            !is_digit(rest.data[0]))
            return true;
    }
    return false;
}

static Detection detect_in_paste(Span head, const Format *named)
{
    static const PasteRegion narrowest_first[] = {
        {.quoted = true, .fenced = true}, {.fenced = true}, {.quoted = true}, {0}};
    const bool has_quotes = has_quoted_lines(head);
    Detection detection = {.has_paste_markup = true};
    Sniff best = SNIFF_NO;
    for (size_t i = 0; i < G_N_ELEMENTS(narrowest_first); i++) {
        if (narrowest_first[i].quoted && !has_quotes)
            continue;
        PasteRegion region = narrowest_first[i];
        const Guess guess = guess_region(head, &region, named);
        if (guess.score > best) {
            best = guess.score;
            detection.format = guess.format;
            detection.region = region;
        }
    }
    PasteRegion outside = detection.region;
    outside.inverted = true;
    detection.has_data_outside = (outside.quoted || outside.fenced) &&
                                 guess_region(head, &outside, named).score >= SNIFF_LIKELY;
    return detection;
}

/* A program wrote it, so it needs no stripping, which would hold it to the limit on a line. */
static bool is_long_json_line(Span head)
{
    return head.length == DETECT_HEAD_BYTES && (head.data[0] == '{' || head.data[0] == '[') &&
           span_contains(span_head(head, 64), "\"") &&
           !span_contains(span_after(head, head.length / 2), "\n");
}

Detection detect(Span head, const Format *named)
{
    if (named && named->is_binary)
        return (Detection){.format = named};
    const Guess binary = surest_guess(head, true, named);
    if (binary.format || (!named && looks_binary(head)))
        return (Detection){.format = binary.format};

    Detection detection = {0};
    if (is_long_json_line(head)) {
        detection.format = guess_text(head, named).format;
    } else if (paste_has_markup(head)) {
        detection = detect_in_paste(head, named);
    } else {
        detection.format = guess_without_prefix(head, head, &detection.region, named).format;
        detection.has_paste_markup = detection.region.prefix != NULL;
    }
    if (named)
        detection.format = named;
    return detection;
}
