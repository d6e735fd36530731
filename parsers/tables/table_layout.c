#include "parsers/tables/table_layout.h"

#include "parsers/common/non_profile.h"
#include "parsers/tables/headings.h"

enum {
    LINES_LOOKED_AT = 300,
    MAX_FAMILIAR_BYTES = 20,
    MAX_HEADING_BYTES = 80,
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
    return cell.length <= MAX_HEADING_BYTES && spaces < MAX_WORDS_IN_A_HEADING;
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

static size_t count_familiar_headings(const Cells *cells)
{
    size_t count = 0;
    for (size_t i = 0; i < cells->items->len; i++) {
        const Span cell = cell_at(cells, i);
        count += cell.length <= MAX_FAMILIAR_BYTES &&
                 (heading_name_rank(cell) > 0 || heading_is_measure(cell));
    }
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

static void set_header(TableLayout *layout, Span head, Span line, Span rest, size_t number)
{
    layout->above = span_between(head.data, line.data);
    layout->header = line;
    layout->units = SPAN("");
    layout->body = rest;
    layout->lines_before_body = number;
}

static void find_header(TableLayout *layout, Cells *cells, Span head)
{
    HeaderSearch search = {0};
    Span rest = head;
    Span line = {0};
    for (size_t number = 1; number <= LINES_LOOKED_AT && take_line(&rest, &line); number++) {
        const LineShape shape = line_shape(cells, line, &layout->dialect);
        WrittenNumber total;
        const bool has_header = layout->header.length > 0;
        const bool may_head = shape == SHAPE_WORDS || (shape == SHAPE_ROW && !has_header);
        const bool is_announced = may_head && is_announced_header(cells, rest);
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
        } else if (is_header && could_be_header(cells, layout->dialect.separator, is_announced)) {
            set_header(layout, head, line, rest, number);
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
    size_t in_line; /* rows whose cells stand under their headings */
} BodyCounts;

static BodyCounts count_body(TableLayout *layout, Cells *cells)
{
    BodyCounts counts = {0};
    Span rest = layout->body;
    Span line = {0};
    for (size_t number = 0; number < LINES_LOOKED_AT && take_line(&rest, &line); number++) {
        const LineShape shape = line_shape(cells, line, &layout->dialect);
        counts.prose += shape == SHAPE_PROSE;
        counts.misfits += shape == SHAPE_WORDS;
        if (shape != SHAPE_ROW)
            continue;
        layout->width = layout->width ? layout->width : cells->items->len;
        layout->rows++;
        counts.even += cells->items->len == layout->width;
        counts.wider += cells->items->len > layout->width;
        counts.named += has_name(cells) && !is_cut_inside_parentheses(cells);
        counts.in_line += cells->fit == ALIGNED_BY_POSITION;
        counts.log_entries += looks_like_log_entry(line);
    }
    layout->body = span_between(layout->body.data, rest.data);
    return counts;
}

/* Whether it has a word that tables of measurements have, which code and prose seldom do. */
static bool is_familiar_header(const TableLayout *layout, Cells *cells)
{
    cells_cut(cells, layout->header, &layout->dialect);
    for (size_t i = 0; i < cells->items->len; i++) {
        const Span cell = cell_at(cells, i);
        if (cell.length <= MAX_FAMILIAR_BYTES && !span_contains(cell, "'") &&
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

static Sniff score_of(const TableLayout *layout, Cells *cells, BodyCounts counts)
{
    const size_t others = counts.misfits + counts.prose;
    const bool is_familiar = is_familiar_header(layout, cells);
    const size_t lines_above = count_text_lines(layout->above);
    const bool is_in_manual = lines_above > MAX(layout->rows, (size_t)MAX_LINES_IN_A_MESSAGE);
    const bool is_log = counts.log_entries == layout->rows && (!is_familiar || layout->rows == 1);
    if (counts.named == 0 || is_in_manual || is_log)
        return SNIFF_NO;
    if (layout->header.length == 0) {
        /* A name, a tab and a number are folded stacks. */
        const bool is_folded = layout->dialect.separator == '\t' && layout->width == 2;
        return counts.even >= 2 && counts.even == layout->rows && others == 0 && !is_folded
                   ? SNIFF_POSSIBLE
                   : SNIFF_NO;
    }
    Span body = layout->body;
    Span first = {0};
    if (layout->dialect.separator == SEPARATOR_MARKDOWN && take_line(&body, &first) &&
        line_is_rule(first))
        return is_familiar || lines_above + others <= MAX_LINES_ABOVE ? SNIFF_LIKELY : SNIFF_NO;
    if (layout->rows == 1) {
        const bool stands_out = is_familiar ? others <= 2 : others + lines_above == 0;
        return stands_out ? SNIFF_POSSIBLE : SNIFF_NO;
    }
    if (!is_familiar) {
        const bool is_tidy = counts.wider == 0 && counts.even * 2 > layout->rows &&
                             counts.misfits * 8 <= layout->rows && others * 2 <= layout->rows;
        return is_tidy && layout->lines_before_body <= MAX_LINES_ABOVE ? SNIFF_LIKELY : SNIFF_NO;
    }
    if (layout->rows > others)
        return SNIFF_LIKELY;
    return counts.even >= counts.misfits && counts.even * 4 >= others ? SNIFF_POSSIBLE : SNIFF_NO;
}

static bool has_measure_over_number(const TableLayout *layout, const Cells *header, Span row)
{
    Span cells[MAX_ALIGNED_COLUMNS];
    aligned_split(&layout->dialect.aligned, row, cells);
    WrittenNumber number;
    for (size_t i = 0; i < header->items->len; i++) {
        const Span heading = cell_at(header, i);
        if (heading.length <= MAX_FAMILIAR_BYTES && heading_is_measure(heading) &&
            written_number_parse(cells[i], &number))
            return true;
    }
    return false;
}

/* That of `strace -c` or `pprof -top`, which the traced program's own output may precede. */
static bool is_known_header(Span line)
{
    line = span_trim_start(line);
    return (span_starts_with(line, "% time ") && span_contains(line, " usecs/call ")) ||
           (span_starts_with(line, "flat ") && span_contains(line, " sum% "));
}

/* Whether it is a header, with rows in line below it and little else. */
static bool fits_aligned(TableLayout *layout, Cells *cells)
{
    Span first_row = SPAN("");
    for (Span rest = layout->body; first_row.length == 0 || line_is_rule(first_row);) {
        if (!take_line(&rest, &first_row))
            return false;
    }
    if (span_contains(first_row, ";") ||
        !aligned_columns_find(layout->header, layout->body, &layout->dialect.aligned) ||
        line_shape(cells, first_row, &layout->dialect) != SHAPE_ROW ||
        line_shape(cells, layout->header, &layout->dialect) != SHAPE_WORDS ||
        !could_be_header(cells, SEPARATOR_BLANKS, false) ||
        !has_measure_over_number(layout, cells, first_row))
        return false;
    layout->width = layout->dialect.aligned.count;
    const BodyCounts counts = count_body(layout, cells);
    return is_known_header(layout->header) ||
           (counts.named > 1 && counts.in_line * 4 >= layout->rows * 3 &&
            counts.log_entries < layout->rows && counts.misfits + counts.prose <= layout->rows + 2);
}

static bool may_be_aligned_header(Span line)
{
    line = span_trim_start(line);
    if (!span_contains(line, "  ") || span_starts_with(line, "#") || span_contains(line, "\t"))
        return false;
    for (Span word; take_word(&line, &word);) {
        if (is_digit(word.data[0]))
            return false;
    }
    return true;
}

/* Tries each header that passes `test` among the first `max_lines` lines of text. */
static TableLayout find_aligned(Cells *cells, Span head, bool (*test)(Span), size_t max_lines)
{
    enum { MAX_TRIES = 16 };
    Span rest = head;
    size_t text_lines = 0;
    size_t tries = 0;
    Span line = {0};
    for (size_t number = 1; text_lines <= max_lines && tries < MAX_TRIES && take_line(&rest, &line);
         number++) {
        text_lines += line.length > 0;
        if (!test(line))
            continue;
        tries++;
        TableLayout layout = {.dialect.separator = SEPARATOR_BLANKS, .score = SNIFF_LIKELY};
        set_header(&layout, head, line, rest, number);
        if (fits_aligned(&layout, cells))
            return layout;
    }
    return (TableLayout){0};
}

static bool is_better(const TableLayout *layout, const TableLayout *than)
{
    return layout->score != than->score ? layout->score > than->score
                                        : layout->score == SNIFF_NO && layout->rows > than->rows;
}

TableLayout table_layout_find(Span head, bool takes_ragged)
{
    /* The rarer a separator is in names and numbers, the earlier. */
    static const char separators[] = {'\t', SEPARATOR_MARKDOWN, ';', ',', SEPARATOR_BLANKS};
    g_auto(Cells) cells;
    cells_init(&cells);
    TableLayout best = find_aligned(&cells, head, is_known_header, SIZE_MAX);
    for (size_t i = 0; i < G_N_ELEMENTS(separators) && best.score < SNIFF_LIKELY; i++) {
        if (!memchr(head.data, separators[i], head.length))
            continue;
        if (separators[i] == SEPARATOR_BLANKS) {
            const TableLayout aligned =
                find_aligned(&cells, head, may_be_aligned_header, MAX_LINES_ABOVE);
            best = aligned.rows > 0 ? aligned : best;
            if (!takes_ragged || best.score > SNIFF_NO)
                break;
        }
        TableLayout layout = {.dialect.separator = separators[i]};
        find_header(&layout, &cells, head);
        layout.score = score_of(&layout, &cells, count_body(&layout, &cells));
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
        const TableLayout layout = {.dialect.separator = *separator, .header = line};
        if (line_shape(&cells, line, &layout.dialect) == SHAPE_WORDS &&
            could_be_header(&cells, *separator, false) && is_familiar_header(&layout, &cells))
            return true;
    }
    return false;
}
