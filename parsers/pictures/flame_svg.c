#include "parsers/pictures/flame_svg.h"

#include "parsers/format.h"

/* Any other SVG is claimed too, so that it gets a message that says what is wrong with it. */
static Sniff sniff_flame_svg(Span head)
{
    const char *root = svg_find_root(head);
    if (!root)
        return SNIFF_NO;
    const Span picture = span_from(head, root);
    if (span_contains(picture, " data-flamepress=") || span_contains(picture, "%)</title>") ||
        span_contains(picture, "%)')"))
        return SNIFF_CERTAIN;
    head = span_trim_start(head);
    return head.data == root || span_starts_with(head, "<?xml") ||
                   span_starts_with(head, "<!DOCTYPE svg")
               ? SNIFF_STRONG
               : SNIFF_NO;
}

static void read_flame_svg(Reader *reader)
{
    g_autoptr(SvgDocument) document = svg_document_read(reader);
    if (reader_failed(reader))
        return;
    if (document->elements->len > 0 && svg_attribute(document, 0, "data-flamepress"))
        read_own_frames(reader, document);
    else
        read_drawn_frames(reader, document);
}

const Format flame_svg_format = {
    .name = "flame-svg",
    .summary = "a flame graph from flamegraph.pl, inferno, py-spy or flamepress",
    .sniff = sniff_flame_svg,
    .read = read_flame_svg,
};
