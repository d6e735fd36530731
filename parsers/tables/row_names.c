/* Names rows by as much of their keys as sets them apart: `simple, clients=4`. */
#include "model/text.h"
#include "parsers/tables/builder.h"
#include "parsers/tables/parameter.h"

#include <math.h>

typedef struct {
    size_t cell;
    SymbolId *texts; /* by row */
    size_t values;   /* how many different ones those are */
    bool is_shown;
} KeyPart;

typedef struct {
    const TableBuilder *builder;
    GArray *keys; /* RowKey, for each row */
    Symbols *texts;
    KeyPart *parts;
    size_t part_count;
} Naming;

static size_t count_different(const SymbolId *texts, size_t count)
{
    g_autoptr(PairIndex) different = pair_index_new();
    for (size_t row = 0; row < count; row++)
        pair_index_add(different, texts[row], 0, NULL);
    return different->count;
}

static void split_keys(const Naming *naming)
{
    const guint rows = naming->keys->len;
    for (size_t i = 0; i < naming->part_count; i++)
        naming->parts[i] = (KeyPart){g_array_index(naming->builder->key_cells, size_t, i),
                                     .texts = g_new(SymbolId, rows + 1)};
    for (guint row = 0; row < rows; row++) {
        Span key =
            symbol_name(&naming->builder->keys->items[g_array_index(naming->keys, RowKey, row)]);
        for (size_t i = 0; i < naming->part_count; i++) {
            Span text = SPAN("");
            take_field(&key, KEY_SEPARATOR, &text);
            naming->parts[i].texts[row] = symbols_intern(naming->texts, text, KIND_UNSTATED);
        }
    }
    for (size_t i = 0; i < naming->part_count; i++)
        naming->parts[i].values = count_different(naming->parts[i].texts, rows);
}

/* The name is always shown, and each further part if it tells rows apart that were alike so far. */
static void choose_shown(const Naming *naming)
{
    g_autofree uint32_t *groups = g_new0(uint32_t, naming->keys->len + 1);
    uint32_t group_count = 1;
    for (size_t i = 0; i < naming->part_count; i++) {
        KeyPart *part = &naming->parts[i];
        g_autoptr(PairIndex) finer = pair_index_new();
        for (guint row = 0; row < naming->keys->len; row++)
            groups[row] = pair_index_add(finer, groups[row], part->texts[row], NULL);
        part->is_shown = finer->count > group_count || part->cell == naming->builder->roles.name ||
                         (i == 0 && naming->keys->len == 1);
        group_count = finer->count;
    }
}

static Span text_at(const Naming *naming, const KeyPart *part, size_t row)
{
    return symbol_name(&naming->texts->items[part->texts[row]]);
}

/* A number says nothing without its heading. */
static GString *name_of(const Naming *naming, size_t row, const KeyPart *left_out)
{
    GString *name = g_string_new(NULL);
    for (const KeyPart *part = naming->parts; part < naming->parts + naming->part_count; part++) {
        const SurveyColumn *column = &naming->builder->survey.columns[part->cell];
        const Span text = text_at(naming, part, row);
        if (!part->is_shown || part == left_out || text.length == 0)
            continue;
        g_string_append(name, name->len > 0 ? ", " : "");
        if (survey_is_numeric(column) && part->cell != naming->builder->roles.name)
            g_string_append_printf(name, "%s=", column->heading);
        span_append(name, text);
    }
    return name;
}

/* NULL if there is none. */
static const KeyPart *choose_parameter(const Naming *naming)
{
    const TableBuilder *builder = naming->builder;
    g_autoptr(GArray) candidates = g_array_new(false, false, sizeof(ParameterCandidate));
    g_autoptr(GPtrArray) parts = g_ptr_array_new();
    for (size_t i = 0; i < naming->part_count; i++) {
        KeyPart *part = &naming->parts[i];
        if (builder->roles.uses[part->cell] != USE_PARAMETER ||
            !(part->is_shown || builder->reader->options->parameter))
            continue;
        const ParameterCandidate candidate = {builder->survey.columns[part->cell].heading,
                                              part->values};
        g_array_append_val(candidates, candidate);
        g_ptr_array_add(parts, part);
    }
    const size_t chosen = parameter_choose(candidates, builder->reader);
    return chosen == NO_PARAMETER ? NULL : parts->pdata[chosen];
}

static void place_on_curve(const Naming *naming, size_t row, const KeyPart *parameter,
                           DecimalMark mark)
{
    TableRow *placed = table_row_at(naming->builder->reader->profile->table, row);
    const Span text = text_at(naming, parameter, row);
    WrittenNumber number;
    placed->parameter = written_setting(text, mark);
    if (isnan(placed->parameter) && written_number_parse(text, &number))
        placed->parameter = written_number_value(&number, mark);
    /* `small,10` and `large,1000` are two points of one curve, whose names only repeat the value.
     */
    if (!parameter->is_shown && parameter->values == naming->keys->len)
        return;
    g_autoptr(GString) rest = name_of(naming, row, parameter);
    placed->curve = rest->len > 0 ? text_intern(span_of_string(rest)) : NULL;
}

static void add_rows(const Naming *naming, SymbolId *names, DecimalMark mark)
{
    const TableBuilder *builder = naming->builder;
    Reader *reader = builder->reader;
    const KeyPart *parameter = choose_parameter(naming);
    if (parameter)
        parameter_set_name(reader->profile->table,
                           span_of(builder->survey.columns[parameter->cell].heading));
    for (guint row = 0; row < naming->keys->len && !reader_failed(reader); row++) {
        g_autoptr(GString) name = name_of(naming, row, NULL);
        if (name->len == 0)
            g_string_assign(name, naming->keys->len == 1
                                      ? builder_column(builder, builder->chosen)->heading
                                      : NAME_UNKNOWN);
        names[g_array_index(naming->keys, RowKey, row)] =
            add_distinct_row(reader, span_of_string(name))->name;
        if (parameter)
            place_on_curve(naming, row, parameter, mark);
    }
}

SymbolId *builder_name_rows(const TableBuilder *builder, const bool *is_left_out, DecimalMark mark)
{
    SymbolId *names = g_new(SymbolId, builder->repeats->len + 1);
    g_autoptr(GArray) keys = g_array_new(false, false, sizeof(RowKey));
    for (RowKey key = 0; key < builder->repeats->len; key++) {
        names[key] = is_left_out[key] || builder->keys ? NO_SYMBOL : key;
        if (names[key] != NO_SYMBOL)
            table_row(builder->reader->profile->table, key);
        else if (!is_left_out[key])
            g_array_append_val(keys, key);
    }
    if (!builder->keys)
        return names;
    g_autoptr(Symbols) texts = symbols_new();
    g_autofree KeyPart *parts = g_new(KeyPart, builder->key_cells->len + 1);
    const Naming naming = {builder, keys, texts, parts, builder->key_cells->len};
    split_keys(&naming);
    choose_shown(&naming);
    add_rows(&naming, names, mark);
    for (size_t i = 0; i < naming.part_count; i++)
        g_free(parts[i].texts);
    return names;
}
