#include "parsers/tables/survey.h"

#include "parsers/tables/headings.h"
#include "parsers/tables/moments.h"

#include <math.h>

enum { MAX_HEADING_BYTES = 200, ROWS_TO_FIRST_STATISTIC = 10 };

static void count_number(SurveyColumn *column, Span cell, const WrittenNumber *number)
{
    const double plain = written_number_value(number, MARK_POINT);
    const double scaled = written_setting(cell, MARK_POINT);
    const double value = isnan(scaled) ? plain : scaled;
    column->first = column->numbers == 0 ? value : column->first;
    column->falls += column->numbers++ > 0 && value < column->last;
    column->last = value;
    column->zeros += value == 0;
    column->fractions += value != trunc(value);
    column->percentages += span_is(number->unit, "%");
    column->clocks += span_contains(cell, ":");
    column->times += number->unit.length > 0 && written_unit_seconds(number->unit) > 0;
    column->rates += span_contains(number->unit, "/") && unit_is_rate(parse_unit(number->unit));
}

static void count_cell(SurveyColumn *column, Span cell)
{
    WrittenNumber number;
    if (written_number_parse(cell, &number)) {
        count_number(column, cell, &number);
    } else if (span_leading_digits(cell).length > 0) {
        column->unreadable++;
        column->dates += moment_of_date(cell) >= 0;
        column->short_clocks += moment_of_short_clock(cell) >= 0;
    } else if (!cell_is_missing(cell)) {
        column->words++;
    }
    /* This is slow, and a column of functions shows soon enough that it has none. */
    if (column->words + column->unreadable > 0 &&
        (column->statistics > 0 || column->value_of_row->len < ROWS_TO_FIRST_STATISTIC))
        column->statistics += heading_is_statistic(cell);
}

typedef struct {
    Symbols *texts;
    PairIndex *index; /* of a column and a text */
    GArray *counts;   /* size_t, for each of those */
} CellValues;

static void count_value(SurveyColumn *column, size_t place, Span cell, CellValues values)
{
    const SymbolId text = symbols_intern(values.texts, cell, KIND_UNSTATED);
    const uint32_t value = pair_index_add(values.index, (uint32_t)place, text, values.counts);
    const size_t alike = ++g_array_index(values.counts, size_t, value);
    column->values += alike == 1;
    column->most_alike = MAX(column->most_alike, alike);
    g_array_append_val(column->value_of_row, value);
}

static char *heading_at(const Cells *header, size_t cell)
{
    Span heading = span_head(cell_at(header, cell), MAX_HEADING_BYTES);
    if (cell == 0 && heading.length > 1 && take_prefix(&heading, "#"))
        heading = span_trim(heading);
    return span_copy(heading);
}

Survey survey_of(const TableLayout *layout)
{
    Survey survey = {g_new0(SurveyColumn, layout->width), layout->width, 0};
    g_autoptr(Symbols) texts = symbols_new();
    g_autoptr(PairIndex) index = pair_index_new();
    g_autoptr(GArray) counts = g_array_new(false, true, sizeof(size_t));
    g_auto(Cells) cells;
    cells_init(&cells);
    cells_cut(&cells, layout->header, &layout->dialect);
    for (size_t i = 0; i < survey.width; i++) {
        survey.columns[i].heading = heading_at(&cells, i);
        survey.columns[i].value_of_row = g_array_new(false, false, sizeof(uint32_t));
    }
    Span rest = layout->body;
    for (Span line; take_line(&rest, &line);) {
        if (line_shape(&cells, line, &layout->dialect) != SHAPE_ROW)
            continue;
        survey.rows++;
        for (size_t i = 0; i < survey.width; i++) {
            count_cell(&survey.columns[i], cell_at(&cells, i));
            count_value(&survey.columns[i], i, cell_at(&cells, i),
                        (CellValues){texts, index, counts});
        }
    }
    return survey;
}

void survey_clear(Survey *survey)
{
    for (size_t i = 0; i < survey->width; i++) {
        g_free(survey->columns[i].heading);
        g_array_unref(survey->columns[i].value_of_row);
    }
    g_free(survey->columns);
}

size_t survey_pairs(const Survey *survey, size_t one, size_t other)
{
    g_autoptr(PairIndex) pairs = pair_index_new();
    for (size_t row = 0; row < survey->rows; row++)
        pair_index_add(pairs, g_array_index(survey->columns[one].value_of_row, uint32_t, row),
                       g_array_index(survey->columns[other].value_of_row, uint32_t, row), NULL);
    return pairs->count;
}

size_t survey_find_heading(const Survey *survey, const char *heading)
{
    for (size_t cell = 0; heading && cell < survey->width; cell++) {
        if (span_is_caseless(span_of(survey->columns[cell].heading), heading))
            return cell;
    }
    return NO_CELL;
}
