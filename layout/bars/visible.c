#include "layout/bars/visible.h"

#include "model/compare.h"

#include <math.h>

enum { DEFAULT_TOP = 25 };

/* In percent. Less weight outside the functions is only noted. */
#define MIN_SUM_SHARE 5

static bool has_share_of(const Ranking *ranking, const RankedRow *row, double min_share)
{
    bool is_large = min_share <= 0 || !ranking->has_shares || row->cause;
    for (size_t i = 0; i < ranking->series_count; i++)
        is_large |= profile_share(ranking->series[i], row->values[i].value) >= min_share - 1e-9;
    return is_large;
}

static void add_to_others(Ranking *ranking, const RankedRow *row)
{
    RankedRow *others = &ranking->sums[SUM_OTHERS];
    others->waits.count += row->waits.count;
    others->waits.total += row->waits.total;
    others->waits.longest = fmax(others->waits.longest, row->waits.longest);
    for (size_t i = 0; i < ranking->series_count && ranking->can_be_summed; i++) {
        if (row->values[i].is_listed)
            series_value_add(&others->values[i], row->values[i].value);
        others->values[i].calls += row->values[i].calls;
    }
}

static int compare_shown(gconstpointer left, gconstpointer right, gpointer order)
{
    const RankedRow *a = *(const RankedRow *const *)left;
    const RankedRow *b = *(const RankedRow *const *)right;
    if (*(const SiblingOrder *)order == ORDER_NAME)
        return ranked_row_compare_names(a, b);
    return COMPARE(a->position, b->position);
}

static void append_sums(Ranking *ranking, VisibleRows *visible, bool shows_all)
{
    const size_t count = ranking->count - visible->ranked_count;
    const NumberText name =
        number_printf("%s %s", number_grouped((double)count).text, count == 1 ? "other" : "others");
    ranking->sums[SUM_OTHERS].name = g_string_chunk_insert(ranking->strings, name.text);
    for (size_t i = 0; i < SUM_COUNT; i++) {
        if (i == SUM_OTHERS ? count > 0
                            : shows_all && ranking->has_shares &&
                                  has_share_of(ranking, &ranking->sums[i], MIN_SUM_SHARE))
            g_ptr_array_add(visible->rows, &ranking->sums[i]);
    }
}

VisibleRows visible_rows_new(Ranking *ranking, const ChartOptions *options, size_t max_ranked,
                             bool shows_all_sums)
{
    RankedRow *others = &ranking->sums[SUM_OTHERS];
    *others = (RankedRow){.symbol = NO_SYMBOL, .is_sum = true, .values = others->values};
    memset(others->values, 0, ranking->series_count * sizeof *others->values);
    size_t matches = 0;
    for (size_t i = 0; i < ranking->count; i++)
        matches += ranking->rows[i].is_match;
    VisibleRows visible = {g_ptr_array_new(), .lost_matches = matches - MIN(matches, max_ranked)};
    size_t room = max_ranked - MIN(matches, max_ranked);
    /* A histogram or a history is one shape, so all of it is wanted. */
    const bool is_one_shape = ranking->keeps_order && ranking->kind == RANKS_TABLE_ROWS;
    size_t wanted = options->top > 0 ? options->top : is_one_shape ? SIZE_MAX : DEFAULT_TOP;

    for (RankedRow *row = ranking->rows; row < ranking->rows + ranking->count; row++) {
        const bool is_wanted = wanted > 0 && has_share_of(ranking, row, options->min_share);
        wanted -= is_wanted;
        if (row->is_match ? visible.rows->len < max_ranked : is_wanted && room > 0) {
            g_ptr_array_add(visible.rows, row);
            room -= !row->is_match;
        } else {
            add_to_others(ranking, row);
            visible.is_cut_short |= is_wanted && options->top > 0;
        }
    }
    g_ptr_array_sort_with_data(visible.rows, compare_shown, &(SiblingOrder){options->order});
    visible.ranked_count = visible.rows->len;
    append_sums(ranking, &visible, shows_all_sums);
    return visible;
}
