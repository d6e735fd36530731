#include "parsers/calls/pstats_functions.h"

#include "model/calls.h"
#include "parsers/common/doubt.h"

#include <math.h>

/* A built-in is named as pstats prints it, `{built-in method posix.stat}`, less any address. */
static SymbolId built_in_frame(Reader *reader, Span name)
{
    const bool is_bracketed = (take_prefix(&name, "<") && take_suffix(&name, ">")) ||
                              (take_prefix(&name, "{") && take_suffix(&name, "}"));
    const char *address = span_find(name, " at 0x");
    name = address ? span_between(name.data, address) : name;
    g_autofree char *printed = g_strdup_printf("{%.*s}", SPAN_ARGS(name));
    return reader_frame(reader, is_bracketed ? span_of(printed) : name, KIND_LIBRARY, SPAN(""));
}

SymbolId pstats_frame(Reader *reader, Span file, double line, Span name)
{
    if (span_is(file, "~") || file.length == 0)
        return built_in_frame(reader, name);
    const Frame frame = {.name = name, .file = file, .line = (uint32_t)fmin(line, UINT32_MAX)};
    return reader_source_frame(reader, &frame);
}

/* Two `__init__` in one file differ only in their line, and so are one function in a figure. This
 * gives, for each symbol, a number that it shares with such namesakes. */
static SymbolId *number_functions(const Profile *profile)
{
    g_autoptr(Symbols) lineless = symbols_new();
    SymbolId *functions = g_new(SymbolId, profile->symbols->count);
    for (SymbolId id = 0; id < profile->symbols->count; id++) {
        Frame frame = symbol_frame(profile_symbol(profile, id));
        frame.line = 0;
        functions[id] = symbols_intern_frame(lineless, &frame);
    }
    return functions;
}

/* The total of namesakes must not count the time twice where one of them calls the other. */
static void discount_nested_namesakes(Profile *profile, const SymbolId *functions)
{
    const uint32_t count = profile->symbols->count;
    g_autofree uint32_t *open_calls = g_new0(uint32_t, count);
    g_autofree double *nested = g_new0(double, count);
    tree_sum(profile->tree);
    for (TreeWalk walk = tree_walk(profile->tree); tree_walk_next(&walk);) {
        const Node *node = &walk.nodes[walk.node];
        if (walk.leaving)
            open_calls[functions[node->symbol]]--;
        else if (open_calls[functions[node->symbol]]++ > 0)
            nested[node->symbol] += node->total;
    }
    for (guint i = 0; i < profile->stated->len; i++) {
        FunctionWeight *weight = &g_array_index(profile->stated, FunctionWeight, i);
        weight->total = fmax(weight->total - nested[weight->symbol], 0);
    }
}

typedef struct {
    double self;
    double summed_total;
    double largest_total;
} Namesakes;

/* With no callers, nothing tells whether namesakes of 5 s and 4 s ran for 9 s or, as with a class
 * and its base, for 5 s. They get the least that is certain. */
static void bound_namesakes(Profile *profile, const SymbolId *functions)
{
    g_autofree Namesakes *all = g_new0(Namesakes, profile->symbols->count);
    FunctionWeight *rows = (FunctionWeight *)profile->stated->data;
    for (const FunctionWeight *row = rows; row < rows + profile->stated->len; row++) {
        Namesakes *sums = &all[functions[row->symbol]];
        *sums = (Namesakes){sums->self + row->self, sums->summed_total + row->total,
                            fmax(sums->largest_total, row->total)};
    }
    double most_doubt = 0;
    const char *most_doubted = NULL;
    for (FunctionWeight *row = rows; row < rows + profile->stated->len; row++) {
        const Namesakes *sums = &all[functions[row->symbol]];
        const double certain = fmax(sums->largest_total, sums->self);
        const double doubt = fmin(sums->summed_total, profile->total) - certain;
        if (sums->summed_total > certain)
            row->total *= certain / sums->summed_total;
        if (doubt > most_doubt) {
            most_doubt = doubt;
            most_doubted = profile_symbol(profile, row->symbol)->name;
        }
    }
    if (most_doubted) {
        input_note(profile->input, note_kind_of_doubt(most_doubt, profile->total), 0,
                   "The total of functions that share a name and a file, as %.80s does, is a lower "
                   "bound; --lines tells them apart.",
                   most_doubted);
    }
}

void pstats_finish(Reader *reader, double stated_total)
{
    Profile *profile = reader->profile;
    if (reader_failed(reader) || profile->stated->len == 0)
        return;
    double sum = 0;
    for (guint i = 0; i < profile->stated->len; i++)
        sum += g_array_index(profile->stated, FunctionWeight, i).self;
    profile->total = fmax(sum, stated_total);
    metric_set_unit(&profile->metric, UNIT_SECONDS);
    profile_estimate_stacks(profile);
    g_array_append_vals(profile->lines, profile->stated->data, profile->stated->len);
    g_autofree SymbolId *functions = number_functions(profile);
    if (profile_has_estimated_stacks(profile))
        discount_nested_namesakes(profile, functions);
    else
        bound_namesakes(profile, functions);
    /* A table that is sorted by cumulative time and cut short may have no self time at all. */
    const double rounding = sum > 0 ? 0.0005 * (profile->stated->len + 1) : 0;
    if (stated_total - sum > rounding)
        reader_add_not_listed(reader, round((stated_total - sum) * 1e3) / 1e3);
}
