/* Tells profilers' JSON files apart by their keys, in whatever order those come. */
#pragma once

#include "parsers/common/json_reader.h"

typedef enum {
    JSON_NONE,
    JSON_UNDECIDED, /* a long object, of which the text shows too little */
    JSON_CPUPROFILE,
    JSON_HEAP_PROFILE,
    JSON_HYPERFINE,
    JSON_SPEEDSCOPE,
    JSON_TRACE_EVENTS,
    JSON_FIREFOX,
    JSON_DHAT,
    JSON_FIO,
    JSON_GHC,
    JSON_STACKPROF,
    JSON_HEAP_SNAPSHOT,
    JSON_OTHER,
} JsonKind;

/* `text` is an input or its head. */
JsonKind json_kind(Span text);

/* An error message for JSON of a kind that we do not read; else NULL. */
const char *json_kind_advice(JsonKind kind);

/* The same for an input that starts with `head`. JSON has commas and numbers enough to pass for a
 * table, so this is asked before detection. */
const char *json_refusal(Span head);

/* Whether the current member is one in which V8's inspector wraps a profile. */
static inline bool json_is_envelope(const Json *json)
{
    return json_is(json, JSON_OBJECT) &&
           (json_key_is(json, "result") || json_key_is(json, "profile"));
}
