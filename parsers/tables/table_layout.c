#include "parsers/tables/table_layout.h"

#include "parsers/common/non_profile.h"
#include "parsers/tables/header_search.h"
#include "parsers/tables/headings.h"

enum {
    MAX_TITLE_BYTES = 100,
    MAX_LINES_ABOVE = 12,
    MAX_LINES_IN_A_MESSAGE = 40,
};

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
    size_t lone;    /* rows with one cell after an empty one, as in an indented list */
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
    for (size_t number = 0; number < TABLE_LINES_LOOKED_AT && take_line(&rest, &line); number++) {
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
        counts.lone += cells->items->len == 2 && cell_at(cells, 0).length == 0;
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

static bool header_has(const TableLayout *layout, Cells *cells, bool (*test)(Span heading))
{
    cells_cut(cells, layout->header, &layout->dialect);
    for (size_t i = 0; i < cells->items->len; i++) {
        if (cell_at(cells, i).length <= MAX_HEADING_BYTES && test(cell_at(cells, i)))
            return true;
    }
    return false;
}

static bool heads_messages(Span heading)
{
    return heading_has(heading, "level severity message msg");
}

static bool heads_axis(Span heading)
{
    return heading_hints_at_parameter(heading) != HINT_NONE ||
           heading_hints_at_moment(heading) != HINT_NONE || heading_is_run(heading);
}

/* A row with a clock in it may as well be a measurement, or have a duration such as `0:02:10`. */
static bool is_log(const TableLayout *layout, Cells *cells, BodyCounts counts, bool is_familiar)
{
    return counts.log_entries == layout->rows &&
           (layout->rows == 1 || layout->header.length == 0 ||
            (!is_familiar &&
             (looks_like_log_entry(layout->header) || header_has(layout, cells, heads_messages))));
}

/* Where nothing but numbers follow, the header alone tells a table from any other numbers. */
static Sniff score_of_numbers(const TableLayout *layout, Cells *cells, BodyCounts counts)
{
    const bool is_tidy = counts.wider == 0 && counts.even * 2 > layout->rows &&
                         counts.lone < layout->rows &&
                         counts.misfits + counts.prose <= MAX(layout->rows / 8, 2);
    if (layout->header.length == 0 || layout->rows < 2 || !is_tidy ||
        count_text_lines(layout->above) > MAX_LINES_ABOVE)
        return SNIFF_NO;
    return header_has(layout, cells, heads_axis) || header_has(layout, cells, heading_is_measure)
               ? SNIFF_LIKELY
               : SNIFF_POSSIBLE;
}

static Sniff score_of(const TableLayout *layout, Cells *cells, BodyCounts counts)
{
    const size_t others = counts.misfits + counts.prose;
    const bool is_familiar = is_familiar_header(layout, cells);
    const size_t lines_above = count_text_lines(layout->above);
    const bool is_in_manual = lines_above > MAX(layout->rows, (size_t)MAX_LINES_IN_A_MESSAGE);
    if (is_in_manual || is_log(layout, cells, counts, is_familiar))
        return SNIFF_NO;
    if (counts.named == 0)
        return score_of_numbers(layout, cells, counts);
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
        !cells_could_be_header(cells, SEPARATOR_BLANKS, false))
        return false;
    const bool has_axis = heading_hints_at_parameter(cell_at(cells, 0)) == HINT_STRONG;
    if (!has_axis && !has_measure_over_number(layout, cells, first_row))
        return false;
    layout->width = layout->dialect.aligned.count;
    const BodyCounts counts = count_body(layout, cells);
    return is_known_header(layout->header) ||
           ((has_axis ? layout->rows : counts.named) > 1 &&
            counts.in_line * 4 >= layout->rows * 3 &&
            (counts.log_entries < layout->rows || !header_has(layout, cells, heads_messages)) &&
            counts.misfits + counts.prose <= layout->rows + 2);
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
        layout_set_header(&layout, head, line, rest, number);
        if (fits_aligned(&layout, cells))
            return layout;
    }
    return (TableLayout){0};
}

/* How many words a line has, if all are numbers or, with `are_numbers` false, none is. Else 0. */
static size_t count_words(Span line, bool are_numbers)
{
    size_t count = 0;
    for (Span word; take_word(&line, &word); count++) {
        WrittenNumber number;
        if (written_number_parse(word, &number) != are_numbers || span_ends_with(word, ":"))
            return 0;
    }
    return count;
}

/* As gnuplot and NumPy have it: `# threads tps`, and then only numbers between blanks. */
static TableLayout find_numbers_under_words(Cells *cells, Span head)
{
    TableLayout layout = {.dialect.separator = SEPARATOR_BLANKS, .header = SPAN("")};
    Span rest = head;
    Span line = SPAN("");
    for (size_t number = 1;
         number <= MAX_LINES_ABOVE && take_line(&rest, &line) && count_words(line, true) == 0;
         number++) {
        if (line.length > 0)
            layout_set_header(&layout, head, line, rest, number);
    }
    take_prefix(&layout.header, "#");
    layout.width = count_words(line, true);
    if (layout.width < 2 || layout.width > MAX_ALIGNED_COLUMNS ||
        layout.width != count_words(layout.header, false))
        return (TableLayout){0};
    layout.dialect.aligned = (AlignedColumns){
        .count = layout.width, .text_column = layout.width - 1, .is_word_each = true};
    layout.score = score_of_numbers(&layout, cells, count_body(&layout, cells));
    return layout.score == SNIFF_LIKELY ? layout : (TableLayout){0};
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
            const TableLayout plain = find_numbers_under_words(&cells, head);
            best = plain.score > best.score ? plain : best;
            if (!takes_ragged || best.score > SNIFF_NO)
                break;
        }
        TableLayout layout = {.dialect.separator = separators[i]};
        layout_find_header(&layout, &cells, head);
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
            cells_could_be_header(&cells, *separator, false) && is_familiar_header(&layout, &cells))
            return true;
    }
    return false;
}

/* In CSV, the comma of `Hi all,` is a separator. */
static bool is_greeting(Span text)
{
    Span first = {0};
    return take_word(&text, &first) &&
           (span_is_caseless(first, "hi") || span_is_caseless(first, "hello") ||
            span_is_caseless(first, "hey") || span_is_caseless(first, "dear"));
}

Span table_title_in(Cells *cells, Span line, const Dialect *dialect)
{
    cells_cut(cells, line, dialect);
    Span title = cells->items->len == 1 ? cell_at(cells, 0) : span_trim(line);
    while (take_prefix(&title, "#") || take_prefix(&title, "*") || take_suffix(&title, "*"))
        continue;
    title = span_trim(title);
    const bool is_title = title.length > 0 && title.length <= MAX_TITLE_BYTES &&
                          !strchr(".,:?!", span_end(title)[-1]) && !line_is_rule(title) &&
                          !span_starts_with(title, "sep=") && !span_contains(title, "@");
    return is_title && !is_greeting(title) ? title : SPAN("");
}
