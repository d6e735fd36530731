/* Columns that only blanks separate, under a header whose words stand over them:
 *
 *     % time     seconds     calls    errors syscall
 *      80.00    8.000000       800         7 futex
 *      20.00    2.000000     40000           epoll wait
 *
 * A cell belongs to a column by its position, so it may be empty or hold blanks. A row that a wide
 * cell has pushed out of line is read by the order of its words. */
#pragma once

#include "model/span.h"

enum { MAX_ALIGNED_COLUMNS = 64 };

typedef struct {
    size_t count;
    size_t starts[MAX_ALIGNED_COLUMNS]; /* in characters; the first is 0 */
    size_t text_column;                 /* the last whose cells are no numbers, else the last */
    bool is_word_each;                  /* positions mean nothing, since each cell is one word */
} AlignedColumns;

/* Finds the columns of `header` with the help of the first rows of `body`, which is the text below
 * it and may start with a rule. Text to the right of the last heading is one more column. False if
 * there are fewer than two. */
bool aligned_columns_find(Span header, Span body, AlignedColumns *columns);

typedef enum {
    ALIGNED_BY_POSITION,
    ALIGNED_BY_ORDER,
    ALIGNED_NO_FIT, /* it is out of line and has too few words: the cells are only a guess */
} AlignedFit;

/* Sets `columns->count` cells, which point into `line`. This cuts the header too. */
AlignedFit aligned_split(const AlignedColumns *columns, Span line, Span *cells);
