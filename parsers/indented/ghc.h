/* What GHC's two reports of a run share: the text of `+RTS -p` or `-P`, and the JSON of `-pj`. */
#pragma once

#include "parsers/common/json_reader.h"

typedef enum { GHC_TIME, GHC_ALLOC, GHC_ENTRIES, GHC_METRIC_COUNT } GhcMetric;

/* Offers the metrics, and describes the chosen one. Time is in microseconds. */
GhcMetric ghc_choose_metric(Reader *reader);

/* `source` is such as `src/Mill.hs:(14,1)-(15,41)` or `<built-in>`, or empty. */
SymbolId ghc_cost_centre(Reader *reader, Span label, Span module, Span source);

void ghc_read_json(Json *json);
