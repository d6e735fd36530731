/* Columns such as `stddev` and `ci_high`, which say how far another may be off. */
#include "parsers/tables/builder.h"

#include <math.h>

/* How well a column suits as the one that a spread belongs to: `tps` for `tps_stddev`, then
 * `read_mean` for `read_std`, then any mean. 0 if it does not. */
static int rank_as_owner(Span spread, Span owner)
{
    if (heading_is_spread(owner))
        return 0;
    if (span_starts_with_span(spread, owner))
        return 3;
    if (!heading_has(owner, HEADINGS_OF_MEANS " score"))
        return 0;
    const Span stem = span_head(owner, strcspn(owner.data, "_ ") + 1);
    return span_starts_with_span(spread, stem) ? 2 : 1;
}

/* Of the best that stand before it the nearest, else its neighbour. NO_COLUMN if there is none. */
static size_t owner_of_spread(const TableBuilder *builder, size_t index)
{
    const Span heading = span_of(builder_column(builder, index)->heading);
    const bool is_deviation = heading_has(heading, HEADINGS_OF_DEVIATIONS " stderr sem");
    if (!heading_is_spread(heading) || (!is_deviation && !heading_has(heading, "error err ci ±")))
        return NO_COLUMN;
    enum { MAX_DISTANCE = 8 };
    size_t best = is_deviation && index > 0 ? index - 1 : NO_COLUMN;
    int best_rank = 0;
    for (size_t other = index; other-- > index - MIN(index, MAX_DISTANCE);) {
        const int rank = rank_as_owner(heading, span_of(builder_column(builder, other)->heading));
        best = rank > best_rank ? other : best;
        best_rank = MAX(best_rank, rank);
    }
    return best;
}

static bool heads_low_end(const Column *column)
{
    return heading_has(span_of(column->heading), "low lower lo min");
}

/* `ci_high` holds the end of an interval, and `err_high` its length. A spread has one length, so a
 * lopsided interval gets that of its longer side. */
static double spread_in_row(const TableBuilder *builder, size_t row, size_t column, size_t owner,
                            double factor)
{
    const Table *table = builder->reader->profile->table;
    const double cell = factor * table_value(table, row, column);
    const double value = table_value(table, row, owner);
    if (!heading_has(span_of(builder_column(builder, column)->heading), "high higher upper hi max"))
        return cell;
    const double low = heads_low_end(builder_column(builder, column - 1))
                           ? factor * table_value(table, row, column - 1)
                           : (double)NAN;
    return cell >= value ? fmax(cell - value, value - low) : fmax(cell, low);
}

/* A standard deviation comes after an `Error`, and replaces it. */
static void copy_deviations(const TableBuilder *builder, const SymbolId *names, size_t deviations)
{
    Table *table = builder->reader->profile->table;
    const size_t owner = owner_of_spread(builder, deviations);
    const char *unit = builder_column(builder, deviations)->unit;
    if (owner == NO_COLUMN)
        return;
    table_metric(table, deviations)->quantity = QUANTITY_SPREAD;
    if (heads_low_end(builder_column(builder, deviations)))
        return;
    const double factor =
        unit ? column_unit_factor(builder_column(builder, owner), span_of(unit)) : 1;
    for (RowKey key = 0; key < builder->repeats->len && factor > 0; key++) {
        if (names[key] == NO_SYMBOL || g_array_index(builder->repeats, guint, key) > 1)
            continue;
        const size_t row = table_find_row(table, names[key]);
        const double deviation = spread_in_row(builder, row, deviations, owner, factor);
        if (deviation >= 0)
            table_set_spread(table, row, owner, (Spread){deviation, 0});
    }
}

void builder_copy_spreads(const TableBuilder *builder, const SymbolId *names)
{
    for (size_t column = 0; column < builder->columns->len; column++)
        copy_deviations(builder, names, column);
}
