#include "export/table.h"

#include "analysis/projection.h"
#include "analysis/steps.h"
#include "export/json.h"
#include "model/error.h"
#include "model/text.h"

#include <math.h>

typedef enum {
    FIELD_NAME,
    FIELD_SELF,
    FIELD_TOTAL,
    FIELD_METRIC, /* one of a table's own columns */
    FIELD_CHANGE,
    FIELD_SELF_CHANGE,
    FIELD_TOTAL_CHANGE,
    FIELD_CALLS,
    FIELD_MODULE,
    FIELD_FILE,
    FIELD_LINE,
    FIELD_START,
    FIELD_INPUT,
} Field;

enum { FIELD_COUNT = FIELD_INPUT + 1 };

static const char *const KEYS[FIELD_COUNT] = {
    [FIELD_NAME] = "name",
    [FIELD_SELF] = "self",
    [FIELD_TOTAL] = "total",
    [FIELD_METRIC] = "",
    [FIELD_CHANGE] = "change",
    [FIELD_SELF_CHANGE] = "self_change",
    [FIELD_TOTAL_CHANGE] = "total_change",
    [FIELD_CALLS] = "calls",
    [FIELD_MODULE] = "module",
    [FIELD_FILE] = "file",
    [FIELD_LINE] = "line",
    [FIELD_START] = "start",
    [FIELD_INPUT] = "input",
};

typedef struct {
    Field field;
    char *key;
    const char *heading; /* of a metric, as the input has it */
    size_t metric;       /* its column in the input that is being written, or NO_COLUMN */
} Column;

typedef struct {
    const TableRequest *request;
    GString *out;
    GArray *columns;
    size_t rows_written;
    const Profile *profile;       /* the one that is being written */
    const Comparison *comparison; /* or NULL */
    double start;                 /* of the step that is being written */
} Writer;

static void clear_column(gpointer column)
{
    g_free(((Column *)column)->key);
}

static bool counts_calls(const Groups *groups)
{
    for (size_t i = 0; i < groups->count; i++) {
        const GArray *stated = groups->profiles[i]->stated;
        for (guint row = 0; row < stated->len; row++) {
            if (g_array_index(stated, FunctionWeight, row).calls > 0)
                return true;
        }
    }
    return false;
}

static void choose_fields(const TableRequest *request, const Groups *groups, bool *has)
{
    const bool has_rows = profile_has_rows(groups->profiles[0]);
    const GroupBy by = request->grouping.by;
    has[FIELD_NAME] = true;
    has[FIELD_SELF] = has[FIELD_TOTAL] = !has_rows;
    has[FIELD_METRIC] = has_rows;
    has[FIELD_CHANGE] = has_rows && groups->comparison;
    has[FIELD_SELF_CHANGE] = has[FIELD_TOTAL_CHANGE] = !has_rows && groups->comparison;
    has[FIELD_CALLS] = !has_rows && request->step == 0 && counts_calls(groups);
    has[FIELD_MODULE] = has[FIELD_FILE] = by == GROUP_BY_FUNCTION || by == GROUP_BY_LINE;
    has[FIELD_LINE] = by == GROUP_BY_LINE;
    has[FIELD_START] = request->step > 0;
    has[FIELD_INPUT] = groups->count > 1;
}

/* Each input's chosen metric first, then the others in their order. Times hold only the chosen. */
static GPtrArray *gather_headings(const Groups *groups, bool only_chosen, GHashTable *taken)
{
    GPtrArray *headings = g_ptr_array_new();
    for (size_t i = 0; i < groups->count; i++) {
        const Table *table = groups->profiles[i]->table;
        for (size_t place = 0; place < (only_chosen ? 1 : table->columns->len); place++) {
            char *heading =
                table->columns
                    ->pdata[place == 0 ? table->chosen : place - (place <= table->chosen)];
            if (g_hash_table_add(taken, heading))
                g_ptr_array_add(headings, heading);
        }
    }
    return headings;
}

/* An input's own heading gives way to ours. */
static char *key_for_heading(const char *heading, const bool *has, GHashTable *headings)
{
    bool is_taken = false;
    for (size_t field = 0; field < FIELD_COUNT; field++)
        is_taken |= has[field] && field != FIELD_METRIC && g_str_equal(heading, KEYS[field]);
    char *key = g_strdup(heading);
    for (unsigned number = 2; is_taken; number++) {
        g_free(key);
        key = g_strdup_printf("%s_%u", heading, number);
        is_taken = g_hash_table_contains(headings, key);
    }
    return key;
}

static void add_metrics(GArray *columns, const Groups *groups, const bool *has)
{
    g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) headings = gather_headings(groups, has[FIELD_START], taken);
    for (guint i = 0; i < headings->len; i++) {
        const Column column = {FIELD_METRIC, key_for_heading(headings->pdata[i], has, taken),
                               headings->pdata[i], NO_COLUMN};
        g_array_append_val(columns, column);
    }
}

static GArray *choose_columns(const TableRequest *request, const Groups *groups)
{
    bool has[FIELD_COUNT];
    choose_fields(request, groups, has);
    GArray *columns = g_array_new(false, false, sizeof(Column));
    g_array_set_clear_func(columns, clear_column);
    for (Field field = FIELD_NAME; field <= FIELD_INPUT; field++) {
        if (has[field] && field == FIELD_METRIC)
            add_metrics(columns, groups, has);
        else if (has[field])
            g_array_append_vals(columns, &(Column){field, .key = g_strdup(KEYS[field])}, 1);
    }
    return columns;
}

static void find_metrics(const Writer *writer)
{
    for (guint i = 0; i < writer->columns->len; i++) {
        Column *column = &g_array_index(writer->columns, Column, i);
        if (column->field == FIELD_METRIC)
            column->metric = table_find_column(writer->profile->table, column->heading);
    }
}

/* 0 for a row that the table lacks, and NAN for one that it has but did not count. */
static double chosen_cell(const Table *table, SymbolId name)
{
    const size_t row = table_find_row(table, name);
    return row == NO_ROW ? 0 : table_value(table, row, table->chosen);
}

/* Rows come in no order of memory, so a cell that the ranking already holds is not fetched. */
static double metric_cell(const Writer *writer, FunctionWeight weight, size_t metric)
{
    const Table *table = writer->profile->table;
    if (metric == table->chosen && (weight.self > 0 || writer->request->step > 0))
        return weight.self;
    if (metric == table->chosen)
        return chosen_cell(table, weight.symbol);
    const size_t row = table_find_row(table, weight.symbol);
    if (row == NO_ROW || metric == NO_COLUMN || writer->request->step > 0)
        return NAN;
    return table_value(table, row, metric);
}

static double number_cell(const Writer *writer, const Column *column, const FunctionChange *row)
{
    const Comparison *comparison = writer->comparison;
    switch (column->field) {
    case FIELD_SELF:
        return row->after.self;
    case FIELD_TOTAL:
        return row->after.total;
    case FIELD_METRIC:
        return metric_cell(writer, row->after, column->metric);
    case FIELD_CHANGE:
        return comparison_difference(comparison,
                                     chosen_cell(comparison->before->table, row->before.symbol),
                                     chosen_cell(comparison->after->table, row->after.symbol));
    case FIELD_SELF_CHANGE:
        return comparison_difference(comparison, row->before.self, row->after.self);
    case FIELD_TOTAL_CHANGE:
        return comparison_difference(comparison, row->before.total, row->after.total);
    case FIELD_CALLS:
        return row->after.calls > 0 ? row->after.calls : (double)NAN;
    case FIELD_LINE:
        return row->symbol->line > 0 ? row->symbol->line : (double)NAN;
    default:
        return writer->start;
    }
}

/* NULL is an empty cell. */
static void write_text(const Writer *writer, const char *text)
{
    if (writer->request->json) {
        json_append_string(writer->out, text);
    } else if (text) {
        if (text[0] && strchr(FORMULA_STARTS, text[strspn(text, " ")]))
            g_string_append_c(writer->out, '\'');
        g_string_append(writer->out, text);
    }
}

static void write_number(const Writer *writer, double value)
{
    if (writer->request->json)
        json_append_number(writer->out, value);
    else if (!isnan(value))
        g_string_append(writer->out, number_plain(value).text);
}

static void write_cell(const Writer *writer, const Column *column, const FunctionChange *row)
{
    if (column->field == FIELD_NAME && writer->request->grouping.by == GROUP_BY_LINE) {
        g_autofree char *name = span_copy(symbol_function_name(row->symbol));
        write_text(writer, name);
    } else if (column->field == FIELD_NAME) {
        write_text(writer, row->symbol->name);
    } else if (column->field == FIELD_MODULE) {
        write_text(writer, row->symbol->module);
    } else if (column->field == FIELD_FILE) {
        write_text(writer, symbol_source(row->symbol));
    } else if (column->field == FIELD_INPUT) {
        write_text(writer, writer->profile->name);
    } else {
        write_number(writer, number_cell(writer, column, row));
    }
}

static void write_row(Writer *writer, const FunctionChange *row)
{
    const bool json = writer->request->json;
    if (json)
        g_string_append(writer->out, writer->rows_written ? ",\n  {" : "\n  {");
    for (guint i = 0; i < writer->columns->len; i++) {
        const Column *column = &g_array_index(writer->columns, Column, i);
        if (json) {
            json_append_string(g_string_append(writer->out, i > 0 ? ", " : ""), column->key);
            g_string_append(writer->out, ": ");
        } else if (i > 0) {
            g_string_append_c(writer->out, '\t');
        }
        write_cell(writer, column, row);
    }
    g_string_append_c(writer->out, json ? '}' : '\n');
    writer->rows_written++;
}

static void write_head(const Writer *writer)
{
    for (guint i = 0; i < writer->columns->len; i++) {
        write_text(writer, g_array_index(writer->columns, Column, i).key);
        g_string_append_c(writer->out, i + 1 < writer->columns->len ? '\t' : '\n');
    }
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

static bool is_full(const Writer *writer, size_t first_row)
{
    return writer->request->top > 0 && writer->rows_written - first_row >= writer->request->top;
}

static void write_whole(Writer *writer)
{
    const Comparison *comparison = writer->comparison;
    const size_t first_row = writer->rows_written;
    g_autoptr(GArray) rows = rows_of(writer->profile, comparison);
    for (guint i = 0; i < rows->len && !is_full(writer, first_row); i++) {
        const FunctionChange *row = fetch_row(rows, i);
        const double share =
            fmax(profile_share(writer->profile, row->after.total),
                 comparison ? profile_share(comparison->before, row->before.total) : 0);
        if (!(share < writer->request->min_share))
            write_row(writer, row);
    }
}

static void write_steps(Writer *writer)
{
    g_autoptr(GArray) rows = steps_weigh_functions(writer->profile, writer->request->step);
    size_t first_row = writer->rows_written;
    for (guint i = 0; i < rows->len; i++) {
        const StepFunction *step = &g_array_index(rows, StepFunction, i);
        first_row = step->start != writer->start ? writer->rows_written : first_row;
        writer->start = step->start;
        const FunctionChange row = {profile_symbol(writer->profile, step->function.symbol),
                                    .after = step->function};
        if (!is_full(writer, first_row) &&
            !(step->function.total / step->step_weight * 100 < writer->request->min_share))
            write_row(writer, &row);
    }
}

static bool check_inputs(const TableRequest *request, GError **error)
{
    const Profile *first = request->profiles[0];
    for (size_t i = 0; i < request->count; i++) {
        const Profile *profile = request->profiles[i];
        if (profile_has_rows(profile) != profile_has_rows(first)) {
            return fail(error, ERROR_INPUT,
                        "%s: is a table and %s has stacks, so they share no columns; list them "
                        "one at a time",
                        (profile_has_rows(profile) ? profile : first)->name,
                        (profile_has_rows(profile) ? first : profile)->name);
        }
        if (!groups_check(profile, request->grouping, "table", error) ||
            (request->step > 0 &&
             !steps_check(profile, request->step, "try `table` without --step", error)))
            return false;
    }
    return !request->comparison ||
           groups_check(request->comparison->before, request->grouping, "table", error);
}

bool export_rows(const TableRequest *given, GString *out, GError **error)
{
    /* The steps of two recordings do not pair, so a baseline is one more input. */
    TableRequest request = *given;
    const Profile *sides[SIDE_COUNT];
    if (request.comparison && request.step > 0) {
        sides[BEFORE] = request.comparison->before;
        sides[AFTER] = request.profiles[0];
        request.profiles = sides;
        request.count = G_N_ELEMENTS(sides);
        request.comparison = NULL;
    }
    if (!check_inputs(&request, error))
        return false;
    g_autoptr(Groups) groups =
        groups_new(request.profiles, request.count, request.comparison, request.grouping);
    g_autoptr(GArray) columns = choose_columns(&request, groups);
    Writer writer = {&request, out, columns, .comparison = groups->comparison};
    if (request.json)
        g_string_append_c(out, '[');
    else
        write_head(&writer);
    for (size_t i = 0; i < groups->count; i++) {
        writer.profile = groups->profiles[i];
        find_metrics(&writer);
        (request.step > 0 ? write_steps : write_whole)(&writer);
    }
    g_string_append(out, request.json ? "\n]\n" : "");
    return true;
}
