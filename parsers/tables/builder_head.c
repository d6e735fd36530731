/* What the top of a table says: its title, its metrics, and what sets its rows apart. */
#include "model/text.h"
#include "parsers/tables/cell_log.h"
#include "parsers/tables/default_column.h"

#include <math.h>

enum { MAX_UNIT_BYTES = 200 };

static const SurveyColumn *cells_of(const TableBuilder *builder, size_t cell)
{
    return &builder->survey.columns[cell];
}

/* From the heading, from the line below it, or from the tool that wrote it. */
static const char *stated_unit(const TableBuilder *builder, Span heading, Span below)
{
    below = span_head(below, MAX_UNIT_BYTES);
    const bool is_bracketed = span_ends_with(below, ")") || span_ends_with(below, "]");
    g_autofree char *bracketed =
        g_strdup_printf(is_bracketed ? "%.*s" : "(%.*s)", SPAN_ARGS(below));
    const char *unit = producer_unit(builder->producer, heading);
    unit = unit ? unit : heading_unit(heading);
    return unit ? unit : heading_unit(span_of(bracketed));
}

static ColumnRole role_of(const TableBuilder *builder, Span heading, const SurveyColumn *cells)
{
    const ColumnRole role = heading_role(heading);
    if (builder->producer->request_heading && producer_unit(builder->producer, heading))
        return ROLE_STATISTIC;
    if (builder->producer->lists_metrics)
        return heading_has(heading, "reqs iterations data") ? ROLE_AMOUNT : ROLE_STATISTIC;
    if (cells->percentages > 0 && role < ROLE_SHARE)
        return ROLE_SHARE;
    /* What tools print in aligned columns also has priorities and addresses. */
    const bool is_doubtful =
        (cells->clocks > 0 && !heading_has(heading, HEADINGS_OF_LENGTHS)) ||
        (builder->layout.dialect.aligned.count > 0 && !heading_is_measure(heading));
    return role == ROLE_AMOUNT && is_doubtful ? ROLE_DOUBTFUL : role;
}

static void add_column(TableBuilder *builder, size_t cell, Span below)
{
    const char *wanted = builder->reader->options->metric;
    const Span heading =
        span_of(!builder->producer->lists_metrics ? cells_of(builder, cell)->heading
                : wanted                          ? wanted
                                                  : builder->producer->default_heading);
    Column column = {.cell = cell,
                     .role = role_of(builder, heading, cells_of(builder, cell)),
                     .unit = stated_unit(builder, heading, below),
                     .counts_in_1024s = builder->is_pprof};
    column.has_unit_in_heading = column.unit != NULL;
    const Table *names = builder->sums[MARK_POINT];
    column.heading =
        heading.length > 0 ? text_clean(heading) : g_strdup_printf("column %zu", cell + 1);
    while (g_hash_table_contains(names->column_of_name, column.heading)) {
        g_autofree char *taken = column.heading;
        column.heading = g_strdup_printf("%s %zu", taken, cell + 1);
    }
    for (int mark = 0; mark < MARK_COUNT; mark++) {
        table_column(builder->sums[mark], column.heading);
        table_column(builder->spreads[mark], column.heading);
    }
    g_array_append_val(builder->columns, column);
}

static void add_columns(TableBuilder *builder)
{
    g_auto(Cells) units;
    cells_init(&units);
    cells_cut(&units, builder->layout.units, &builder->layout.dialect);
    for (size_t cell = 0; cell < builder->survey.width; cell++) {
        if (builder->roles.uses[cell] == USE_MEASURE)
            add_column(builder, cell, cell_at(&units, cell));
    }
}

static bool has_use(const TableBuilder *builder, ColumnUse use)
{
    size_t cell = 0;
    while (cell < builder->survey.width && builder->roles.uses[cell] != use)
        cell++;
    return cell < builder->survey.width;
}

/* A table with no names may be a log of single operations: `timestamp,latency_ms`, or
 * `id,duration_us`. One with a rate is rather a report of each second. */
static bool logs_durations(const TableBuilder *builder)
{
    bool has_durations = false;
    for (size_t cell = 0; cell < builder->survey.width; cell++) {
        const Span heading = span_of(cells_of(builder, cell)->heading);
        if (builder->roles.uses[cell] != USE_MEASURE)
            continue;
        if (heading_better(heading) == BETTER_HIGHER)
            return false;
        has_durations |= heading_is_latency(heading) ||
                         (heading_is_duration(heading) && !builder->reader->options->format);
    }
    return has_durations && builder->survey.rows >= MIN_LOG_ROWS;
}

/* Decides what the rows of a table with no names are. */
static void do_without_names(TableBuilder *builder)
{
    const ReadOptions *options = builder->reader->options;
    Roles *roles = &builder->roles;
    const bool has_time = roles->time != NO_CELL;
    if (roles->has_parameter || (has_use(builder, USE_LABEL) && has_time && options->keeps_times))
        return;
    for (size_t cell = 0; cell < builder->survey.width; cell++)
        roles->uses[cell] = roles->uses[cell] == USE_LABEL ? USE_NONE : roles->uses[cell];
    builder->is_wide = has_time && options->keeps_times;
    const bool is_one_thing = logs_durations(builder) || (roles->has_runs && !options->format) ||
                              (options->keeps_durations && roles->chosen != NO_CELL);
    if (builder->is_wide || is_one_thing)
        return;
    if (has_time || options->format) {
        roles_name_by_numbers(roles, &builder->survey);
    } else {
        reader_fail(builder->reader,
                    "has a table with no names; name its parameter with --x, or the values of a "
                    "distribution with --metric, or for numbers as names say --from table");
    }
}

/* Beside `self`, `total` includes callees. */
static void mark_inclusive_totals(const TableBuilder *builder)
{
    bool has_self = false;
    for (size_t i = 0; i < builder->columns->len; i++)
        has_self |=
            heading_has(span_of(builder_column(builder, i)->heading), "self own exclusive excl");
    for (size_t i = 0; has_self && i < builder->columns->len; i++) {
        Column *column = builder_column(builder, i);
        const bool counts_calls = column->unit == unit_canonical("calls");
        if (column->role < ROLE_OVERLAPS && !counts_calls &&
            heading_has(span_of(column->heading), "total"))
            column->role = ROLE_OVERLAPS;
    }
}

static size_t find_default(const TableBuilder *builder)
{
    for (size_t i = 0; i < builder->columns->len; i++) {
        if (builder->is_from_flamepress ||
            g_strcmp0(builder_column(builder, i)->heading, builder->producer->default_heading) == 0)
            return i;
    }
    return default_column(builder->columns, &builder->survey);
}

static void choose_metric(TableBuilder *builder)
{
    Reader *reader = builder->reader;
    builder->main = builder->chosen = find_default(builder);
    if (builder->producer->lists_metrics) {
        reader_prefer_metric(reader, span_of(builder->producer->default_heading));
        return;
    }
    for (size_t i = 0; i < builder->columns->len; i++) {
        if (builder_column(builder, i)->cell == builder->roles.chosen)
            metric_set_name(&reader->profile->metric, span_of(builder_column(builder, i)->heading));
    }
    reader_offer_metric(reader, span_of(builder_column(builder, builder->main)->heading));
    for (size_t i = 0; i < builder->columns->len; i++) {
        if (reader_offer_metric(reader, span_of(builder_column(builder, i)->heading)))
            builder->chosen = i;
    }
}

/* What is held at a moment: 200 MB in each of ten seconds are not 2 GB. */
static bool is_gauge(const Column *column)
{
    const Span heading = span_of(column->heading);
    return column->role == ROLE_SHARE || column->role == ROLE_DOUBTFUL ||
           heading_hints_at_parameter(heading) == HINT_STRONG ||
           heading_has(heading,
                       "value rss vsz memory mem heap used free usage util utilization load "
                       "temp temperature power watts freq frequency depth queue active user");
}

/* A counter that is never reset, whose values would add up to nonsense. Counts for each second may
 * rise too, but not eight times running, and then a line of them is still true. */
static bool is_running_total(const TableBuilder *builder, const Column *column)
{
    enum { MIN_RISES = 8 };
    const SurveyColumn *cells = cells_of(builder, column->cell);
    return builder->roles.time != NO_CELL && column->role != ROLE_STATISTIC &&
           (heading_has(span_of(column->heading), "cumulative cum") ||
            (cells->falls == 0 && cells->values > MIN_RISES));
}

/* Three times of the system `ours` are three runs, where those of a function are three parts. */
static bool repeats_rivals(const TableBuilder *builder, const Column *column)
{
    if (builder->roles.name == NO_CELL || builder->roles.time != NO_CELL)
        return false;
    const SurveyColumn *names = cells_of(builder, builder->roles.name);
    return names->values < builder->survey.rows && heading_names_rivals(span_of(names->heading)) &&
           heading_is_duration(span_of(column->heading));
}

static bool is_reading(const TableBuilder *builder, size_t index)
{
    const ReadOptions *options = builder->reader->options;
    const Column *column = builder_column(builder, index);
    const Roles *roles = &builder->roles;
    const char *unit = column->unit || index != builder->chosen ? column->unit : options->unit;
    if (column->role == ROLE_STATISTIC || roles->lists_statistics ||
        cells_of(builder, column->cell)->rates > 0 || (unit && unit_is_rate(unit)) ||
        (index == builder->chosen && options->better == BETTER_HIGHER))
        return true;
    if ((roles->time != NO_CELL && is_gauge(column)) || is_running_total(builder, column) ||
        repeats_rivals(builder, column))
        return true;
    /* The times of sizes 10 and 1,000 are no parts of a whole. */
    const bool are_experiments = roles->has_parameter || roles->has_runs || roles->name == NO_CELL;
    return are_experiments && column->role != ROLE_COUNT;
}

static Combination combination_of(const TableBuilder *builder, const Column *column)
{
    const Roles *roles = &builder->roles;
    const Span heading = span_of(column->heading);
    if (!builder->is_wide && (roles->has_runs || (roles->has_parameter && roles->time == NO_CELL)))
        return COMBINE_MEAN;
    if (column->kind != METRIC_READING)
        return COMBINE_SUM;
    if (heading_has(heading, "max maximum") ||
        (!is_gauge(column) && is_running_total(builder, column)))
        return COMBINE_MAX;
    return heading_has(heading, "min minimum") && g_strcmp0(column->unit, "min") != 0
               ? COMBINE_MIN
               : COMBINE_MEAN;
}

/* The columns of a wide table become rows of one metric, so they are of one kind. */
static void decide_kinds(TableBuilder *builder)
{
    bool has_readings = false;
    for (size_t i = 0; builder->is_wide && i < builder->columns->len; i++)
        has_readings |= builder_draws(builder, i) && is_reading(builder, i);
    for (size_t i = 0; i < builder->columns->len; i++) {
        Column *column = builder_column(builder, i);
        column->kind = has_readings || is_reading(builder, i) ? METRIC_READING
                       : column->role == ROLE_SHARE           ? METRIC_SHARE
                                                              : METRIC_AMOUNT;
        column->combination = combination_of(builder, column);
    }
    /* A mean cannot show whether a row `all` is the total, but a count beside it can. */
    for (size_t i = builder->columns->len; i-- > 0;) {
        if (builder_column(builder, i)->role <= ROLE_AMOUNT &&
            builder_column(builder, builder->main)->role == ROLE_STATISTIC)
            builder->main = i;
    }
}

static bool has_latencies(const TableBuilder *builder, const Column *column)
{
    const Span heading = span_of(column->heading);
    const Roles *roles = &builder->roles;
    if (builder->producer->request_heading)
        return producer_unit(builder->producer, heading) != NULL;
    const bool is_time = roles->name == NO_CELL && !roles->has_parameter
                             ? heading_is_duration(heading)
                             : heading_is_latency(heading);
    return is_time && column->kind == METRIC_READING && !heading_is_spread(heading) &&
           !roles->has_runs && !roles->lists_statistics && !heading_is_percentile(heading) &&
           !heading_has(heading, HEADINGS_OF_MEANS " median min max");
}

/* `ours_us,base_us`: single values of the same kind, side by side. */
static void mark_series(const TableBuilder *builder)
{
    const Column *chosen = builder_column(builder, builder->chosen);
    const bool has_several = builder->has_latencies && builder->key_cells->len == 0 &&
                             !builder->producer->request_heading &&
                             !builder->reader->options->metric;
    for (size_t i = 0; i < builder->columns->len; i++) {
        Column *column = builder_column(builder, i);
        column->has_series =
            column == chosen || (has_several && column->unit == chosen->unit &&
                                 column->role == chosen->role && has_latencies(builder, column));
    }
}

/* A text that is new in nearly every row of a log is a message or a request's id. */
static bool is_noise(const TableBuilder *builder, size_t cell)
{
    const SurveyColumn *cells = cells_of(builder, cell);
    const bool is_log = builder->roles.time != NO_CELL ||
                        (builder->has_latencies && heading_has(span_of(cells->heading), "id uuid"));
    return is_log && builder->survey.rows >= MIN_LOG_ROWS &&
           cells->values * 2 > builder->survey.rows;
}

static void add_key_cells(TableBuilder *builder, ColumnUse use)
{
    for (size_t cell = 0; cell < builder->survey.width; cell++) {
        const bool may_go = use == USE_LABEL || (use == USE_NAME && builder->has_latencies);
        if (builder->roles.uses[cell] == use && !(may_go && is_noise(builder, cell)))
            g_array_append_val(builder->key_cells, cell);
    }
}

/* Amounts of one name add up, whatever else their rows say. */
static void choose_key(TableBuilder *builder)
{
    const Column *chosen = builder_column(builder, builder->chosen);
    add_key_cells(builder, USE_NAME);
    add_key_cells(builder, USE_PARAMETER);
    if (chosen->combination != COMBINE_SUM || builder->roles.name == NO_CELL)
        add_key_cells(builder, USE_LABEL);
    if (builder->key_cells->len != 1 || builder->producer->lists_metrics ||
        g_array_index(builder->key_cells, size_t, 0) != builder->roles.name)
        builder->keys = symbols_new();
    const char *name =
        builder->roles.name == NO_CELL ? "" : cells_of(builder, builder->roles.name)->heading;
    builder->counts_events |= heading_has_only(span_of(name), "event events");
}

bool builder_take_total_line(TableBuilder *builder, Span line)
{
    WrittenNumber total;
    if (!parse_total_line(line, &total))
        return false;
    for (int mark = 0; mark < MARK_COUNT; mark++)
        builder->total_line[mark] = written_number_value(&total, (DecimalMark)mark);
    span_assign(builder->total_unit, total.unit);
    builder->is_pprof |= is_pprof_total_line(line);
    builder->counts_events |= span_contains(line, "all events") || span_is(total.unit, "events");
    return true;
}

/* The title is the last Markdown heading above the table, or else the first line. */
static void read_lines_above(TableBuilder *builder)
{
    g_auto(Cells) cells;
    cells_init(&cells);
    Span rest = builder->layout.above;
    bool is_first = builder->layout.dialect.aligned.count == 0; /* tools print banners there */
    for (Span line; take_line(&rest, &line);) {
        if (line.length == 0 || builder_take_total_line(builder, line))
            continue;
        const Span title = table_title_in(&cells, line, &builder->layout.dialect);
        const bool is_heading =
            builder->layout.dialect.separator == SEPARATOR_MARKDOWN && span_starts_with(line, "#");
        if (title.length > 0 && (is_first || is_heading))
            input_set_title(builder->reader->input, title);
        is_first &= cells.items->len == 0 || span_starts_with(line, "sep=");
    }
}

static void clear_column(gpointer column)
{
    g_free(((Column *)column)->heading);
}

void builder_init(TableBuilder *builder, Reader *reader, TableLayout layout)
{
    *builder = (TableBuilder){
        .reader = reader,
        .layout = layout,
        .producer = producer_of(layout.header),
        .survey = survey_of(&layout),
        .key_cells = g_array_new(false, false, sizeof(size_t)),
        .columns = g_array_new(false, false, sizeof(Column)),
        .is_from_flamepress = span_starts_with(layout.header, "name\tself\ttotal") ||
                              span_is(layout.header, "name\tmax\twait\tcount"),
        .sums = {table_new(), table_new()},
        .spreads = {table_new(), table_new()},
        .total_unit = g_string_new(NULL),
        .repeats = g_array_new(false, true, sizeof(guint)),
        .summaries = g_array_new(false, false, sizeof(SummaryRow)),
        .total_line = {NAN, NAN},
    };
    g_array_set_clear_func(builder->columns, clear_column);
    read_lines_above(builder);
    builder->roles = roles_of(&builder->survey, builder->producer, reader);
    if (builder->roles.name == NO_CELL)
        do_without_names(builder);
    add_columns(builder);
    if (builder->columns->len == 0) {
        reader->line = layout.lines_before_body;
        reader_fail(reader, "the table has no column of measurements beside its names; add one");
        return;
    }
    mark_inclusive_totals(builder);
    choose_metric(builder);
    decide_kinds(builder);
    builder->has_latencies = has_latencies(builder, builder_column(builder, builder->chosen));
    choose_key(builder);
    mark_series(builder);
    builder->log = cell_log_new(builder);
}

void builder_clear(TableBuilder *builder)
{
    g_clear_pointer(&builder->log, cell_log_free);
    g_clear_pointer(&builder->keys, symbols_free);
    g_array_unref(builder->key_cells);
    roles_clear(&builder->roles);
    survey_clear(&builder->survey);
    g_array_unref(builder->summaries);
    g_array_unref(builder->repeats);
    for (int mark = 0; mark < MARK_COUNT; mark++) {
        table_free(builder->spreads[mark]);
        table_free(builder->sums[mark]);
    }
    g_string_free(builder->total_unit, true);
    g_array_unref(builder->columns);
}
