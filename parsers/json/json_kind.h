/* Tells profilers' JSON files apart by their outermost keys, in whatever order those come. */
#pragma once

#include "model/span.h"

#define ADVICE_THROUGH_SPEEDSCOPE "open it with `speedscope FILE`, press Export, and name that file"

typedef enum {
    JSON_NONE,
    JSON_UNDECIDED, /* a long object, of which the text shows too little */
    JSON_CPUPROFILE,
    JSON_SPEEDSCOPE,
    JSON_CHROME_TRACE,
    JSON_FIREFOX,
    JSON_HEAP_PROFILE,
    JSON_HEAP_SNAPSHOT,
    JSON_OTHER,
} JsonKind;

/* `text` is an input or its head. */
JsonKind json_kind(Span text);

/* What V8's inspector has wrapped in `result` and `profile`, or else `document` itself. */
Span json_without_envelope(Span document);

/* An error message for JSON of a kind that we do not read. */
const char *json_kind_advice(JsonKind kind);
