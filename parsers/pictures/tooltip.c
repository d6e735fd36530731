#include "parsers/pictures/tooltip.h"

#include "parsers/common/scan.h"
#include "parsers/tables/written_number.h"

#include <math.h>

enum { LONGEST_FIGURES = 256 };

/* The `(` that the last byte closes, or NULL. A unit may have parentheses of its own. */
static const char *find_opening(Span text)
{
    size_t depth = 0;
    for (size_t back = 1; back <= MIN(text.length, (size_t)LONGEST_FIGURES); back++) {
        const char *at = span_end(text) - back;
        depth += *at == ')';
        if (*at == '(' && --depth == 0)
            return at;
    }
    return NULL;
}

/* Removes the likes of `, 5.67%` from the end. */
static bool take_percent(Span *figures, const char *separator, double *percent)
{
    Span rest = *figures;
    Span word = {0};
    WrittenNumber number;
    if (!take_suffix(&rest, "%") || !take_last_word(&rest, &word) ||
        !take_suffix(&rest, separator) || !written_number_parse(word, &number))
        return false;
    *percent = written_number_value(&number, MARK_POINT);
    *figures = rest;
    return true;
}

static bool take_weight(Span *figures, double *weight)
{
    Span word = {0};
    WrittenNumber number;
    if (!take_word(figures, &word) || !written_number_parse(word, &number) ||
        number.unit.length > 0)
        return false;
    *weight = written_number_value(&number, MARK_POINT);
    return *weight >= 0;
}

bool tooltip_parse(Span text, Tooltip *tooltip)
{
    text = span_trim(text);
    const char *opening = span_ends_with(text, ")") ? find_opening(text) : NULL;
    if (!opening || (opening > text.data && !is_blank(opening[-1])))
        return false;
    Span figures = span_between(opening + 1, span_end(text) - 1);
    *tooltip = (Tooltip){.name = span_trim(span_between(text.data, opening)), .percent = NAN};
    double change = 0;
    tooltip->has_change = take_percent(&figures, ";", &change);
    take_percent(&figures, ",", &tooltip->percent);
    /* The first differential graphs led with the change: `(-3 sample weight, 9 samples, 5%)`. */
    const char *change_end = span_find(figures, " weight, ");
    if (change_end) {
        figures = span_between(change_end + strlen(" weight, "), span_end(figures));
        tooltip->has_change = true;
    }
    if (!take_weight(&figures, &tooltip->weight))
        return false;
    tooltip->unit = span_trim(figures);
    return !span_contains(tooltip->unit, ",");
}

bool tooltip_is_total(const Tooltip *tooltip)
{
    return tooltip->percent == 100 &&
           (span_is_caseless(tooltip->name, "all") || span_is(tooltip->name, "all samples"));
}

bool picture_title_is_chosen(Span title)
{
    static const char *const defaults[] = {"", "Flame Graph", "Icicle Graph", "Flame Chart",
                                           "py-spy"};
    for (size_t i = 0; i < G_N_ELEMENTS(defaults); i++) {
        if (span_is_caseless(title, defaults[i]))
            return false;
    }
    return true;
}
