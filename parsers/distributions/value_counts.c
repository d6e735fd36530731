#include "parsers/distributions/value_counts.h"

#include "parsers/common/non_profile.h"

#include <math.h>
#include <pthread.h>

/* More threads than this would wait for the input. */
enum { MAX_JOBS = 8, BUCKET_COUNT = 1 << 18 };

/* Line numbers count from the start of the block. */
typedef struct {
    size_t line;
    LineCount lines;
    size_t missing;
    size_t negative_line; /* the first, or 0 */
} BlockTally;

/* The lock is not GLib's, which ThreadSanitizer cannot see. */
typedef struct {
    const ValueQuery *query;
    pthread_mutex_t lock; /* guards the rest */
    BlockCutter *cutter;
    GArray *tallies; /* BlockTally, for each block that was taken */
} ValueSource;

typedef struct {
    ValueSource *source;
    GThread *thread;
    /* By distribution_bucket_of(), or NULL. Of these 6 MiB, values from a microsecond to an hour
     * touch 100 KiB. */
    Bucket *buckets[MAX_VALUE_SERIES];
    uint32_t first_used;
    uint32_t last_used;
} ValueCounter;

double value_row_seconds(ValuesKind kind, Span line, char separator)
{
    Span fields[6] = {0};
    if (kind != VALUES_PGBENCH && kind != VALUES_FIO)
        return NAN;
    split_values(line, separator, fields, G_N_ELEMENTS(fields));
    return kind == VALUES_FIO
               ? parse_signed_number(fields[0]) / 1e3
               : parse_signed_number(fields[4]) + parse_signed_number(fields[5]) / 1e6;
}

static inline void count_value(ValueCounter *counter, size_t series, double value)
{
    if (!counter->buckets[series])
        counter->buckets[series] = g_new0(Bucket, BUCKET_COUNT);
    const uint32_t number = distribution_bucket_of(value);
    Bucket *bucket = &counter->buckets[series][number];
    if (bucket->count == 0) {
        bucket->low = value;
        counter->first_used = MIN(counter->first_used, number);
        counter->last_used = MAX(counter->last_used, number);
    }
    bucket->low = MIN(bucket->low, value);
    bucket->high = MAX(bucket->high, value);
    bucket->count++;
}

/* For all but plain digits. NAN if it is no number, or its unit does not convert. */
static double parse_written_value(const ValueQuery *query, Span field)
{
    WrittenNumber number;
    if (!parse_value(field, &number))
        return NAN;
    const double value = written_number_value(&number, query->mark);
    if (number.unit.length == 0 || !query->unit)
        return number.unit.length == 0 ? value : (double)NAN;
    const double seconds = written_unit_seconds(number.unit);
    const double factor = seconds > 0
                              ? round(seconds * 1e9) / round(unit_seconds(query->unit) * 1e9)
                              : unit_factor(parse_unit(number.unit), query->unit);
    return factor > 0 && isfinite(factor) ? value * factor : (double)NAN;
}

/* Sets the field of the value, and fio's direction. False if the line is no whole row. */
static bool find_field(const ValueQuery *query, Span line, Span *field, size_t *series)
{
    /* With one more field in view, a row that was cut inside the value shows. */
    const size_t least = query->kind == VALUES_PGBENCH ? 6 : query->kind == VALUES_FIO ? 4 : 0;
    const size_t wanted = MAX(query->column + 1, least);
    Span fields[MAX_VALUE_FIELDS];
    if (split_values(line, query->separator, fields, wanted) < wanted)
        return false;
    /* A sentence may have a number in that place too. */
    if (g_ascii_isalpha(line.data[0]) && !value_is_missing(fields[0]))
        return false;
    *field = fields[query->column];
    if (query->kind == VALUES_FIO)
        *series = fields[2].length == 1 ? (size_t)(fields[2].data[0] - '0') : MAX_VALUE_SERIES;
    return *series < MAX_VALUE_SERIES;
}

static bool is_outside_window(const ValueQuery *query, Span line)
{
    const double seconds = value_row_seconds(query->kind, line, query->separator);
    return seconds < query->from || seconds >= query->to;
}

/* False if the line is no row. */
static inline bool count_line(ValueCounter *counter, BlockTally *tally, Span line)
{
    const ValueQuery *query = counter->source->query;
    Span field = line;
    size_t series = 0;
    double value = 0;
    if (query->separator && !find_field(query, line, &field, &series))
        return false;
    if (query->to > 0 && is_outside_window(query, line))
        return true;
    if (!(query->mark == MARK_POINT ? parse_number : parse_whole_number)(field, &value))
        value = parse_written_value(query, field);
    if (value >= 0)
        count_value(counter, series, fabs(value));
    else if (value < 0)
        tally->negative_line = tally->negative_line ? tally->negative_line : tally->line;
    else if (value_is_missing(field))
        tally->missing++;
    else
        return false;
    return true;
}

/* Counts the lines at the front that are nothing but a plain number, as nearly all of a list are.
 * One pass over each takes half the time of finding its end first. */
static void count_plain_lines(ValueCounter *counter, BlockTally *tally, Span *block)
{
    const size_t first = tally->line + 1;
    size_t line = tally->line;
    Span unread = *block;
    Span rest = unread;
    for (double value; take_short_number(&rest, &value) && take_prefix(&rest, "\n"); line++) {
        count_value(counter, 0, value);
        unread = rest;
    }
    *block = unread;
    tally->line = line;
    if (line >= first) {
        line_count_use(&tally->lines, first);
        line_count_use(&tally->lines, line);
    }
}

static BlockTally count_block(ValueCounter *counter, Span block)
{
    const ValueQuery *query = counter->source->query;
    BlockTally tally = {0};
    for (Span line; block.length > 0;) {
        if (query->kind == VALUES_LIST && query->mark == MARK_POINT)
            count_plain_lines(counter, &tally, &block);
        if (!take_line(&block, &line))
            break;
        tally.line++;
        line = span_trim_start(line);
        if (line.length == 0)
            continue;
        if (line.data[0] != '#' && count_line(counter, &tally, line)) {
            line_count_use(&tally.lines, tally.line);
        } else if (looks_like_run_heading(line) ||
                   (line.data[0] != '#' && !span_equals(line, query->heading))) {
            tally.lines.unclaimed = line;
            line_count_end_line(&tally.lines, tally.line);
        }
    }
    return tally;
}

/* Counts the next block, if there is one. */
static bool count_next_block(ValueCounter *counter, GString *block)
{
    ValueSource *source = counter->source;
    pthread_mutex_lock(&source->lock);
    const guint number = source->tallies->len;
    const bool is_taken = blocks_next(source->cutter, cut_after_lines, block);
    g_array_set_size(source->tallies, number + is_taken);
    pthread_mutex_unlock(&source->lock);
    if (!is_taken)
        return false;
    const BlockTally tally = count_block(counter, span_of_string(block));
    pthread_mutex_lock(&source->lock);
    g_array_index(source->tallies, BlockTally, number) = tally;
    pthread_mutex_unlock(&source->lock);
    return true;
}

static gpointer count_blocks(gpointer counter)
{
    g_autoptr(GString) block = g_string_new(NULL);
    while (count_next_block(counter, block))
        continue;
    return NULL;
}

/* In the order of the buckets, so that the result does not show which thread had which block. */
static void add_counters(ValueCounter *counters, size_t count, size_t series, Distribution *values)
{
    uint32_t first = BUCKET_COUNT;
    uint32_t last = 0;
    for (size_t i = 0; i < count; i++) {
        first = MIN(first, counters[i].first_used);
        last = MAX(last, counters[i].last_used);
    }
    for (uint32_t number = first; number <= last; number++) {
        for (size_t i = 0; i < count; i++) {
            if (counters[i].buckets[series])
                distribution_add_values(values, counters[i].buckets[series][number]);
        }
    }
    for (size_t i = 0; i < count; i++)
        g_free(counters[i].buckets[series]);
}

static double add_tallies(Reader *reader, const GArray *tallies)
{
    double missing = 0;
    for (guint i = 0; i < tallies->len; i++) {
        const BlockTally *tally = &g_array_index(tallies, BlockTally, i);
        line_count_append(&reader->lines, &tally->lines, reader->line);
        reader->line += tally->negative_line ? tally->negative_line : tally->line;
        missing += (double)tally->missing;
        if (tally->negative_line)
            reader_fail(reader, "a value is negative, but a distribution takes only durations, "
                                "sizes and the like; leave such values out");
    }
    return missing;
}

double count_values(Reader *reader, const ValueQuery *query,
                    Distribution *const series[MAX_VALUE_SERIES])
{
    g_autoptr(GArray) tallies = g_array_new(false, true, sizeof(BlockTally));
    ValueSource source = {query, PTHREAD_MUTEX_INITIALIZER, &reader->cutter, tallies};
    const bool is_long = reader_head(reader).length >= DETECT_HEAD_BYTES;
    const size_t count = is_long ? MIN(read_options_jobs(reader->options), MAX_JOBS) : 1;
    ValueCounter counters[MAX_JOBS];
    for (size_t i = 0; i < MAX_JOBS; i++)
        counters[i] = (ValueCounter){&source, .first_used = BUCKET_COUNT};
    for (size_t i = 1; i < count; i++)
        counters[i].thread = g_thread_try_new("count", count_blocks, &counters[i], NULL);
    count_blocks(&counters[0]);
    for (size_t i = 1; i < count; i++)
        g_clear_pointer(&counters[i].thread, g_thread_join);
    for (size_t i = 0; i < MAX_VALUE_SERIES; i++)
        add_counters(counters, count, i, series[i]);
    return add_tallies(reader, tallies);
}
