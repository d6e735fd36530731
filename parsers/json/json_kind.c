#include "parsers/json/json_kind.h"

#include "parsers/format.h"

/* What only one kind of file has. */
typedef struct {
    const char *outer; /* a member of the outermost object; "" for an element of such a list */
    const char *inner; /* a key anywhere below it, or NULL if the member itself tells */
    const char *text;  /* what that one's string contains, or NULL */
    JsonKind kind;
} Signature;

static const Signature SIGNATURES[] = {
    {"$schema", NULL, "speedscope", JSON_SPEEDSCOPE},
    {"shared", "frames", NULL, JSON_SPEEDSCOPE},
    {"profiles", "type", "sampled", JSON_SPEEDSCOPE},
    {"profiles", "type", "evented", JSON_SPEEDSCOPE},
    {"traceEvents", NULL, NULL, JSON_TRACE_EVENTS},
    {"", "ph", NULL, JSON_TRACE_EVENTS},
    {"nodes", "callFrame", NULL, JSON_CPUPROFILE},
    {"timeDeltas", NULL, NULL, JSON_CPUPROFILE},
    {"head", "hitCount", NULL, JSON_CPUPROFILE},
    {"head", "selfSize", NULL, JSON_HEAP_PROFILE},
    {"snapshot", "meta", NULL, JSON_HEAP_SNAPSHOT},
    {"results", "median", NULL, JSON_HYPERFINE},
    {"libs", NULL, NULL, JSON_FIREFOX},
    {"meta", "stackwalk", NULL, JSON_FIREFOX},
    {"meta", "preprocessedProfileVersion", NULL, JSON_FIREFOX},
    {"threads", "stackTable", NULL, JSON_FIREFOX},
    {"dhatFileVersion", NULL, NULL, JSON_DHAT},
    {"fio version", NULL, NULL, JSON_FIO},
    {"tick_interval", NULL, NULL, JSON_GHC},
    {"missed_samples", NULL, NULL, JSON_STACKPROF},
    {"raw_timestamp_deltas", NULL, NULL, JSON_STACKPROF},
    {"frames", "total_samples", NULL, JSON_STACKPROF},
};

/* `outer` is the key of the outer member that the current value is, or is inside of. */
static JsonKind kind_shown(const Json *json, Span outer, bool is_inside)
{
    for (size_t i = 0; i < G_N_ELEMENTS(SIGNATURES); i++) {
        const Signature *signature = &SIGNATURES[i];
        if (is_inside == (signature->inner != NULL) && span_is(outer, signature->outer) &&
            (!is_inside || json_key_is(json, signature->inner)) &&
            (!signature->text || span_contains(json_string(json), signature->text)))
            return signature->kind;
    }
    return JSON_OTHER;
}

JsonKind json_kind(Span text)
{
    enum { LONG_TEXT_BYTES = 1 << 15 };
    g_autoptr(Json) json = json_peek(text);
    if (json_is(json, JSON_END))
        return JSON_NONE;
    const bool is_object = json_is(json, JSON_OBJECT);
    g_autoptr(GString) outer = g_string_new(NULL);
    JsonLevel outer_level = 1;
    JsonKind kind = JSON_OTHER;
    while (kind == JSON_OTHER && json_advance(json)) {
        const JsonValue *value = json->value;
        if (value->key.length == 0)
            continue;
        const bool is_inside = value->level > outer_level;
        if (!is_inside) {
            span_assign(outer, value->key);
            outer_level = value->level + json_is_envelope(json);
        }
        kind = kind_shown(json, span_of_string(outer), is_inside);
    }
    const bool may_tell_later = is_object && json->is_cut && text.length > LONG_TEXT_BYTES;
    return kind == JSON_OTHER && may_tell_later ? JSON_UNDECIDED : kind;
}

const char *json_kind_advice(JsonKind kind)
{
    switch (kind) {
    case JSON_HEAP_SNAPSHOT:
        return "is a V8 heap snapshot, which has objects but no stacks; record with "
               "`node --heap-prof`, or for time with `node --cpu-prof`";
    case JSON_NONE:
    case JSON_OTHER:
        return "is JSON, but not of a kind that flamepress knows; `flamepress --help` lists "
               "those, or have the profiler write folded stacks";
    default:
        return NULL;
    }
}

/* As `perf stat -j` is, and a trace that follows a line which the traced program printed. */
static bool is_of_known_format(Span head)
{
    for (const Format *const *format = FORMATS; *format; format++) {
        if ((*format)->sniff && (*format)->sniff(head) >= SNIFF_STRONG)
            return true;
    }
    return false;
}

const char *json_refusal(Span head)
{
    if (!json_opens(head))
        return NULL;
    const JsonKind kind = json_kind(head);
    return kind == JSON_OTHER && is_of_known_format(head) ? NULL : json_kind_advice(kind);
}
