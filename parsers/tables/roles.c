#include "parsers/tables/roles.h"

#include "parsers/tables/headings.h"
#include "parsers/tables/moments.h"
#include "parsers/tables/parameter.h"

typedef struct {
    const Survey *survey;
    const ReadOptions *options;
    Roles roles;
    size_t last_measure;  /* the rightmost column of numbers that is no identifier */
    size_t measures;      /* how many such there are */
    bool has_readings;    /* one of them is a mean, a rate or the like */
    bool has_only_counts; /* none is, and the last counts things */
} RoleSearch;

static const SurveyColumn *column_at(const RoleSearch *search, size_t cell)
{
    return &search->survey->columns[cell];
}

static Span heading_at(const RoleSearch *search, size_t cell)
{
    return span_of(column_at(search, cell)->heading);
}

static bool has_text(const SurveyColumn *column)
{
    return column->words + column->unreadable > 0 && !survey_is_numeric(column);
}

/* `12:30` is one under `time`, but a ratio under `mix` and a length under `duration`. */
static bool has_times_of_day(const SurveyColumn *column)
{
    const Span heading = span_of(column->heading);
    return column->short_clocks == column->unreadable && column->short_clocks > column->words &&
           heading_hints_at_moment(heading) != HINT_NONE &&
           !heading_has(heading, HEADINGS_OF_LENGTHS " uptime minute second");
}

static bool has_dates_or_clocks(const SurveyColumn *column)
{
    return column->dates * 2 > column->words + column->unreadable + column->numbers ||
           has_times_of_day(column);
}

/* Words before other text, and words that differ before a constant one. Then by the heading, then
 * from the left. */
static int rank_as_name(const SurveyColumn *column)
{
    const Span heading = span_of(column->heading);
    const bool has_words = column->words > column->unreadable;
    const int by_heading = heading_role(heading) == ROLE_COUNT ? 0
                           : heading_has(heading, "name")
                               ? MAX(heading_name_rank(heading), heading_name_rank(SPAN("name")))
                               : heading_name_rank(heading);
    return (has_words ? 100 : 0) + (has_words && column->values > 1 ? 50 : 0) + by_heading;
}

static size_t find_name(const RoleSearch *search)
{
    size_t best = NO_CELL;
    for (size_t cell = 0; cell < search->survey->width; cell++) {
        const SurveyColumn *column = column_at(search, cell);
        if (has_text(column) && !has_dates_or_clocks(column) &&
            (best == NO_CELL || rank_as_name(column) > rank_as_name(column_at(search, best))))
            best = cell;
    }
    return best;
}

static size_t count_names(const RoleSearch *search)
{
    return search->roles.name == NO_CELL ? 1 : column_at(search, search->roles.name)->values;
}

static bool names_repeat(const RoleSearch *search)
{
    return count_names(search) < search->survey->rows;
}

/* It never falls, but where another name starts over. */
static bool rises(const RoleSearch *search, const SurveyColumn *column)
{
    return column->values > 1 && column->falls < count_names(search) &&
           (column->falls == 0 || column->falls * 2 < search->survey->rows);
}

static bool recurs(const RoleSearch *search, const SurveyColumn *column)
{
    return column->values > 1 && column->values * 2 <= search->survey->rows;
}

static bool is_time(const RoleSearch *search, size_t cell)
{
    const SurveyColumn *column = column_at(search, cell);
    const Span heading = heading_at(search, cell);
    const Hint hint = heading_hints_at_moment(heading);
    const bool is_measure = survey_is_numeric(column) && heading_role(heading) != ROLE_IDENTIFIER;
    if (search->measures == (is_measure ? 1 : 0))
        return false;
    if (!survey_is_numeric(column))
        return has_dates_or_clocks(column);
    if (hint == HINT_STRONG)
        return true;
    if (column->clocks > 0 && !heading_has(heading, HEADINGS_OF_LENGTHS))
        return cell == 0 || (names_repeat(search) && rises(search, column));
    /* `time` and `seconds` are mostly what was measured, and `epoch` may be one of training. */
    const bool leads = cell == 0 && !heading_has(heading, "epoch");
    return hint == HINT_WEAK && names_repeat(search) && rises(search, column) &&
           (leads || is_unix_time(column->first));
}

/* Each of its values stands equally often, and with every name. Measurements do not by chance. */
static bool forms_grid(const RoleSearch *search, size_t cell)
{
    const SurveyColumn *column = column_at(search, cell);
    const size_t name = search->roles.name;
    return recurs(search, column) && column->values * column->most_alike == search->survey->rows &&
           (name == NO_CELL ||
            survey_pairs(search->survey, name, cell) == count_names(search) * column->values);
}

/* Names that all meet the same rising numbers, such as loads of 100 to 1,000. That
 * is a sweep even under the heading of a rate. */
static bool is_swept_for_each_name(const RoleSearch *search, size_t cell)
{
    const SurveyColumn *column = column_at(search, cell);
    return count_names(search) > 1 && column->values > 2 && rises(search, column) &&
           forms_grid(search, cell) && !heading_is_spread(heading_at(search, cell));
}

/* With no names, something must say what each row is. */
static bool is_first_axis(const RoleSearch *search, size_t cell, Hint hint)
{
    const SurveyColumn *column = column_at(search, cell);
    const ColumnRole role = heading_role(heading_at(search, cell));
    if (search->roles.name != NO_CELL || cell > 0 || column->values < 2)
        return false;
    if (hint != HINT_NONE)
        return search->survey->rows < MIN_LOG_ROWS || rises(search, column);
    /* With --from, numbers under any other heading are taken for names. */
    return !search->options->format && role != ROLE_DOUBTFUL && rises(search, column) &&
           search->survey->rows > 2 && search->survey->rows < MIN_LOG_ROWS &&
           heading_is_measure(heading_at(search, search->last_measure));
}

/* The weaker its heading, the more its cells must look like a sweep. `Function,Size,Count` is none:
 * its counts add up over the sizes. */
static bool is_parameter(const RoleSearch *search, size_t cell)
{
    const SurveyColumn *column = column_at(search, cell);
    const Span heading = heading_at(search, cell);
    const Hint hint = heading_hints_at_parameter(heading);
    const bool has_names = search->roles.name != NO_CELL;
    if (!names_repeat(search) || search->measures < 2 || heading.length == 0)
        return false;
    /* Along time, the number of threads is rather watched than set. */
    if (search->roles.time != NO_CELL)
        return has_names && hint == HINT_STRONG && forms_grid(search, cell);
    if (hint == HINT_STRONG)
        return cell < search->last_measure || search->has_readings || forms_grid(search, cell) ||
               (!has_names && rises(search, column));
    if (cell >= search->last_measure || (has_names && search->has_only_counts))
        return false;
    /* 100, 1,000 and 10,000 iterations were set by someone. A harness that chooses their number
     * takes about as many for each run. */
    enum { MIN_SWEEP_RATIO = 10 };
    const bool sweeps_iterations = heading_has_only(heading, "iterations iters") &&
                                   rises(search, column) &&
                                   column->last >= MIN_SWEEP_RATIO * column->first;
    if (is_first_axis(search, cell, hint) || is_swept_for_each_name(search, cell) ||
        sweeps_iterations)
        return true;
    if (hint == HINT_WEAK) {
        const bool is_sweep =
            has_names && rises(search, column) &&
            survey_pairs(search->survey, search->roles.name, cell) == search->survey->rows;
        return is_sweep || forms_grid(search, cell) ||
               (recurs(search, column) && (search->has_readings || search->roles.has_runs));
    }
    return heading_role(heading) == ROLE_AMOUNT && !heading_is_measure(heading) &&
           !heading_is_spread(heading) && heading_better(heading) == BETTER_UNSTATED &&
           (has_names || !search->options->format) && forms_grid(search, cell);
}

static bool is_numeric_label(const RoleSearch *search, size_t cell)
{
    const SurveyColumn *column = column_at(search, cell);
    const Span heading = heading_at(search, cell);
    const bool has_names = search->roles.name != NO_CELL;
    return heading_has(heading, "pid tid cpu core node socket thread gpu rank worker") &&
           heading_has_only(heading, "pid tid cpu core node socket thread gpu rank worker id") &&
           column->fractions == 0 && cell < search->last_measure && names_repeat(search) &&
           (has_names ? recurs(search, column) : forms_grid(search, cell));
}

static ColumnUse use_of(const RoleSearch *search, size_t cell)
{
    const SurveyColumn *column = column_at(search, cell);
    const Span heading = heading_at(search, cell);
    if (!survey_is_numeric(column))
        return has_dates_or_clocks(column) || heading_has(heading, "id uuid") ? USE_NONE
                                                                              : USE_LABEL;
    /* A column with no heading before the names is a spreadsheet's or a data frame's index. */
    const bool is_index =
        heading.length == 0 && cell < search->last_measure &&
        column_at(search, search->last_measure)->heading[0] != '\0' &&
        (cell == 0 || (search->roles.name != NO_CELL && cell < search->roles.name));
    if (is_index || heading_role(heading) == ROLE_IDENTIFIER)
        return !is_index && is_numeric_label(search, cell) ? USE_LABEL : USE_NONE;
    if (is_numeric_label(search, cell) && search->measures > 1)
        return USE_LABEL;
    return is_parameter(search, cell) ? USE_PARAMETER : USE_MEASURE;
}

/* The column that --metric names by its heading, or else by its number from 1. */
static size_t find_chosen(const RoleSearch *search)
{
    const char *wanted = search->options->metric;
    size_t chosen = NO_CELL;
    MetricMatch best = MATCH_NONE;
    for (size_t cell = 0; wanted && cell < search->survey->width; cell++) {
        const SurveyColumn *column = column_at(search, cell);
        const MetricMatch match = match_metric(wanted, column->heading);
        const bool is_numbered = g_str_equal(wanted, number_printf("%zu", cell + 1).text);
        if (survey_is_numeric(column) && (match > best || (is_numbered && best == MATCH_NONE))) {
            chosen = cell;
            best = match;
        }
    }
    return chosen;
}

static size_t find_given_parameter(const RoleSearch *search, Reader *reader)
{
    g_autoptr(GArray) candidates = g_array_new(false, false, sizeof(ParameterCandidate));
    g_autofree size_t *cells = g_new(size_t, search->survey->width);
    for (size_t cell = 0; cell < search->survey->width; cell++) {
        const SurveyColumn *column = column_at(search, cell);
        if (!survey_is_numeric(column) || column->heading[0] == '\0')
            continue;
        cells[candidates->len] = cell;
        g_array_append_vals(candidates, &(ParameterCandidate){column->heading, column->values}, 1);
    }
    const size_t chosen = parameter_choose(candidates, reader);
    return chosen == NO_PARAMETER ? NO_CELL : cells[chosen];
}

static void count_measures(RoleSearch *search)
{
    for (size_t cell = 0; cell < search->survey->width; cell++) {
        const Span heading = heading_at(search, cell);
        const ColumnRole role = heading_role(heading);
        if (!survey_is_numeric(column_at(search, cell)) || role == ROLE_IDENTIFIER ||
            (heading_is_run(heading) && names_repeat(search)))
            continue;
        search->measures++;
        search->last_measure = cell;
        search->has_readings |= role == ROLE_STATISTIC || column_at(search, cell)->rates > 0;
    }
    search->has_readings |= search->options->better == BETTER_HIGHER;
    search->has_only_counts = !search->has_readings &&
                              heading_role(heading_at(search, search->last_measure)) == ROLE_COUNT;
}

/* The columns that the others are judged by. */
static void find_time_and_runs(RoleSearch *search)
{
    Roles *roles = &search->roles;
    for (size_t cell = 0; cell < search->survey->width; cell++) {
        if (roles->uses[cell] != USE_NONE)
            continue;
        if (roles->time == NO_CELL && is_time(search, cell)) {
            roles->time = cell;
            roles->uses[cell] = USE_TIME;
        } else if (heading_is_run(heading_at(search, cell)) && names_repeat(search) &&
                   search->measures > 0) {
            roles->has_runs = true;
            roles->uses[cell] = USE_RUN;
        }
    }
}

static void use_cell(Roles *roles, size_t cell, ColumnUse use)
{
    if (cell != NO_CELL)
        roles->uses[cell] = use;
}

Roles roles_of(const Survey *survey, const Producer *producer, Reader *reader)
{
    RoleSearch search = {survey, reader->options,
                         .roles = {g_new0(ColumnUse, survey->width), .time = NO_CELL}};
    Roles *roles = &search.roles;
    const bool logs_requests = producer->request_heading != NULL;
    roles->name =
        logs_requests ? survey_find_heading(survey, producer->request_heading) : find_name(&search);
    roles->chosen = producer->lists_metrics ? survey_find_heading(survey, "metric_value")
                                            : find_chosen(&search);
    count_measures(&search);
    use_cell(roles, roles->name, USE_NAME);
    use_cell(roles, roles->chosen, USE_MEASURE);
    if (reader->options->parameter)
        use_cell(roles, find_given_parameter(&search, reader), USE_PARAMETER);
    find_time_and_runs(&search);
    for (size_t cell = 0; cell < survey->width; cell++) {
        const SurveyColumn *column = &survey->columns[cell];
        if (roles->uses[cell] == USE_NONE && !producer->lists_metrics) {
            const ColumnUse use = use_of(&search, cell);
            roles->uses[cell] = logs_requests && use != USE_MEASURE ? USE_NONE : use;
        }
        roles->has_parameter |= roles->uses[cell] == USE_PARAMETER;
        roles->lists_statistics |= has_text(column) && column->values > 1 &&
                                   column->statistics * 2 > survey->rows &&
                                   !heading_has(span_of(column->heading), "function func symbol");
    }
    return *roles;
}

void roles_clear(Roles *roles)
{
    g_free(roles->uses);
}

void roles_name_by_numbers(Roles *roles, const Survey *survey)
{
    size_t best = roles->chosen == 0 && survey->width > 1 ? 1 : 0;
    for (size_t cell = best; cell < survey->width; cell++) {
        if (cell != roles->chosen &&
            rank_as_name(&survey->columns[cell]) > rank_as_name(&survey->columns[best]))
            best = cell;
    }
    roles->name = roles->time != NO_CELL ? roles->time : best;
    roles->has_runs &= roles->uses[roles->name] != USE_RUN;
    roles->uses[roles->name] = USE_NAME;
}
