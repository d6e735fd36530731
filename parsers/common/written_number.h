/* Numbers as people and locales write them: `1,234.5`, `1.234,5`, `1 234`, `−3`, `12 ms`, `5%`,
 * `1m30s`, `0:01:30`, `3.4 ± 0.2`. */
#pragma once

#include "model/span.h"

typedef enum {
    MARK_POINT,
    MARK_COMMA,
} DecimalMark;

enum { MARK_COUNT = MARK_COMMA + 1 };

typedef struct {
    double value[MARK_COUNT]; /* by each decimal mark; NAN where it is no number with that one */
    Span digits;              /* with their marks */
    Span unit;                /* one short word after the digits, or empty */
    bool has_spread;
    double spread[MARK_COUNT]; /* what follows `±`, in the unit of the value */
} WrittenNumber;

/* False unless all of `text` is a number by at least one of the marks. */
bool written_number_parse(Span text, WrittenNumber *number);

/* The value by `mark` if it has one, else by the other. */
double written_number_value(const WrittenNumber *number, DecimalMark mark);

/* The same for a text that is a number with no unit; else NAN. */
double written_bare_number(Span text, DecimalMark mark);

/* The same from a program that groups no digits, so that a comma is its locale's decimal mark. */
double written_ungrouped_number(Span text);

/* How many seconds one of `unit` is, which may also be minutes or hours; else 0. */
double written_unit_seconds(Span unit);

/* The value of a setting such as `64`, `4k` or `2 MiB`, with its multiple applied; else NAN. */
double written_setting(Span text, DecimalMark mark);

/* True for the likes of `1.234`, which has a different value by each mark. */
bool written_number_is_ambiguous(const WrittenNumber *number);

static inline DecimalMark decimal_mark_of(char character)
{
    return character == ',' ? MARK_COMMA : MARK_POINT;
}
