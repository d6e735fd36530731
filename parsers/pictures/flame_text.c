/* The text of a flame graph without its geometry: tooltips among button captions and labels. */
#include "parsers/format.h"
#include "parsers/pictures/tooltip.h"

#include <math.h>

#define FIRST_BUTTON "Reset Zoom"

typedef struct {
    Reader *reader;
    GString *heading; /* the last other line, until the first button or tooltip */
    double stated_total;
    double widest;
    double widest_percent;
} FlameText;

/* The next tooltip of a line. Text from a web page may have all of them on one. */
static bool take_tooltip(Span *line, Tooltip *tooltip)
{
    for (Span rest = *line; take_through(&rest, "%)");) {
        if (tooltip_parse(span_between(line->data, rest.data), tooltip) &&
            !isnan(tooltip->percent) && tooltip->unit.length > 0) {
            *line = rest;
            return true;
        }
    }
    return false;
}

/* Prose may quote a figure or two in this form, and other reports end lines with one. */
static Sniff sniff_flame_text(Span head)
{
    size_t tooltips = 0;
    size_t others = 0;
    bool has_total = false;
    if (!span_contains(head, "%)") || span_contains(head, "</title>"))
        return SNIFF_NO;
    for (Span line; take_line(&head, &line);) {
        for (Tooltip tooltip; take_tooltip(&line, &tooltip); tooltips++)
            has_total |= tooltip_is_total(&tooltip);
        others += line.length > 0;
    }
    if (has_total && tooltips >= 2)
        return SNIFF_STRONG;
    return tooltips >= 3 && tooltips * 3 >= others * 2 ? SNIFF_LIKELY : SNIFF_NO;
}

/* On one line, a frame's label, whole or clipped, stands between its tooltip and the next name. */
static Span without_label(Span name, Span previous)
{
    size_t common = 0;
    while (common < MIN(name.length, previous.length) && name.data[common] == previous.data[common])
        common++;
    for (size_t dots = 0; dots <= MIN(common, (size_t)2); dots++) {
        Span rest = span_after(name, common - dots);
        if (take_prefix(&rest, ".. "))
            return span_trim_start(rest);
    }
    const Span rest = span_after(name, common);
    return common == previous.length && span_starts_with(rest, " ") ? span_trim_start(rest) : name;
}

static void take_captions(FlameText *text, Span *line)
{
    const char *button = span_find(*line, FIRST_BUTTON);
    if (!button)
        return;
    const Span before = span_trim(span_between(line->data, button));
    const Span title = before.length > 0 ? before : span_of(text->heading->str);
    if (picture_title_is_chosen(title))
        input_set_title(text->reader->input, title);
    reader_ignore_line(text->reader);
    *line = span_trim_start(span_from(*line, button + strlen(FIRST_BUTTON)));
    take_prefix(line, "Search ");
    take_prefix(line, "ic ");
}

static void add_tooltip(FlameText *text, const Tooltip *tooltip)
{
    Reader *reader = text->reader;
    Profile *profile = reader->profile;
    const char *unit = parse_unit(tooltip->unit);
    if (!profile->metric.unit_is_stated)
        metric_set_unit(&profile->metric, unit);
    if (unit != profile->metric.unit) {
        reader_skip_line(reader);
        return;
    }
    reader_use_line(reader);
    if (tooltip_is_total(tooltip)) {
        text->stated_total += tooltip->weight;
        return;
    }
    const SymbolId name = reader_name(reader, tooltip->name);
    table_add(profile->table, table_row(profile->table, name), 0, tooltip->weight);
    if (tooltip->weight > text->widest) {
        text->widest = tooltip->weight;
        text->widest_percent = tooltip->percent;
    }
}

/* A tooltip that was cut or mangled, as opposed to a label. */
static bool is_broken_tooltip(Span line)
{
    const char *opening = span_find_last(line, '(');
    return opening && opening > line.data && opening[-1] == ' ' && opening + 1 < span_end(line) &&
           is_digit(opening[1]) && !span_ends_with(line, "..");
}

static bool is_caption(Span line)
{
    return span_is(line, "Search") || span_is(line, "ic") || span_is(line, "Reset Search") ||
           span_starts_with(line, "Matched: ") || span_starts_with(line, "Function: ");
}

/* A label is a frame's name, clipped or whole. Tools that read pages may list them apart. */
static bool is_label(const FlameText *text, Span line)
{
    return span_ends_with(line, "..") || span_ends_with(line, "…") || span_is(line, "all") ||
           symbols_find(text->reader->spellings.spelled, line, false) != NO_SYMBOL;
}

static void read_line(FlameText *text, Span line)
{
    if (!text->reader->profile->metric.unit_is_stated)
        take_captions(text, &line);
    Span previous = SPAN("");
    for (Tooltip tooltip; take_tooltip(&line, &tooltip); previous = tooltip.name) {
        if (previous.length > 0)
            tooltip.name = without_label(tooltip.name, previous);
        add_tooltip(text, &tooltip);
    }
    line = span_trim(line);
    if (is_broken_tooltip(line)) {
        reader_skip_line(text->reader);
    } else if (line.length > 0) {
        span_assign(text->heading, line);
        if (is_caption(line) || is_label(text, line))
            reader_ignore_line(text->reader);
    }
}

static void set_total(const FlameText *text)
{
    Profile *profile = text->reader->profile;
    if (text->stated_total > 0) {
        profile->total = text->stated_total;
    } else if (text->widest_percent > 0) {
        profile->total = fmax(round(text->widest * 100 / text->widest_percent), text->widest);
        input_note(profile->input, NOTE_LIMIT, 0, "The total is estimated from a frame's share.");
    }
}

static void read_flame_text(Reader *reader)
{
    Profile *profile = reader->profile;
    profile->table = table_new();
    profile->table->overlapping = true;
    profile->table->lists_frames = true;
    table_column(profile->table, "total");
    reader_offer_metric(reader, SPAN("total"));
    input_note(profile->input, NOTE_LIMIT, 0,
               "Rows include callees, so they overlap; recursion may count twice.");

    g_autoptr(GString) heading = g_string_new(NULL);
    FlameText text = {.reader = reader, .heading = heading};
    for (Span line; reader_next_line(reader, &line);)
        read_line(&text, line);
    set_total(&text);
}

const Format flame_text_format = {
    .name = "flame-text",
    .summary = "the text of a flame graph: name (12 samples, 3.4%)",
    .sniff = sniff_flame_text,
    .read = read_flame_text,
};
