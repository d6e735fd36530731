#include "parsers/tables/table_layout.h"

#include "parsers/common/non_profile.h"
#include "parsers/tables/headings.h"

enum {
    LINES_LOOKED_AT = 300,
    LONGEST_FAMILIAR = 20,
    LONGEST_HEADING = 80,
    MAX_WORDS_IN_A_HEADING = 7,
    MAX_LINES_ABOVE = 12,
    MAX_LINES_IN_A_MESSAGE = 40,
};

static bool could_be_heading(Span cell, bool is_announced)
{
    const char *marks_of_code = is_announced ? "{};\\" : "{};\\=\"";
    size_t spaces = 0;
    for (size_t i = 0; i < cell.length; i++) {
        if (cell.data[i] == '\0' || strchr(marks_of_code, cell.data[i]))
            return false;
        spaces += cell.data[i] == ' ';
    }
    return cell.length <= LONGEST_HEADING && spaces < MAX_WORDS_IN_A_HEADING;
}

/* Not a sentence, a line of code, or a folded stack with its weight. */
static bool could_be_header(const Cells *cells, char separator, bool is_announced)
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

/* By Markdown's rule under it, or by a first heading such as `Function`. The others may then be
 * `2024` or `n=100`. */
static bool is_announced_header(const Cells *cells, Span following)
{
    Span next = {0};
    if (take_line(&following, &next) && line_is_rule(next) && span_contains(next, "|"))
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

static void find_header(TableLayout *layout, Cells *cells, Span head)
{
    Span rest = head;
    Span line = {0};
    for (size_t number = 0; number < LINES_LOOKED_AT && take_line(&rest, &line); number++) {
        const LineShape shape = line_shape(cells, line, layout->separator);
        WrittenNumber total;
        const bool has_header = layout->header.length > 0;
        const bool may_head = shape == SHAPE_WORDS || (shape == SHAPE_ROW && !has_header);
        const bool is_announced = may_head && is_announced_header(cells, rest);
        const bool is_header = shape == SHAPE_WORDS || is_announced;
        if (has_header && number == layout->lines_before_body && is_units_row(cells, shape)) {
            layout->units = line;
            layout->body = rest;
            layout->lines_before_body++;
        } else if (has_header && (shape == SHAPE_ROW || cells->is_unclosed)) {
            return;
        } else if (is_header && could_be_header(cells, layout->separator, is_announced)) {
            layout->above = span_between(head.data, line.data);
            layout->header = line;
            layout->units = SPAN("");
            layout->width = cells->items->len;
            layout->body = rest;
            layout->lines_before_body = number + 1;
        } else if (shape != SHAPE_NOTHING && !parse_total_line(line, &total)) {
            layout->header = SPAN("");
        }
    }
    *layout = (TableLayout){layout->separator, SPAN(""), SPAN(""), SPAN(""), .body = head};
}

static bool has_name(const Cells *cells)
{
    WrittenNumber number;
    for (size_t i = 0; i < cells->items->len; i++) {
        const Span cell = cell_at(cells, i);
        if (cell.length > 0 && !written_number_parse(cell, &number))
            return true;
    }
    return false;
}

/* As in `rgb(1,2,3)`, where the commas separate no columns. */
static bool is_cut_inside_parentheses(const Cells *cells)
{
    const Span first = cell_at(cells, 0);
    return span_contains(first, "(") && !span_contains(first, ")");
}

typedef struct {
    size_t even; /* rows of the table's width */
    size_t wider;
    size_t named;   /* rows with a cell of text */
    size_t misfits; /* other lines of several cells */
    size_t prose;
    size_t log_entries;
} Tally;

static Tally tally_body(TableLayout *layout, Cells *cells)
{
    Tally tally = {0};
    Span rest = layout->body;
    Span line = {0};
    for (size_t number = 0; number < LINES_LOOKED_AT && take_line(&rest, &line); number++) {
        const LineShape shape = line_shape(cells, line, layout->separator);
        tally.prose += shape == SHAPE_PROSE;
        tally.misfits += shape == SHAPE_WORDS;
        if (shape != SHAPE_ROW)
            continue;
        layout->width = layout->width ? layout->width : cells->items->len;
        layout->rows++;
        tally.even += cells->items->len == layout->width;
        tally.wider += cells->items->len > layout->width;
        tally.named += has_name(cells) && !is_cut_inside_parentheses(cells);
        tally.log_entries += looks_like_log_entry(line);
    }
    layout->body = span_between(layout->body.data, rest.data);
    return tally;
}

/* Whether it has a word that tables of measurements have, which code and prose seldom do. */
static bool is_familiar_header(const TableLayout *layout, Cells *cells)
{
    cells_cut(cells, layout->header, layout->separator);
    for (size_t i = 0; i < cells->items->len; i++) {
        const Span cell = cell_at(cells, i);
        if (cell.length <= LONGEST_FAMILIAR && !span_contains(cell, "'") &&
            (heading_name_rank(cell) > 0 || heading_role(cell) == ROLE_COUNT || heading_unit(cell)))
            return true;
    }
    return false;
}

static size_t count_text_lines(Span text)
{
    size_t count = 0;
    for (Span line; take_line(&text, &line);)
        count += line.length > 0;
    return count;
}

static Sniff score_of(const TableLayout *layout, Cells *cells, Tally tally)
{
    const size_t others = tally.misfits + tally.prose;
    const bool is_familiar = is_familiar_header(layout, cells);
    const size_t lines_above = count_text_lines(layout->above);
    const bool is_in_manual = lines_above > MAX(layout->rows, (size_t)MAX_LINES_IN_A_MESSAGE);
    const bool is_log = tally.log_entries == layout->rows && (!is_familiar || layout->rows == 1);
    if (tally.named == 0 || is_in_manual || is_log)
        return SNIFF_NO;
    if (layout->header.length == 0) {
        /* A name, a tab and a number are folded stacks. */
        const bool is_folded = layout->separator == '\t' && layout->width == 2;
        return tally.even >= 2 && tally.even == layout->rows && others == 0 && !is_folded
                   ? SNIFF_POSSIBLE
                   : SNIFF_NO;
    }
    Span body = layout->body;
    Span first = {0};
    if (layout->separator == SEPARATOR_MARKDOWN && take_line(&body, &first) && line_is_rule(first))
        return is_familiar || lines_above + others <= MAX_LINES_ABOVE ? SNIFF_LIKELY : SNIFF_NO;
    if (layout->rows == 1) {
        const bool stands_out = is_familiar ? others <= 2 : others + lines_above == 0;
        return stands_out ? SNIFF_POSSIBLE : SNIFF_NO;
    }
    if (!is_familiar) {
        const bool is_tidy = tally.wider == 0 && tally.even * 2 > layout->rows &&
                             tally.misfits * 8 <= layout->rows && others * 2 <= layout->rows;
        return is_tidy && layout->lines_before_body <= MAX_LINES_ABOVE ? SNIFF_LIKELY : SNIFF_NO;
    }
    if (layout->rows > others)
        return SNIFF_LIKELY;
    return tally.even >= tally.misfits && tally.even * 4 >= others ? SNIFF_POSSIBLE : SNIFF_NO;
}

static bool is_better(const TableLayout *layout, const TableLayout *than)
{
    return layout->score != than->score ? layout->score > than->score
                                        : layout->score == SNIFF_NO && layout->rows > than->rows;
}

TableLayout table_layout_find(Span head, bool takes_aligned)
{
    /* The rarer a separator is in names and numbers, the earlier. */
    static const char separators[] = {'\t', SEPARATOR_MARKDOWN, ';', ',', SEPARATOR_ALIGNED};
    g_auto(Cells) cells;
    cells_init(&cells);
    TableLayout best = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(separators) && best.score < SNIFF_LIKELY; i++) {
        if (!memchr(head.data, separators[i], head.length) ||
            (separators[i] == SEPARATOR_ALIGNED && (!takes_aligned || best.score > SNIFF_NO)))
            continue;
        TableLayout layout = {.separator = separators[i]};
        find_header(&layout, &cells, head);
        layout.score = score_of(&layout, &cells, tally_body(&layout, &cells));
        if (is_better(&layout, &best))
            best = layout;
    }
    return best;
}

bool starts_with_header(Span head)
{
    Span line = {0};
    if (!take_line(&head, &line) || line.length == 0 || line.data[0] == '#' ||
        is_digit(span_end(line)[-1]) || span_contains(line, ", "))
        return false;
    g_auto(Cells) cells;
    cells_init(&cells);
    for (const char *separator = "\t|;, "; *separator; separator++) {
        const TableLayout layout = {.separator = *separator, .header = line};
        if (line_shape(&cells, line, *separator) == SHAPE_WORDS &&
            could_be_header(&cells, *separator, false) && is_familiar_header(&layout, &cells))
            return true;
    }
    return false;
}
