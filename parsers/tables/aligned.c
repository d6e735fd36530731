#include "parsers/tables/aligned.h"

#include "parsers/common/scan.h"

enum { MAX_WIDTH = 1024, ROWS_SAMPLED = 100, COLUMN_GAP = 2 };

/* A word, and where it stands in characters. */
typedef struct {
    Span text;
    size_t start;
    size_t end;
    size_t gap; /* the blanks before it */
} Word;

/* `word` is zero at the start of a line, and after that the word last taken. */
static bool next_word(Span *line, Word *word)
{
    const char *before = line->data;
    if (!take_word(line, &word->text))
        return false;
    word->gap = (size_t)(word->text.data - before);
    word->start = word->end = word->end + word->gap;
    for (size_t i = 0; i < word->text.length; i++)
        word->end += (word->text.data[i] & 0xC0) != 0x80;
    return true;
}

static bool starts_as_number(Span word)
{
    return is_digit(word.data[0]) ||
           (word.length > 1 && strchr("+-.", word.data[0]) && is_digit(word.data[1]));
}

/* For each position, how many of the first rows have a character there. */
typedef struct {
    unsigned filled[MAX_WIDTH + 1];
    unsigned rows;
    Span first_row;
    Span rule; /* one with a stretch of dashes for each column, or empty */
} Coverage;

static Coverage measure_rows(Span body)
{
    Coverage coverage = {.first_row = SPAN(""), .rule = SPAN("")};
    for (Span line; coverage.rows < ROWS_SAMPLED && take_line(&body, &line);) {
        Span rest = line;
        bool has_number = false;
        for (Span word; !has_number && take_word(&rest, &word);)
            has_number = starts_as_number(word);
        if (coverage.rows == 0 && !has_number && span_contains(line, "- -"))
            coverage.rule = line;
        if (!has_number)
            continue;
        if (coverage.first_row.length == 0)
            coverage.first_row = line;
        coverage.rows++;
        for (Word word = {0}; next_word(&line, &word);) {
            for (size_t at = word.start; at < MIN(word.end, MAX_WIDTH); at++)
                coverage.filled[at]++;
        }
    }
    return coverage;
}

static bool has_cells_below(const Coverage *coverage, const Word *heading)
{
    for (size_t at = heading->start; at < heading->end; at++) {
        if (coverage->filled[at] > 0)
            return true;
    }
    return false;
}

/* One blank stands inside `% time`, but between the headings `errors syscall`. */
static bool starts_heading(const Coverage *coverage, const Word *before, const Word *word)
{
    if (word->gap >= COLUMN_GAP)
        return true;
    if (before->end < coverage->rule.length)
        return coverage->rule.data[before->end] == ' ';
    return !span_is(before->text, "%") && coverage->filled[before->end] * 4 < coverage->rows &&
           has_cells_below(coverage, before) && has_cells_below(coverage, word);
}

/* The middle of the widest stretch between two headings that the fewest rows fill. */
static size_t find_boundary(const Coverage *coverage, size_t from, size_t to)
{
    size_t best = from;
    size_t best_width = 0;
    for (size_t at = from, width = 0; at < to; at += width) {
        for (width = 1; at + width < to && coverage->filled[at + width] == coverage->filled[at];)
            width++;
        if (coverage->filled[at] < coverage->filled[best] ||
            (coverage->filled[at] == coverage->filled[best] && width > best_width)) {
            best = at;
            best_width = width;
        }
    }
    return best + best_width / 2 + 1;
}

/* Where the names start that `pprof -top` prints under no heading, or 0. */
static size_t find_unnamed_column(Span row, const Word *last_heading)
{
    for (Word before = {0}, word = {0}; next_word(&row, &word); before = word) {
        if (word.start > last_heading->end)
            return word.gap >= COLUMN_GAP && before.end > last_heading->start &&
                           starts_as_number(before.text)
                       ? word.start
                       : 0;
    }
    return 0;
}

/* False if a word crosses from one column into the next, or two cells fall into one. */
static bool split_by_position(const AlignedColumns *columns, Span line, Span *cells)
{
    for (size_t i = 0; i < columns->count; i++)
        cells[i] = SPAN("");
    bool is_in_line = true;
    size_t column = 0;
    for (Word word = {0}; next_word(&line, &word);) {
        /* Numbers are mostly set flush right, and names flush left. */
        const size_t anchor = starts_as_number(word.text) ? word.end - 1 : word.start;
        while (column + 1 < columns->count && anchor >= columns->starts[column + 1])
            column++;
        const bool is_last = column + 1 == columns->count;
        Span *cell = &cells[column];
        is_in_line &= word.start >= columns->starts[column] &&
                      (is_last || word.end < columns->starts[column + 1]) &&
                      (is_last || cell->length == 0 || word.gap < COLUMN_GAP);
        *cell = cell->length > 0 ? span_between(cell->data, span_end(word.text)) : word.text;
    }
    return is_in_line;
}

/* Each column gets a word, and the one of text what is left. */
static bool split_by_order(const AlignedColumns *columns, Span line, Span *cells)
{
    for (size_t i = 0; i < columns->text_column; i++) {
        if (!take_word(&line, &cells[i]))
            return false;
    }
    for (size_t i = columns->count - 1; i > columns->text_column; i--) {
        if (!take_last_word(&line, &cells[i]))
            return false;
    }
    cells[columns->text_column] = span_trim(line);
    return cells[columns->text_column].length > 0;
}

AlignedFit aligned_split(const AlignedColumns *columns, Span line, Span *cells)
{
    if (columns->is_word_each ? split_by_order(columns, line, cells)
                              : split_by_position(columns, line, cells))
        return ALIGNED_BY_POSITION;
    if (split_by_order(columns, line, cells))
        return ALIGNED_BY_ORDER;
    split_by_position(columns, line, cells);
    return ALIGNED_NO_FIT;
}

bool aligned_columns_find(Span header, Span body, AlignedColumns *columns)
{
    if (header.length > MAX_WIDTH)
        return false;
    const Coverage coverage = measure_rows(body);
    *columns = (AlignedColumns){.count = 1};
    Word before = {0};
    for (Word word = {0}; next_word(&header, &word); before = word) {
        if (before.text.length == 0 || !starts_heading(&coverage, &before, &word))
            continue;
        if (columns->count + 1 == MAX_ALIGNED_COLUMNS)
            return false;
        columns->starts[columns->count++] =
            MIN(find_boundary(&coverage, before.end, word.start), word.start);
    }
    const size_t unnamed = find_unnamed_column(coverage.first_row, &before);
    if (unnamed > 0)
        columns->starts[columns->count++] = unnamed;

    Span cells[MAX_ALIGNED_COLUMNS] = {0};
    split_by_position(columns, coverage.first_row, cells);
    columns->text_column = columns->count - 1;
    for (size_t i = 0; i < columns->count; i++) {
        if (cells[i].length > 0 && !starts_as_number(cells[i]))
            columns->text_column = i;
    }
    return columns->count > 1;
}
