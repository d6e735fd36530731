/* What the first rows of a table have in each column. */
#pragma once

#include "model/pair_index.h"
#include "parsers/tables/table_layout.h"

/* Counts of cells, unless it says otherwise. */
typedef struct {
    char *heading; /* as it is written; may be empty */
    size_t numbers;
    size_t zeros;
    size_t fractions;
    size_t percentages;
    size_t clocks;     /* `12:00:30`, which are numbers too */
    size_t words;      /* cells that start with no digit */
    size_t unreadable; /* other cells, such as dates */
    size_t dates;
    size_t short_clocks; /* `12:30`, which may as well be a ratio or a length of time */
    size_t statistics;   /* `p99`, `mean` */
    size_t times;        /* `12 ms`, and clocks */
    size_t rates;        /* `12 MB/s` */
    size_t falls;        /* numbers that are less than the one above */
    size_t values;       /* how many different cells there are */
    size_t most_alike;   /* cells that have the most frequent of those */
    double first;        /* number */

    double last;
    GArray *value_of_row; /* uint32_t */
} SurveyColumn;

typedef struct {
    SurveyColumn *columns;
    size_t width;
    size_t rows;
} Survey;

Survey survey_of(const TableLayout *layout);
void survey_clear(Survey *survey);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Survey, survey_clear)

#define NO_CELL SIZE_MAX

/* The column with that heading in any letter case. NO_CELL if there is none, and for NULL. */
size_t survey_find_heading(const Survey *survey, const char *heading);

/* How many different pairs of cells two columns have. */
size_t survey_pairs(const Survey *survey, size_t one, size_t other);

static inline bool survey_is_numeric(const SurveyColumn *column)
{
    return column->numbers > 0 && column->numbers >= column->words + column->unreadable;
}
