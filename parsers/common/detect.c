#include "parsers/common/detect.h"

#include "parsers/common/non_profile.h"

enum { SHORT_HEAD_BYTES = 1 << 16 };

typedef struct {
    const Format *format;
    Sniff score;
} Claim;

static Claim surest_claim(Span head, bool is_binary, const Format *named)
{
    if (named == &folded_diff_format)
        named = &folded_format;
    Claim best = {NULL, SNIFF_NO};
    for (const Format *const *each = FORMATS; *each && best.score < SNIFF_CERTAIN; each++) {
        const Format *format = *each;
        if (!format->sniff || format->is_binary != is_binary || (named && format != named))
            continue;
        const Sniff score = format->sniff(head);
        if (score > best.score)
            best = (Claim){format, score};
    }
    return best;
}

static bool is_by_chance(Claim claim, Span head)
{
    return (claim.score == SNIFF_POSSIBLE && looks_like_log(head)) ||
           (claim.format && claim.score < SNIFF_STRONG && looks_like_document(head));
}

/* Most inputs show what they are at once. Long comments or prose may hide it for longer. */
static Claim claim_text(Span text, const Format *named)
{
    const char *newline = span_find(span_after(text, SHORT_HEAD_BYTES), "\n");
    const Span short_head = newline ? span_between(text.data, newline + 1) : text;
    Claim claim = surest_claim(short_head, false, named);
    if (!claim.format && short_head.length < text.length)
        claim = surest_claim(text, false, named);
    return !named && is_by_chance(claim, short_head) ? (Claim){NULL, SNIFF_NO} : claim;
}

static Claim claim_region(Span head, PasteRegion region, const Format *named)
{
    g_autoptr(GString) bare = paste_strip(head, region);
    return claim_text(span_of_string(bare), named);
}

static Detection detect_in_paste(Span head, const Format *named)
{
    static const PasteRegion narrowest_first[] = {
        {.quoted = true, .fenced = true}, {.fenced = true}, {.quoted = true}, {0}};
    const bool has_quotes = span_starts_with(head, ">") || span_contains(head, "\n>") ||
                            span_contains(head, "\r>") || span_contains(span_head(head, 4), ">");
    Detection detection = {.has_paste_markup = true};
    Sniff best = SNIFF_NO;
    for (size_t i = 0; i < G_N_ELEMENTS(narrowest_first); i++) {
        if (narrowest_first[i].quoted && !has_quotes)
            continue;
        const Claim claim = claim_region(head, narrowest_first[i], named);
        if (claim.score > best) {
            best = claim.score;
            detection.format = claim.format;
            detection.region = narrowest_first[i];
        }
    }
    PasteRegion outside = detection.region;
    outside.inverted = true;
    detection.has_data_outside = (outside.quoted || outside.fenced) &&
                                 claim_region(head, outside, named).score >= SNIFF_LIKELY;
    return detection;
}

Detection detect(Span head, const Format *named)
{
    if (named && named->is_binary)
        return (Detection){.format = named};
    const Claim binary = named ? (Claim){0} : surest_claim(head, true, NULL);
    if (binary.format || (!named && looks_binary(head)))
        return (Detection){.format = binary.format};

    Detection detection = {0};
    if (paste_has_markup(head))
        detection = detect_in_paste(head, named);
    else if (!named)
        detection.format = claim_text(head, NULL).format;
    if (named)
        detection.format = named;
    return detection;
}
