#include "parsers/pictures/tooltip.h"

#include "parsers/common/scan.h"
#include "parsers/common/written_number.h"

#include <math.h>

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
    *weight = take_word(figures, &word) ? written_bare_number(word, MARK_POINT) : (double)NAN;
    return *weight >= 0;
}

bool tooltip_parse(Span text, Tooltip *tooltip)
{
    enum { MAX_FIGURES_BYTES = 256 };
    text = span_trim(text);
    const Span tail = span_tail(text, MAX_FIGURES_BYTES);
    /* A unit may have parentheses of its own. */
    const char *opening = span_ends_with(text, ")") ? find_opening_parenthesis(tail) : NULL;
    if (!opening || (opening > text.data && !is_blank(opening[-1])))
        return false;
    Span figures = span_between(opening + 1, span_end(text) - 1);
    *tooltip = (Tooltip){.name = span_trim(span_between(text.data, opening)), .percent = NAN};
    double change = 0;
    tooltip->has_change = take_percent(&figures, ";", &change);
    take_percent(&figures, ",", &tooltip->percent);
    /* The first differential graphs led with the change: `(-3 sample weight, 9 samples, 5%)`. */
    tooltip->has_change |= take_through(&figures, " weight, ");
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
    static const char *const defaults[] = {"",       "Flame Graph", "Icicle Graph", "Flame Chart",
                                           "py-spy", NULL};
    return !span_is_any_caseless(title, defaults);
}
