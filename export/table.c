#include "export/table.h"

#include "analysis/names/projection.h"
#include "analysis/names/sentence_name.h"
#include "analysis/time/steps.h"
#include "analysis/wait_sites.h"
#include "export/reader_table.h"
#include "model/error.h"

#include <math.h>

typedef enum {
    FIELD_NAME,
    FIELD_SELF,
    FIELD_TOTAL,
    FIELD_METRIC, /* one of a table's own columns */
    FIELD_LONGEST,
    FIELD_WAIT,
    FIELD_WAIT_COUNT,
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
    [FIELD_LONGEST] = "max",
    [FIELD_WAIT] = "wait",
    [FIELD_WAIT_COUNT] = "count",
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
} RecordColumn;

typedef struct {
    const TableRequest *request;
    Records *records;
    GArray *columns;
    size_t rows_written;
    const Ranking *ranking;
    size_t series;          /* the one that is being written */
    const Profile *profile; /* its own */
    double start;           /* of the step that is being written */
} RecordWriter;

static void clear_column(gpointer column)
{
    g_free(((RecordColumn *)column)->key);
}

static bool counts_calls(const Ranking *ranking)
{
    for (size_t i = 0; i < ranking->series_count; i++) {
        const GArray *stated = ranking->series[i]->stated;
        for (guint row = 0; row < stated->len; row++) {
            if (g_array_index(stated, FunctionWeight, row).calls > 0)
                return true;
        }
    }
    return false;
}

/* A baseline gets no rows of its own. */
static size_t first_listed(const Ranking *ranking)
{
    return ranking->comparison ? AFTER : 0;
}

static void choose_fields(const TableRequest *request, const Ranking *ranking, bool *has)
{
    const bool has_sites = ranking->kind == RANKS_WAIT_SITES;
    const bool has_rows = ranking->kind != RANKS_FUNCTIONS;
    const GroupBy by = request->grouping.by;
    has[FIELD_NAME] = true;
    has[FIELD_SELF] = has[FIELD_TOTAL] = !has_rows;
    has[FIELD_METRIC] = has_rows && !has_sites;
    has[FIELD_LONGEST] = has_sites;
    has[FIELD_WAIT] = has[FIELD_WAIT_COUNT] = has_sites && ranking->series_count == 1;
    has[FIELD_CHANGE] = has_rows && ranking->comparison;
    has[FIELD_SELF_CHANGE] = has[FIELD_TOTAL_CHANGE] = !has_rows && ranking->comparison;
    has[FIELD_CALLS] = !has_rows && request->step == 0 && counts_calls(ranking);
    has[FIELD_MODULE] = has[FIELD_FILE] = by == GROUP_BY_FUNCTION || by == GROUP_BY_LINE;
    has[FIELD_LINE] = by == GROUP_BY_LINE;
    has[FIELD_START] = request->step > 0;
    has[FIELD_INPUT] = ranking->series_count > first_listed(ranking) + 1;
}

/* Each input's chosen metric first, then the others in their order. Times hold only the chosen. */
static GPtrArray *gather_headings(const Ranking *ranking, bool only_chosen, GHashTable *taken)
{
    GPtrArray *headings = g_ptr_array_new();
    for (size_t i = first_listed(ranking); i < ranking->series_count; i++) {
        const Table *table = ranking->series[i]->table;
        for (size_t place = 0; place < (only_chosen ? 1 : table->columns->len); place++) {
            const size_t column = place == 0 ? table->chosen : place - (place <= table->chosen);
            char *heading = (char *)table_metric(table, column)->name;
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

static void add_metrics(GArray *columns, const Ranking *ranking, const bool *has)
{
    g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) headings = gather_headings(ranking, has[FIELD_START], taken);
    for (guint i = 0; i < headings->len; i++) {
        const RecordColumn column = {FIELD_METRIC, key_for_heading(headings->pdata[i], has, taken),
                                     headings->pdata[i], NO_COLUMN};
        g_array_append_val(columns, column);
    }
}

static GArray *choose_columns(const TableRequest *request, const Ranking *ranking)
{
    bool has[FIELD_COUNT];
    choose_fields(request, ranking, has);
    GArray *columns = g_array_new(false, false, sizeof(RecordColumn));
    g_array_set_clear_func(columns, clear_column);
    for (Field field = FIELD_NAME; field <= FIELD_INPUT; field++) {
        if (has[field] && field == FIELD_METRIC)
            add_metrics(columns, ranking, has);
        else if (has[field])
            g_array_append_vals(columns, &(RecordColumn){field, .key = g_strdup(KEYS[field])}, 1);
    }
    return columns;
}

static void find_metrics(const RecordWriter *writer)
{
    for (guint i = 0; i < writer->columns->len; i++) {
        RecordColumn *column = &g_array_index(writer->columns, RecordColumn, i);
        if (column->field == FIELD_METRIC)
            column->metric = table_find_column(writer->profile->table, column->heading);
    }
}

/* Rows come in no order of memory, so the cell that the ranking already holds is not fetched. */
static double metric_cell(const RecordWriter *writer, const RankedRow *ranked, size_t metric)
{
    const Table *table = writer->profile->table;
    const SeriesValue value = ranked->values[writer->series];
    if (metric == table->chosen)
        return value.is_listed || metric_adds_up(writer->profile->metric) ? value.value
                                                                          : (double)NAN;
    const size_t row = table_find_row(table, ranked->symbol);
    if (row == NO_ROW || metric == NO_COLUMN || writer->request->step > 0)
        return NAN;
    return table_value(table, row, metric);
}

/* An amount that a side lacks is nothing, but a reading that it lacks is not known. */
static double change_cell(const Ranking *ranking, const RankedRow *row, RankBy by)
{
    if (!metric_adds_up(ranking->series[AFTER]->metric) &&
        !(row->values[BEFORE].is_listed && row->values[AFTER].is_listed))
        return NAN;
    return comparison_difference(ranking->comparison, series_weight(row->values[BEFORE], by),
                                 series_weight(row->values[AFTER], by));
}

static double number_cell(const RecordWriter *writer, const RecordColumn *column,
                          const RankedRow *row)
{
    const SeriesValue value = row->values[writer->series];
    switch (column->field) {
    case FIELD_SELF:
    case FIELD_LONGEST:
        return value.value;
    case FIELD_TOTAL:
        return value.total;
    case FIELD_METRIC:
        return metric_cell(writer, row, column->metric);
    case FIELD_WAIT:
        return row->waits.total;
    case FIELD_WAIT_COUNT:
        return row->waits.count;
    case FIELD_CHANGE:
    case FIELD_SELF_CHANGE:
        return change_cell(writer->ranking, row, RANK_BY_SELF);
    case FIELD_TOTAL_CHANGE:
        return change_cell(writer->ranking, row, RANK_BY_TOTAL);
    case FIELD_CALLS:
        return value.calls > 0 ? value.calls : (double)NAN;
    case FIELD_LINE: {
        const uint32_t line = ranked_symbol(writer->ranking, row)->line;
        return line > 0 ? line : (double)NAN;
    }
    default:
        return writer->start;
    }
}

/* Where no column gives a function's module and file, its name tells it from its namesakes. */
static void write_name(const RecordWriter *writer, const RankedRow *row)
{
    const GroupBy by = writer->request->grouping.by;
    g_autofree char *name = NULL;
    if (row->symbol == NO_SYMBOL)
        name = wait_label(row->name, row->caller);
    else if (by == GROUP_BY_LINE)
        name = span_copy(symbol_function_name(ranked_symbol(writer->ranking, row)));
    else if (by != GROUP_BY_FUNCTION && ranked_symbol(writer->ranking, row)->qualifier)
        name = qualified_name(ranked_symbol(writer->ranking, row));
    records_add_text(writer->records, name ? name : row->name);
}

static void write_cell(const RecordWriter *writer, const RecordColumn *column, const RankedRow *row)
{
    if (column->field == FIELD_NAME)
        write_name(writer, row);
    else if (column->field == FIELD_MODULE)
        records_add_text(writer->records, ranked_symbol(writer->ranking, row)->module);
    else if (column->field == FIELD_FILE)
        records_add_text(writer->records, symbol_source(ranked_symbol(writer->ranking, row)));
    else if (column->field == FIELD_INPUT)
        records_add_text(writer->records, writer->profile->input->name);
    else
        records_add_number(writer->records, number_cell(writer, column, row));
}

static void write_row(RecordWriter *writer, const RankedRow *row)
{
    for (guint i = 0; i < writer->columns->len; i++)
        write_cell(writer, &g_array_index(writer->columns, RecordColumn, i), row);
    writer->rows_written++;
}

static bool is_full(const RecordWriter *writer, size_t first_row)
{
    return writer->request->top > 0 && writer->rows_written - first_row >= writer->request->top;
}

static void write_whole(RecordWriter *writer)
{
    enum { AHEAD = 8 };
    const Ranking *ranking = writer->ranking;
    const Comparison *comparison = ranking->comparison;
    const size_t first_row = writer->rows_written;
    for (size_t i = 0; i < ranking->count && !is_full(writer, first_row); i++) {
        const RankedRow *row = &ranking->rows[i];
        if (i + AHEAD < ranking->count) {
            __builtin_prefetch(row[AHEAD].name);
            __builtin_prefetch(row[AHEAD].values);
        }
        const double share =
            fmax(profile_share(writer->profile, row->values[writer->series].total),
                 comparison ? profile_share(comparison->before, row->values[BEFORE].total) : 0);
        if ((comparison || row->values[writer->series].is_listed) &&
            !(share < writer->request->min_share))
            write_row(writer, row);
    }
}

static void write_steps(RecordWriter *writer)
{
    g_autoptr(GArray) rows = steps_weigh_functions(writer->profile, writer->request->step);
    g_autofree SeriesValue *values = g_new0(SeriesValue, writer->ranking->series_count);
    size_t first_row = writer->rows_written;
    for (guint i = 0; i < rows->len; i++) {
        const StepFunction *step = &g_array_index(rows, StepFunction, i);
        first_row = step->start != writer->start ? writer->rows_written : first_row;
        writer->start = step->start;
        const FunctionWeight function = step->function;
        values[writer->series] = (SeriesValue){function.self, function.total, .is_listed = true};
        const RankedRow row = {profile_symbol(writer->profile, function.symbol)->name,
                               .symbol = function.symbol, .values = values};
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
                        (profile_has_rows(profile) ? profile : first)->input->name,
                        (profile_has_rows(profile) ? first : profile)->input->name);
        }
        if (request->step > 0 && request->form >= TABLE_MARKDOWN)
            return fail(error, ERROR_USAGE,
                        "--step is for TSV, CSV and JSON; draw `timeline` for readers");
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
    /* A reader follows a sweep from 1 to 64 cores, and not from its largest value down. */
    const Table *first = request.profiles[0]->table;
    const bool keeps_order =
        request.form >= TABLE_MARKDOWN && first && first->parameter_name && request.top == 0;
    g_autoptr(Ranking) ranking = ranking_new(request.profiles, request.count, request.comparison,
                                             (RankOptions){.grouping = request.grouping,
                                                           .keeps_order = keeps_order,
                                                           .lists_waits = true});
    if (request.form >= TABLE_MARKDOWN) {
        write_table_for_readers(&request, ranking, out);
        return true;
    }
    g_autoptr(GArray) columns = choose_columns(&request, ranking);
    g_autoptr(GPtrArray) keys = g_ptr_array_new();
    for (guint i = 0; i < columns->len; i++)
        g_ptr_array_add(keys, g_array_index(columns, RecordColumn, i).key);
    Records records = records_begin(out, (RecordSyntax)request.form, keys);
    RecordWriter writer = {&request, &records, columns, .ranking = ranking};
    for (size_t i = first_listed(ranking); i < ranking->series_count; i++) {
        writer.series = i;
        writer.profile = ranking->series[i];
        ranking_sort_by_series(ranking, i);
        find_metrics(&writer);
        (request.step > 0 ? write_steps : write_whole)(&writer);
    }
    records_end(&records);
    return true;
}
