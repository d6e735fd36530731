#include "export/export.h"
#include "export/json.h"
#include "model/text.h"

#include <math.h>

typedef struct {
    GString *out;
    TableOptions options;
    GPtrArray *keys; /* const char *: the heads of the columns after `name` */
    GArray *values;  /* double: the row being built */
    size_t rows;
} Writer;

static void append_cell(GString *out, const char *text)
{
    if (text[0] && strchr(FORMULA_STARTS, text[strspn(text, " ")]))
        g_string_append_c(out, '\'');
    g_string_append(out, text);
}

static void write_head(Writer *writer)
{
    if (writer->options.json) {
        g_string_append_c(writer->out, '[');
        return;
    }
    g_string_append(writer->out, "name");
    for (guint i = 0; i < writer->keys->len; i++)
        append_cell(g_string_append_c(writer->out, '\t'), writer->keys->pdata[i]);
    g_string_append_c(writer->out, '\n');
}

static void write_json_row(const Writer *writer, const char *name)
{
    GString *out = writer->out;
    json_append_string(g_string_append(out, writer->rows ? ",\n  {\"name\": " : "\n  {\"name\": "),
                       name);
    for (guint i = 0; i < writer->keys->len; i++) {
        json_append_string(g_string_append(out, ", "), writer->keys->pdata[i]);
        json_append_number(g_string_append(out, ": "), g_array_index(writer->values, double, i));
    }
    g_string_append_c(out, '}');
}

static void write_tsv_row(const Writer *writer, const char *name)
{
    append_cell(writer->out, name);
    for (guint i = 0; i < writer->values->len; i++) {
        const double value = g_array_index(writer->values, double, i);
        g_string_append_c(writer->out, '\t');
        g_string_append(writer->out, isnan(value) ? "" : number_plain(value).text);
    }
    g_string_append_c(writer->out, '\n');
}

static void add_value(Writer *writer, double value)
{
    g_array_append_val(writer->values, value);
}

/* The chosen metric first, then the others in their order. */
static size_t column_at(const Table *table, size_t place)
{
    return place == 0 ? table->chosen : place - (place <= table->chosen);
}

/* An input's own heading gives way to ours. */
static char *key_for_column(const Table *table, const char *heading, bool compares)
{
    char *key = g_strdup(heading);
    bool is_taken = g_str_equal(key, "name") || (compares && g_str_equal(key, "change"));
    for (unsigned number = 2; is_taken; number++) {
        g_free(key);
        key = g_strdup_printf("%s_%u", heading, number);
        is_taken = g_hash_table_contains(table->column_of_name, key);
    }
    return key;
}

static void choose_keys(Writer *writer, const Table *table, bool compares)
{
    static const char *const stack_keys[] = {"self", "total", "self_change", "total_change"};
    for (size_t i = 0; !table && i < (compares ? 4 : 2); i++)
        g_ptr_array_add(writer->keys, g_strdup(stack_keys[i]));
    for (size_t i = 0; table && i < table->columns->len; i++) {
        const char *key = table->columns->pdata[column_at(table, i)];
        g_ptr_array_add(writer->keys, key_for_column(table, key, compares));
    }
    if (table && compares)
        g_ptr_array_add(writer->keys, g_strdup("change"));
}

/* 0 for a row that the table lacks, and NAN for one that it has but did not count. */
static double chosen_cell(const Table *table, SymbolId name)
{
    const size_t row = table_find_row(table, name);
    return row == NO_ROW ? 0 : table_value(table, row, table->chosen);
}

/* Rows come in no order of memory, so a cell that the ranking already holds is not fetched. */
static void add_cells(Writer *writer, const Table *table, FunctionWeight weight)
{
    add_value(writer, weight.self > 0 ? weight.self : chosen_cell(table, weight.symbol));
    for (size_t i = 1; i < table->columns->len; i++) {
        const size_t row = table_find_row(table, weight.symbol);
        add_value(writer,
                  row == NO_ROW ? (double)NAN : table_value(table, row, column_at(table, i)));
    }
}

static void write_row(Writer *writer, const Profile *profile, const Comparison *comparison,
                      const FunctionChange *row)
{
    g_array_set_size(writer->values, 0);
    if (profile->table) {
        add_cells(writer, profile->table, row->after);
    } else {
        add_value(writer, row->after.self);
        add_value(writer, row->after.total);
    }
    if (comparison && profile->table) {
        add_value(writer,
                  comparison_difference(comparison,
                                        chosen_cell(comparison->before->table, row->before.symbol),
                                        chosen_cell(profile->table, row->after.symbol)));
    } else if (comparison) {
        add_value(writer, comparison_difference(comparison, row->before.self, row->after.self));
        add_value(writer, comparison_difference(comparison, row->before.total, row->after.total));
    }
    (writer->options.json ? write_json_row : write_tsv_row)(writer, row->symbol->name);
    writer->rows++;
}

static int compare_rows(gconstpointer left, gconstpointer right)
{
    const FunctionChange *a = left;
    const FunctionChange *b = right;
    if (a->after.self != b->after.self)
        return a->after.self > b->after.self ? -1 : 1;
    if (a->after.total != b->after.total)
        return a->after.total > b->after.total ? -1 : 1;
    return strcmp(a->symbol->name, b->symbol->name);
}

static GArray *rows_of(const Profile *profile, const Comparison *comparison)
{
    if (comparison) {
        GArray *rows = comparison_functions(comparison, RANK_BY_SELF);
        g_array_sort(rows, compare_rows);
        return rows;
    }
    g_autoptr(GArray) ranked = functions_rank(profile, RANK_BY_SELF);
    GArray *rows = g_array_sized_new(false, false, sizeof(FunctionChange), ranked->len);
    for (guint i = 0; i < ranked->len; i++) {
        const FunctionWeight weight = g_array_index(ranked, FunctionWeight, i);
        const FunctionChange row = {profile_symbol(profile, weight.symbol), {0}, weight};
        g_array_append_val(rows, row);
    }
    return rows;
}

/* Also asks for later rows' names, which are two waits for memory away. */
static const FunctionChange *fetch_row(const GArray *rows, guint index)
{
    enum { AHEAD = 8, FAR_AHEAD = 16 };
    const FunctionChange *row = &g_array_index(rows, FunctionChange, index);
    if (index + FAR_AHEAD < rows->len) {
        __builtin_prefetch(row[FAR_AHEAD].symbol);
        __builtin_prefetch(row[AHEAD].symbol->name);
    }
    return row;
}

void export_table(const Profile *profile, const Comparison *comparison, TableOptions options,
                  GString *out)
{
    g_autoptr(GPtrArray) keys = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GArray) values = g_array_new(false, false, sizeof(double));
    Writer writer = {out, options, keys, values, 0};
    choose_keys(&writer, profile->table, comparison != NULL);
    write_head(&writer);

    g_autoptr(GArray) rows = rows_of(profile, comparison);
    for (guint i = 0; i < rows->len && (options.top == 0 || writer.rows < options.top); i++) {
        const FunctionChange *row = fetch_row(rows, i);
        const double share_before =
            comparison ? profile_share(comparison->before, row->before.total) : 0;
        if (!(fmax(profile_share(profile, row->after.total), share_before) < options.min_share))
            write_row(&writer, profile, comparison, row);
    }
    if (options.json)
        g_string_append(out, "\n]\n");
}
