#include "parsers/perf/data/advice.h"

#include "parsers/common/doubt.h"
#include "symbolize/notes.h"

/* In percent of the weight. A sound recording has a few stacks with no callers, so such flaws are
 * noted from 10%. A missing binary, or a cut that an option would avoid, is noted from 1%. */
static const double MIN_NOTED_SHARE = 10;
static const double MIN_NOTED_LOSS = 1;
static const double MIN_WARNED_SHARE = 50;

#define BUILD_ID_ADVICE "record with --buildid-mmap, and link with --build-id."
#define JITDUMP_ADVICE "have the runtime write a jitdump, and run `perf inject --jit`."

typedef struct {
    Input *input;
    const StackTally *tally;
} Advice;

static double share_of(Advice advice, double weight)
{
    return 100 * weight / advice.tally->weight;
}

/* `text` follows "25% of ". */
static void advise(Advice advice, double weight, double min_share, const char *text)
{
    const double share = share_of(advice, weight);
    if (share >= min_share) {
        input_note(advice.input, share > MIN_WARNED_SHARE ? NOTE_DAMAGE : NOTE_LIMIT, 0,
                   "%.0f%% of %s.", share, text);
    }
}

static const BinaryTally *binary_at(Advice advice, guint index)
{
    return &g_array_index(advice.tally->binaries, BinaryTally, index);
}

static Span short_name(const BinaryTally *tally)
{
    return span_head(module_short_name(span_of(tally->binary->identity.path)), 200);
}

static void advise_on_cuts(Advice advice, uint32_t copy_bytes)
{
    enum { MAX_COPY_BYTES = 65528 };
    const double *weights = advice.tally->weight_by_end;
    if (weights[STACK_NOT_RECORDED] > 0)
        input_note(advice.input, NOTE_LIMIT, 0, "No callers were recorded; -g records them.");
    if (weights[STACK_KERNEL_ONLY] > 0)
        input_note(advice.input, NOTE_LIMIT, 0,
                   "Only callers in the kernel were recorded; leave out --kernel-callchains.");
    advise(
        advice, weights[STACK_CUT_BY_DEPTH], MIN_NOTED_LOSS,
        "the stacks are cut at the kernel's limit; raise the sysctl kernel.perf_event_max_stack, "
        "and any depth given to perf");
    g_autofree char *text =
        copy_bytes >= MAX_COPY_BYTES
            ? g_strdup("the stacks are larger than perf can copy; use frame pointers and -g")
            : g_strdup_printf("the stacks are larger than the %u bytes that perf copied; record "
                              "with --call-graph dwarf,%u",
                              copy_bytes, MIN(4 * copy_bytes, MAX_COPY_BYTES));
    advise(advice, weights[STACK_CUT_BY_COPY], MIN_NOTED_LOSS, text);
    advise(advice, weights[STACK_CUT_BY_RULES], MIN_NOTED_SHARE,
           "the stacks could not be unwound to their end; that needs the recorded binaries, with "
           "their unwind tables");
}

static void advise_on_frame_pointers(Advice advice)
{
    const BinaryTally *worst = NULL;
    double weight = 0;
    for (guint i = 0; i < advice.tally->binaries->len; i++) {
        const BinaryTally *tally = binary_at(advice, i);
        weight += tally->callerless_weight;
        worst = tally->callerless_weight > (worst ? worst->callerless_weight : 0) ? tally : worst;
    }
    if (!worst)
        return;
    g_autofree char *text = g_strdup_printf(
        "the stacks have no callers, chiefly in %.*s; build it with -fno-omit-frame-pointer, or "
        "record with --call-graph dwarf",
        SPAN_ARGS(short_name(worst)));
    advise(advice, weight, MIN_NOTED_SHARE, text);
}

/* A sentence on why code of this binary has no names, and what to do. */
static char *naming_advice(const BinaryTally *tally)
{
    const BinaryKind kind = tally->binary->identity.kind;
    const Span name = short_name(tally);
    if (tally->result == SEARCH_HIDDEN)
        return g_strdup("The kernel hid its addresses; record and read as root, or lower the "
                        "sysctls kernel.kptr_restrict and kernel.perf_event_paranoid.");
    if (kind == BINARY_KERNEL || kind == BINARY_KERNEL_MODULES)
        return g_strdup("The recorded kernel's symbols are not here; copy its /proc/kallsyms to a "
                        "folder, and give that with --symbols.");
    if (kind == BINARY_JIT && tally->ambiguous_weight > tally->unnamed_weight / 2 &&
        !tally->binary->identity.was_running)
        return g_strdup_printf("Several functions had the same addresses in %.*s; " JITDUMP_ADVICE,
                               SPAN_ARGS(name));
    if (kind == BINARY_JIT)
        return g_strdup_printf("Generated code needs a line in %.*s; have the runtime write that "
                               "file, as `node --perf-basic-prof` does.",
                               SPAN_ARGS(name));
    if (tally->result >= SEARCH_UNVERIFIED)
        return g_strdup_printf(
            "Install the debug symbols of %.*s, or give their folder with --symbols.",
            SPAN_ARGS(name));
    if (tally->result == SEARCH_UNPROVEN)
        return g_strdup_printf("The recording has no build id for %.*s, and does not show that the "
                               "file here is the one that ran; " BUILD_ID_ADVICE,
                               SPAN_ARGS(name));
    return g_strdup_printf("The recorded %.*s is not here; give its folder with --symbols.",
                           SPAN_ARGS(name));
}

/* Where most of the weight has no name, read_input() warns, and takes only our advice. */
static void advise_on_names(Advice advice, Reader *reader)
{
    const bool is_warned = share_of(advice, advice.tally->unnamed_weight) > MIN_WARNED_SHARE;
    const BinaryTally *worst = NULL;
    for (guint i = 0; i < advice.tally->binaries->len; i++) {
        const BinaryTally *tally = binary_at(advice, i);
        worst = tally->unnamed_weight > (worst ? worst->unnamed_weight : 0) ? tally : worst;
    }
    for (guint i = 0; worst && i < advice.tally->binaries->len; i++) {
        const BinaryTally *tally = binary_at(advice, i);
        const double share = share_of(advice, tally->unnamed_weight);
        const bool is_found = tally->result >= SEARCH_UNVERIFIED;
        g_autofree char *text = share > 0 ? naming_advice(tally) : NULL;
        if (is_warned && tally == worst) {
            reader->symbol_advice = g_intern_string(text);
        } else if (share >= (is_found ? MIN_NOTED_SHARE : MIN_NOTED_LOSS) &&
                   tally->result != SEARCH_CHANGED) {
            input_note(advice.input, NOTE_LIMIT, 0, "%.0f%% of the weight has no name. %s", share,
                       text);
        }
    }
}

typedef struct {
    char *names;   /* such as "shop, libm.so.6 and 3 more"; NULL for none */
    double weight; /* of their own code */
} BinaryList;

static BinaryList list_binaries(Advice advice, bool (*is_listed)(const BinaryTally *))
{
    enum { MAX_NAMED = 3 };
    g_autoptr(GString) names = g_string_new(NULL);
    double weight = 0;
    size_t count = 0;
    for (guint i = 0; i < advice.tally->binaries->len; i++) {
        const BinaryTally *tally = binary_at(advice, i);
        if (!tally->binary || !is_listed(tally))
            continue;
        weight += tally->weight;
        if (count++ < MAX_NAMED)
            span_append(g_string_append(names, count > 1 ? ", " : ""), short_name(tally));
    }
    if (count > MAX_NAMED)
        g_string_append_printf(names, " and %zu more", count - MAX_NAMED);
    return (BinaryList){count > 0 ? g_strdup(names->str) : NULL, weight};
}

/* The modules are listed under the kernel's name, which would then stand twice in the note. */
static bool is_changed(const BinaryTally *tally)
{
    return tally->result == SEARCH_CHANGED && tally->binary->identity.kind != BINARY_KERNEL_MODULES;
}

static bool is_unverified(const BinaryTally *tally)
{
    return tally->result == SEARCH_UNVERIFIED &&
           tally->binary->identity.kind != BINARY_KERNEL_MODULES;
}

static bool has_unreadable_dwarf(const BinaryTally *tally)
{
    return tally->has_unreadable_dwarf && tally->result >= SEARCH_UNVERIFIED;
}

static void advise_on_builds(Advice advice)
{
    const BinaryList changed = list_binaries(advice, is_changed);
    const BinaryList unverified = list_binaries(advice, is_unverified);
    const BinaryList compressed = list_binaries(advice, has_unreadable_dwarf);
    if (changed.names)
        note_other_build(advice.input, span_of(changed.names));
    if (unverified.names) {
        input_note(
            advice.input, note_kind_of_doubt(unverified.weight, advice.tally->weight), 0,
            "No build id vouches for %s, so some names may be of another build; " BUILD_ID_ADVICE,
            unverified.names);
    }
    if (compressed.names)
        note_compressed_dwarf(advice.input, span_of(compressed.names));
    g_free(changed.names);
    g_free(unverified.names);
    g_free(compressed.names);
}

/* Where such addresses have no name, advise_on_names() tells of them. */
static void advise_on_reused_addresses(Advice advice)
{
    double weight = 0;
    for (guint i = 0; i < advice.tally->binaries->len; i++) {
        const BinaryTally *tally = binary_at(advice, i);
        weight +=
            tally->binary && tally->binary->identity.was_running ? tally->ambiguous_weight : 0;
    }
    if (share_of(advice, weight) >= MIN_NOTED_LOSS) {
        input_note(advice.input, note_kind_of_doubt(weight, advice.tally->weight), 0,
                   "%.0f%% of the weight is at addresses that several generated functions had in "
                   "turn, and goes to the last; " JITDUMP_ADVICE,
                   share_of(advice, weight));
    }
}

void advise_on_recording(Reader *reader, const StackTally *tally, uint32_t copy_bytes)
{
    const Advice advice = {reader->input, tally};
    advise_on_builds(advice);
    advise_on_names(advice, reader);
    advise_on_reused_addresses(advice);
    advise_on_frame_pointers(advice);
    advise_on_cuts(advice, copy_bytes);
}
