#include "parsers/tables/parameter.h"

#include "model/text.h"

static const ParameterCandidate *candidate_at(const GArray *candidates, size_t index)
{
    return &g_array_index(candidates, ParameterCandidate, index);
}

static size_t find_named(const GArray *candidates, Reader *reader)
{
    enum { MAX_LISTED = 30 };
    const char *wanted = reader->options->parameter;
    g_autoptr(GString) names = g_string_new(NULL);
    for (guint i = 0; i < candidates->len; i++) {
        const char *name = candidate_at(candidates, i)->name;
        if (g_ascii_strcasecmp(name, wanted) == 0)
            return i;
        if (i < MAX_LISTED)
            g_string_append_printf(names, "%s%s", i > 0 ? ", " : "", name);
    }
    g_autofree char *list = text_clean(span_of_string(names));
    reader_fail(reader, "has no numeric column or parameter “%s”; %s%s", wanted,
                candidates->len > 0 ? "--x may be " : "leave out --x", list);
    return NO_PARAMETER;
}

size_t parameter_choose(const GArray *candidates, Reader *reader)
{
    if (reader->options->parameter)
        return find_named(candidates, reader);
    size_t best = NO_PARAMETER;
    size_t most = 1;
    for (guint i = 0; i < candidates->len; i++) {
        if (candidate_at(candidates, i)->values > most) {
            best = i;
            most = candidate_at(candidates, i)->values;
        }
    }
    return best;
}

void parameter_set_name(Table *table, Span name)
{
    table->parameter_name = text_intern(name);
}

TableRow *add_distinct_row(Reader *reader, Span name)
{
    Table *table = reader->profile->table;
    g_autoptr(GString) text = span_append(g_string_new(NULL), name);
    SymbolId id = reader_row_name(reader, name);
    while (table_find_row(table, id) != NO_ROW && !reader_failed(reader)) {
        g_string_append_printf(text, " #%u", table->rows->len + 1);
        id = reader_row_name(reader, span_of_string(text));
    }
    const size_t row = table_row(table, id);
    return table_row_at(table, row);
}
