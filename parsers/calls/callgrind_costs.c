#include "parsers/calls/callgrind_costs.h"

#include "model/text.h"

/* The three kinds of record each start with a key, which is all that is hashed and compared. */
typedef struct {
    const void *parts[3];
} Key;

typedef struct {
    Key key;
    FunctionWeight weight;
    bool is_nested;       /* its costs lie within a call of the same function */
    double called_weight; /* of the calls that name it */
    double returns;       /* 0 where the file does not count them */
} FunctionSum;

typedef struct {
    Key key;
    CallWeight call;
    /* Of calls between two nested functions, which other calls of the pair have mostly counted. */
    double nested_weight;
} CallSum;

typedef struct {
    Key key;
    SymbolId function;
    CallgrindLine line;
    double self;
    double total;
} LineSum;

/* Records by their key, and in the order in which they came. */
typedef struct {
    GHashTable *by_key;
    GPtrArray *records;
    size_t record_size;
} Sums;

struct CallgrindCosts {
    Reader *reader;
    Sums functions;
    Sums calls;
    Sums lines;
};

static guint hash_key(gconstpointer data)
{
    const Key *key = data;
    uint64_t hash = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(key->parts); i++)
        hash = (hash ^ (uintptr_t)key->parts[i]) * 0x9E3779B97F4A7C15U;
    return (guint)(hash >> 32);
}

static gboolean keys_are_equal(gconstpointer a, gconstpointer b)
{
    return memcmp(a, b, sizeof(Key)) == 0;
}

static Sums sums_new(size_t record_size)
{
    return (Sums){g_hash_table_new(hash_key, keys_are_equal),
                  g_ptr_array_new_with_free_func(g_free), record_size};
}

static void sums_clear(Sums *sums)
{
    g_hash_table_unref(sums->by_key);
    g_ptr_array_unref(sums->records);
}

/* A record that is new is zero but for its key. */
static gpointer sums_find(Sums *sums, Key key)
{
    Key *record = g_hash_table_lookup(sums->by_key, &key);
    if (!record) {
        record = g_malloc0(sums->record_size);
        *record = key;
        g_hash_table_add(sums->by_key, record);
        g_ptr_array_add(sums->records, record);
    }
    return record;
}

CallgrindCosts *callgrind_costs_new(Reader *reader)
{
    CallgrindCosts *costs = g_new(CallgrindCosts, 1);
    *costs = (CallgrindCosts){reader, sums_new(sizeof(FunctionSum)), sums_new(sizeof(CallSum)),
                              sums_new(sizeof(LineSum))};
    return costs;
}

void callgrind_costs_free(CallgrindCosts *costs)
{
    sums_clear(&costs->functions);
    sums_clear(&costs->calls);
    sums_clear(&costs->lines);
    g_free(costs);
}

static bool take_recursion_level(Span *name)
{
    const char *mark = span_find_last(*name, '\'');
    if (!mark || !span_is_digits(span_from(*name, mark + 1)))
        return false;
    *name = span_between(name->data, mark);
    return true;
}

static FunctionSum *find_function(CallgrindCosts *costs, CallgrindFunction function)
{
    const guint known = costs->functions.records->len;
    FunctionSum *sum =
        sums_find(&costs->functions, (Key){{function.name, function.object, function.file}});
    if (costs->functions.records->len > known) {
        Frame frame = {.name = span_of(function.name),
                       .module = span_of(function.object),
                       .file = span_of(function.file)};
        sum->is_nested = take_recursion_level(&frame.name);
        if (span_is(frame.file, "php:internal") || span_is(frame.file, "~"))
            frame = (Frame){.name = frame.name, .kind = KIND_LIBRARY};
        sum->weight.symbol = reader_source_frame(costs->reader, &frame);
    }
    return sum;
}

static void add_to_line(CallgrindCosts *costs, SymbolId function, CallgrindLine line, double self,
                        double total)
{
    if (!costs->reader->options->keeps_lines)
        return;
    LineSum *sum =
        sums_find(&costs->lines,
                  (Key){{GUINT_TO_POINTER(function), line.file, GUINT_TO_POINTER(line.number)}});
    *sum = (LineSum){sum->key, function, line, sum->self + self, sum->total + total};
}

void callgrind_costs_add_self(CallgrindCosts *costs, CallgrindFunction function, CallgrindLine line,
                              double cost)
{
    FunctionSum *sum = find_function(costs, function);
    sum->weight.self += cost;
    sum->weight.total += sum->is_nested ? 0 : cost;
    add_to_line(costs, sum->weight.symbol, line, cost, cost);
}

void callgrind_costs_add_call(CallgrindCosts *costs, CallgrindFunction caller, CallgrindLine line,
                              CallgrindFunction callee, double cost, double count)
{
    FunctionSum *from = find_function(costs, caller);
    FunctionSum *to = find_function(costs, callee);
    to->weight.calls += count;
    to->called_weight += cost;
    from->weight.total += from->is_nested || from == to ? 0 : cost;

    CallSum *sum = sums_find(&costs->calls, (Key){{GUINT_TO_POINTER(from->weight.symbol),
                                                   GUINT_TO_POINTER(to->weight.symbol)}});
    sum->call.caller = from->weight.symbol;
    sum->call.callee = to->weight.symbol;
    sum->call.count += count;
    const bool is_nested = from->is_nested && to->is_nested;
    *(is_nested ? &sum->nested_weight : &sum->call.weight) += cost;
    add_to_line(costs, from->weight.symbol, line, 0, is_nested || from == to ? 0 : cost);
}

void callgrind_costs_add_return(CallgrindCosts *costs, CallgrindFunction function)
{
    find_function(costs, function)->returns++;
}

/* A call is listed under its caller, which is missing if it never ended, or began before the
 * recording. Such a call has to be counted: if `work` costs 1,000 and its one listed call 10, the
 * caller of that would else be drawn with all 1,000. */
static double count_calls(const FunctionSum *sum, double all)
{
    const double rounding_share = 0.001;
    if (sum->called_weight == 0)
        return sum->weight.calls;
    if (sum->returns > 0)
        return MAX(sum->weight.calls, sum->returns);
    return sum->weight.calls + (sum->weight.total - sum->called_weight > rounding_share * all);
}

static FunctionWeight line_weight(Profile *profile, const LineSum *sum)
{
    Frame frame = symbol_frame(profile_symbol(profile, sum->function));
    g_autofree char *file = text_clean(span_of(sum->line.file));
    frame.line = sum->line.number;
    frame.line_file = frame.line == 0 || span_is(frame.file, file) ? SPAN("") : span_of(file);
    return (FunctionWeight){symbols_intern_frame(profile->symbols, &frame), sum->self, sum->total,
                            0};
}

double callgrind_costs_finish(const CallgrindCosts *costs)
{
    Profile *profile = costs->reader->profile;
    double all = 0;
    for (guint i = 0; i < costs->functions.records->len; i++)
        all += ((const FunctionSum *)costs->functions.records->pdata[i])->weight.self;
    for (guint i = 0; i < costs->functions.records->len; i++) {
        const FunctionSum *sum = costs->functions.records->pdata[i];
        FunctionWeight weight = sum->weight;
        weight.calls = count_calls(sum, all);
        g_array_append_val(profile->stated, weight);
    }
    for (guint i = 0; i < costs->calls.records->len; i++) {
        const CallSum *sum = costs->calls.records->pdata[i];
        CallWeight call = sum->call;
        call.weight = call.weight > 0 ? call.weight : sum->nested_weight;
        g_array_append_val(profile->calls, call);
    }
    for (guint i = 0; i < costs->lines.records->len; i++) {
        const FunctionWeight weight = line_weight(profile, costs->lines.records->pdata[i]);
        g_array_append_val(profile->lines, weight);
    }
    return all;
}
