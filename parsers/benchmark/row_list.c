#include "parsers/benchmark/row_list.h"

#include "model/text.h"
#include "parsers/common/written_number.h"
#include "parsers/tables/parameter.h"

#include <math.h>

enum { MAX_SETTING_BYTES = 200, MAX_SETTINGS_BYTES = 2000 };

typedef struct {
    double value;
    SymbolId text; /* the value as it is written; this and `curve` are of RowList.words */
    SymbolId curve;
} ParameterValue;

struct RowList {
    Symbols *benchmarks; /* with the scope as the module, and the settings as the file */
    GArray *key_lengths; /* size_t, for each */
    Symbols *words;      /* the texts of parameters, and the keys of settings */
    PairIndex *index;    /* of a row and the name of a parameter */
    GArray *parameters;  /* ParameterValue, for each of those */
};

RowList *row_list_new(void)
{
    RowList *list = g_new(RowList, 1);
    *list = (RowList){symbols_new(), g_array_new(false, false, sizeof(size_t)), symbols_new(),
                      pair_index_new(), g_array_new(false, false, sizeof(ParameterValue))};
    return list;
}

void row_list_free(RowList *list)
{
    g_array_unref(list->parameters);
    pair_index_free(list->index);
    symbols_free(list->words);
    g_array_unref(list->key_lengths);
    symbols_free(list->benchmarks);
    g_free(list);
}

/* A line of `key=value`. */
void settings_append(GString *settings, Span key, Span value)
{
    g_autofree char *line = g_strdup_printf("%.*s=%.*s", SPAN_ARGS(key), SPAN_ARGS(value));
    g_autofree char *clean = text_clean(span_head(span_of(line), MAX_SETTING_BYTES));
    if (settings->len < MAX_SETTINGS_BYTES)
        g_string_append_c(g_string_append(settings, clean), '\n');
}

SymbolId row_list_add(RowList *list, BenchmarkId id, Reader *reader)
{
    const Frame frame = {
        .name = id.name, .module = span_head(id.scope, MAX_SETTINGS_BYTES), .file = id.settings};
    const SymbolId place = symbols_intern_frame(list->benchmarks, &frame);
    if (place == list->key_lengths->len)
        g_array_append_val(list->key_lengths, id.key_length);
    reader_fail_at_limit(reader, list->benchmarks->exceeded);
    reader_fail_at_limit(reader, list->words->exceeded);
    return place;
}

void row_list_add_parameter(RowList *list, size_t row, Span name, Span value, Span curve)
{
    const double number = written_setting(value, MARK_POINT);
    if (isnan(number))
        return;
    const SymbolId word =
        symbols_intern(list->words, span_head(name, MAX_SETTING_BYTES), KIND_UNSTATED);
    const uint32_t place = pair_index_add(list->index, (uint32_t)row, word, list->parameters);
    g_array_index(list->parameters, ParameterValue, place) =
        (ParameterValue){number, symbols_intern(list->words, value, KIND_UNSTATED),
                         symbols_intern(list->words, curve, KIND_UNSTATED)};
}

static Span settings_of(const Symbol *benchmark)
{
    return benchmark->file ? span_of(benchmark->file) : SPAN("");
}

static bool has_setting(Span settings, Span setting)
{
    for (Span line; take_line(&settings, &line);) {
        if (span_equals(line, setting))
            return true;
    }
    return false;
}

static SymbolId key_of(const RowList *list, Span setting)
{
    const char *sign = span_find(setting, "=");
    return symbols_intern(list->words, sign ? span_between(setting.data, sign) : setting,
                          KIND_UNSTATED);
}

/* In `differences` it stands for the scope, as other words do for settings. */
#define SCOPE_KEY NO_SYMBOL

static void add_differences(const RowList *list, PairIndex *differences, const Symbol *one,
                            const Symbol *other)
{
    if (g_strcmp0(one->module, other->module) != 0)
        pair_index_add(differences, one->namesake, SCOPE_KEY, NULL);
    Span rest = settings_of(one);
    for (Span setting; take_line(&rest, &setting);) {
        if (!has_setting(settings_of(other), setting))
            pair_index_add(differences, one->namesake, key_of(list, setting), NULL);
    }
}

/* Pairs of a name and a key in which the benchmarks of that name differ. */
static PairIndex *find_differences(const RowList *list)
{
    PairIndex *differences = pair_index_new();
    for (SymbolId id = 0; id < list->benchmarks->count; id++) {
        const Symbol *benchmark = &list->benchmarks->items[id];
        const Symbol *first = &list->benchmarks->items[benchmark->namesake];
        if (first != benchmark) {
            add_differences(list, differences, benchmark, first);
            add_differences(list, differences, first, benchmark);
        }
    }
    return differences;
}

/* `text` is the benchmark's name, or a part of it. */
static char *qualified(const RowList *list, const PairIndex *differences, SymbolId id, Span text)
{
    const Symbol *benchmark = &list->benchmarks->items[id];
    const bool needs_scope =
        pair_index_find(differences, benchmark->namesake, SCOPE_KEY) != NO_PAIR;
    GString *name = span_append(g_string_new(needs_scope ? benchmark->module : NULL), text);
    Span rest = settings_of(benchmark);
    for (Span setting; take_line(&rest, &setting);) {
        if (pair_index_find(differences, benchmark->namesake, key_of(list, setting)) == NO_PAIR)
            continue;
        take_prefix(&setting, "=");
        span_append(g_string_append(name, ", "), setting);
    }
    return g_string_free(name, false);
}

static const char *interned(const RowList *list, const PairIndex *differences, SymbolId id,
                            Span text)
{
    g_autofree char *name = qualified(list, differences, id, text);
    return text_intern(span_of(name));
}

/* A row's name has only what sets it apart in its own file, so it changes when a namesake is left
 * out. Scope, name and settings together do not change. NULL where the name is all. */
static const char *whole_identity(const Symbol *benchmark)
{
    if (!benchmark->module && !benchmark->file)
        return NULL;
    g_autofree char *whole = g_strconcat(benchmark->module ? benchmark->module : "",
                                         benchmark->name, "\n", benchmark->file, NULL);
    return text_intern(span_of(whole));
}

/* The word of the parameter that is drawn, or NO_SYMBOL. */
static SymbolId choose_parameter(const RowList *list, Reader *reader)
{
    g_autoptr(GArray) candidates = g_array_new(false, true, sizeof(ParameterCandidate));
    g_autoptr(PairIndex) names = pair_index_new();
    g_autoptr(PairIndex) values = pair_index_new();
    for (uint32_t i = 0; i < list->index->count; i++) {
        const SymbolId word = list->index->pairs[i].second;
        const uint32_t place = pair_index_add(names, word, 0, candidates);
        const uint32_t known = values->count;
        pair_index_add(values, word, g_array_index(list->parameters, ParameterValue, i).text, NULL);
        ParameterCandidate *candidate = &g_array_index(candidates, ParameterCandidate, place);
        candidate->name = list->words->items[word].name;
        candidate->values += values->count - known;
    }
    const size_t chosen = parameter_choose(candidates, reader);
    return chosen == NO_PARAMETER ? NO_SYMBOL : names->pairs[chosen].first;
}

void row_list_finish(const RowList *list, Reader *reader)
{
    Table *table = reader->profile->table;
    g_autoptr(PairIndex) differences = find_differences(list);
    const SymbolId parameter = choose_parameter(list, reader);
    if (parameter != NO_SYMBOL)
        parameter_set_name(table, symbol_name(&list->words->items[parameter]));
    for (SymbolId id = 0; id < list->benchmarks->count && !reader_failed(reader); id++) {
        const Span own = symbol_name(&list->benchmarks->items[id]);
        g_autofree char *name = qualified(list, differences, id, own);
        TableRow *row = add_distinct_row(reader, span_of(name));
        const size_t key_length = g_array_index(list->key_lengths, size_t, id);
        if (key_length > 0)
            row->key = interned(list, differences, id, span_head(own, key_length));
        else
            row->key = whole_identity(&list->benchmarks->items[id]);
        const uint32_t place = pair_index_find(list->index, id, parameter);
        if (place == NO_PAIR)
            continue;
        const ParameterValue value = g_array_index(list->parameters, ParameterValue, place);
        row->parameter = value.value;
        row->curve = interned(list, differences, id, symbol_name(&list->words->items[value.curve]));
    }
}
