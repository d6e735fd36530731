#include "parsers/benchmark/parameters.h"

void parameters_clear(Parameters *parameters)
{
    g_clear_pointer(&parameters->texts, g_string_chunk_free);
    parameters->count = 0;
}

static Span stored(Parameters *parameters, Span text)
{
    if (!parameters->texts)
        parameters->texts = g_string_chunk_new(256);
    return (Span){g_string_chunk_insert_len(parameters->texts, text.length > 0 ? text.data : "",
                                            (gssize)text.length),
                  text.length};
}

void parameters_add(Parameters *parameters, Span name, Span value, Reader *reader)
{
    if (parameters->count == MAX_PARAMETERS) {
        reader_fail(reader, "a benchmark has more parameters than the limit of %d", MAX_PARAMETERS);
        return;
    }
    parameters->names[parameters->count] = stored(parameters, name);
    parameters->values[parameters->count++] = stored(parameters, value);
}

void parameters_read(Parameters *parameters, Json *json)
{
    for (JsonLevel members = json_members(json); json_next(json, members);)
        parameters_add(parameters, json->value->key, json->value->text, json->reader);
}

GString *name_with(Span name, const Parameters *parameters, size_t left_out)
{
    GString *text = span_append(g_string_new(NULL), name);
    for (size_t i = 0; i < parameters->count; i++) {
        if (i != left_out)
            g_string_append_printf(text, ", %.*s=%.*s", SPAN_ARGS(parameters->names[i]),
                                   SPAN_ARGS(parameters->values[i]));
    }
    return text;
}

size_t results_row_with(Results *results, BenchmarkId id, const Parameters *parameters)
{
    const Span bare = id.name;
    g_autoptr(GString) name = name_with(bare, parameters, SIZE_MAX);
    id.name = span_of_string(name);
    const size_t row = results_row(results, id);
    for (size_t i = 0; i < parameters->count; i++) {
        g_autoptr(GString) curve = name_with(bare, parameters, i);
        results_add_parameter(results, row, parameters->names[i], parameters->values[i],
                              span_of_string(curve));
    }
    return row;
}

GString *distinct_name(GHashTable *seen, Span name)
{
    GString *distinct = span_append(g_string_new(NULL), name);
    /* The set would see no number after a NUL, and the search would never end. */
    for (size_t i = 0; i < name.length; i++) {
        if (distinct->str[i] == '\0')
            distinct->str[i] = '?';
    }
    while (!g_hash_table_add(seen, g_strdup(distinct->str)))
        g_string_append_printf(distinct, " #%u", g_hash_table_size(seen) + 1);
    return distinct;
}

GString *name_without(Span name, Span piece, char separator)
{
    Span before = span_between(name.data, piece.data);
    Span after = span_from(name, span_end(piece));
    const char mark[] = {separator, '\0'};
    if (!take_suffix(&before, mark) && !take_prefix(&after, mark) && take_suffix(&before, "["))
        take_prefix(&after, "]");
    return span_append(span_append(g_string_new(NULL), before), after);
}

void results_add_parameters_in(Results *results, size_t row, Span name, Span part, char separator)
{
    unsigned unnamed = 0;
    Span piece = {0};
    for (size_t i = 0; i < MAX_PARAMETERS && take_field(&part, separator, &piece); i++) {
        const char *sign = span_find(piece, "=");
        sign = sign ? sign : span_find(piece, ":");
        const Span value = sign ? span_from(piece, sign + 1) : piece;
        if (span_leading_digits(value).length == 0)
            continue;
        unnamed += !sign;
        const NumberText argument =
            unnamed > 1 ? number_printf("argument %u", unnamed) : number_printf("argument");
        g_autoptr(GString) curve = name_without(name, piece, separator);
        results_add_parameter(results, row,
                              sign ? span_between(piece.data, sign) : span_of(argument.text), value,
                              span_of_string(curve));
    }
}

void results_add_path_parameters(Results *results, size_t row, Span name, Span path)
{
    if (take_through(&path, "/"))
        results_add_parameters_in(results, row, name, path, '/');
}
