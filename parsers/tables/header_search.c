#include "parsers/tables/header_search.h"

#include "parsers/tables/headings.h"

#include <math.h>

enum { MAX_WORDS_IN_A_HEADING = 7 };

static bool could_be_heading(Span cell, bool is_announced)
{
    const char *marks_of_code = is_announced ? "{};\\" : "{};\\=\"";
    size_t spaces = 0;
    for (size_t i = 0; i < cell.length; i++) {
        if (cell.data[i] == '\0' || strchr(marks_of_code, cell.data[i]))
            return false;
        spaces += cell.data[i] == ' ';
    }
    return cell.length <= MAX_HEADING_BYTES && spaces < MAX_WORDS_IN_A_HEADING;
}

bool cells_could_be_header(const Cells *cells, char separator, bool is_announced)
{
    size_t filled = 0;
    for (size_t i = 0; i < cells->items->len; i++) {
        if (!could_be_heading(cell_at(cells, i), is_announced))
            return false;
        filled += cell_at(cells, i).length > 0;
    }
    Span last = cell_at(cells, cells->items->len - 1);
    Span weight = {0};
    double value = 0;
    const bool is_folded =
        separator == ';' && take_last_word(&last, &weight) && parse_number(weight, &value);
    return filled > 0 && !is_folded;
}

static bool is_familiar_heading(Span cell)
{
    return cell.length <= MAX_FAMILIAR_BYTES &&
           (heading_name_rank(cell) > 0 || heading_is_measure(cell));
}

static bool heads_percentiles(const Cells *cells)
{
    size_t percentiles = 0;
    for (size_t i = 0; i < cells->items->len; i++) {
        WrittenNumber number;
        if (!written_number_parse(cell_at(cells, i), &number))
            continue;
        if (!span_is(number.unit, "%"))
            return false;
        percentiles++;
    }
    size_t familiar = 0;
    for (size_t i = 0; i < cells->items->len && percentiles >= 2; i++) {
        WrittenNumber number;
        familiar += !written_number_parse(cell_at(cells, i), &number) &&
                    is_familiar_heading(cell_at(cells, i));
    }
    return familiar >= 2;
}

/* `Threads,1,2,4`: a parameter, and its rising values. */
static bool heads_sweep(const Cells *cells)
{
    double previous = -1;
    for (size_t i = 1; i < cells->items->len; i++) {
        const double value = written_setting(cell_at(cells, i), MARK_POINT);
        if (!(value > previous))
            return false;
        previous = value;
    }
    return cells->items->len > 2 && heading_hints_at_parameter(cell_at(cells, 0)) == HINT_STRONG;
}

static bool is_power_of(double value, double base)
{
    return pow(base, round(log(value) / log(base))) == value;
}

/* `mode,1,2,4,8`, `size,4k,64k,1M` or `,1,2,3`: nothing that is measured comes out so. */
static bool lists_settings(const Cells *cells)
{
    enum { MIN_SETTINGS = 3 };
    bool are_twos = true;
    bool are_tens = true;
    bool are_counted = true;
    double previous = -1;
    for (size_t i = 1; i < cells->items->len; i++) {
        Span digits = cell_at(cells, i);
        const double value = written_setting(digits, MARK_POINT);
        double stated = 0;
        if (!(value > previous) || !parse_number(take_digits(&digits), &stated) ||
            span_starts_with(digits, "."))
            return false;
        are_twos &= is_power_of(stated, 2);
        are_tens &= is_power_of(stated, 10);
        are_counted &= i == 1 ? value <= 1 : value == previous + 1;
        previous = value;
    }
    return cells->items->len > MIN_SETTINGS &&
           (are_twos || are_tens || (are_counted && cell_at(cells, 0).length == 0));
}

/* By Markdown's rule under it, or by a first heading such as `Function`. The others may then be
 * `2024` or `n=100`. */
static bool is_announced_header(const Cells *cells, Span following)
{
    Span next = {0};
    if (take_line(&following, &next) && line_is_rule(next) && span_contains(next, "|"))
        return true;
    if (heads_percentiles(cells) || heads_sweep(cells))
        return true;
    const Span first = cell_at(cells, 0);
    for (size_t i = 0; i < first.length; i++) {
        if (!g_ascii_isalpha(first.data[i]))
            return false;
    }
    return heading_name_rank(first) > 0;
}

/* No name and no numbers, as in `,ms,bytes`. */
static bool is_units_row(const Cells *cells, LineShape shape)
{
    WrittenNumber number;
    for (size_t i = 0; i < cells->items->len; i++) {
        if (written_number_parse(cell_at(cells, i), &number))
            return false;
    }
    return shape >= SHAPE_WORDS && cell_is_missing(cell_at(cells, 0));
}

static size_t count_familiar_headings(const Cells *cells)
{
    size_t count = 0;
    for (size_t i = 0; i < cells->items->len; i++)
        count += is_familiar_heading(cell_at(cells, i));
    return count;
}

/* The search for the header, line by line. */
typedef struct {
    size_t familiar; /* headings of the header so far */
    LineSet block;   /* the last lines, as far as they have one width */
    size_t block_width;
} HeaderSearch;

/* A first row with no readable number, such as `fetch,timeout`, has the shape of a header too. */
static bool is_row_of_header(const TableLayout *layout, const HeaderSearch *search,
                             const Cells *cells)
{
    return layout->header.length > 0 && cells->items->len <= layout->width &&
           count_familiar_headings(cells) < search->familiar;
}

void layout_set_header(TableLayout *layout, Span head, Span line, Span rest, size_t number)
{
    layout->above = span_between(head.data, line.data);
    layout->header = line;
    layout->units = SPAN("");
    layout->body = rest;
    layout->lines_before_body = number;
}

void layout_find_header(TableLayout *layout, Cells *cells, Span head)
{
    HeaderSearch search = {0};
    Span rest = head;
    Span line = {0};
    for (size_t number = 1; number <= TABLE_LINES_LOOKED_AT && take_line(&rest, &line); number++) {
        const LineShape shape = line_shape(cells, line, &layout->dialect);
        WrittenNumber total;
        const bool has_header = layout->header.length > 0;
        const bool may_head = shape == SHAPE_WORDS || (shape == SHAPE_ROW && !has_header);
        const bool is_announced = may_head && (is_announced_header(cells, rest) ||
                                               (search.block.count == 0 && lists_settings(cells)));
        const bool is_header = shape == SHAPE_WORDS || is_announced;
        if (cells->items->len != search.block_width && !line_is_rule(line))
            search.block = (LineSet){0};
        if (has_header && number == layout->lines_before_body + 1 && is_units_row(cells, shape)) {
            layout->units = line;
            layout->body = rest;
            layout->lines_before_body++;
        } else if (has_header && (shape == SHAPE_ROW || cells->is_unclosed)) {
            return;
        } else if (shape == SHAPE_WORDS && search.block.count > 0 &&
                   is_row_of_header(layout, &search, cells)) {
            continue;
        } else if (is_header &&
                   cells_could_be_header(cells, layout->dialect.separator, is_announced)) {
            layout_set_header(layout, head, line, rest, number);
            layout->width = cells->items->len;
            search.familiar = count_familiar_headings(cells);
            layout->doubtful = search.familiar == 0 && !is_announced ? search.block : (LineSet){0};
        } else if (shape != SHAPE_NOTHING && !parse_total_line(line, &total)) {
            layout->header = SPAN("");
        }
        if (shape >= SHAPE_WORDS) {
            line_set_add(&search.block, (LineSet){1, number});
            search.block_width = cells->items->len;
        }
    }
    *layout = (TableLayout){layout->dialect, SPAN(""), SPAN(""), SPAN(""), .body = head};
}
