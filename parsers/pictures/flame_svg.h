/* The two kinds of flame graph in SVG. */
#pragma once

#include "parsers/pictures/svg_document.h"

/* flamegraph.pl and its kin: who calls whom follows from where the rectangles are. */
void read_drawn_frames(Reader *reader, const SvgDocument *document);

/* Ours: attributes say it. */
void read_own_frames(Reader *reader, const SvgDocument *document);
