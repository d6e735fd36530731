/* Each job has an object for each direction, and that one for each kind of latency, with its
 * percentiles and, in json+, its buckets. Clones of a job have one name, and are one series. */
#include "parsers/distributions/fio.h"

#include "parsers/distributions/bucket_rows.h"
#include "parsers/distributions/percentiles.h"

#include <math.h>

/* Of completion, in all, and of submission. */
typedef enum { FIO_CLAT, FIO_LAT, FIO_SLAT, FIO_LATENCY_COUNT } FioLatency;

static const char *const LATENCY_NAMES[FIO_LATENCY_COUNT] = {"clat", "lat", "slat"};

typedef struct {
    Json *json;
    Distributions *latencies[FIO_LATENCY_COUNT];
    bool has_percentiles[FIO_LATENCY_COUNT]; /* and not buckets, in some series */
    GString *job;
    GString *direction;
    double operations; /* in that direction */
    uint32_t group;    /* of the job */
    PairIndex *groups; /* pairs of the name of a series and a group that it has jobs in */
} FioOutput;

/* Puts each key in `rank` and its number in `value`. For a percentile, `"99.000000": 2039808`, they
 * are just that. For a bin, `"49920": 12`, they are a latency and its count. */
static void read_pairs(Json *json, GArray *pairs)
{
    for (JsonLevel members = json_members(json); json_next(json, members);) {
        RankedValue pair = {.value = json_amount(json)};
        /* fio 2 has the buckets by number, with some constants among them. */
        if (parse_number(json->value->key, &pair.rank))
            g_array_append_val(pairs, pair);
    }
}

static Distribution *series_of(const FioOutput *fio, FioLatency latency)
{
    g_autofree char *name = g_strjoin(" ", fio->job->str, fio->direction->str, NULL);
    const SymbolId id = reader_row_name(fio->json->reader, span_trim(span_of(name)));
    pair_index_add(fio->groups, id, fio->group, NULL);
    return distributions_series(fio->latencies[latency], id)->values;
}

/* `nanoseconds` is the unit of the values. Returns the series that got them, or NULL. */
static Distribution *read_latency(FioOutput *fio, FioLatency latency, double nanoseconds)
{
    Json *json = fio->json;
    g_autoptr(GArray) percentiles = g_array_new(false, false, sizeof(RankedValue));
    g_autoptr(GArray) bins = g_array_new(false, false, sizeof(RankedValue));
    RankedValue greatest = {100, 0};
    double count = fio->operations;
    for (JsonLevel members = json_members(json); json_next(json, members);) {
        if (json_key_is(json, "N"))
            count = json_amount(json);
        else if (json_key_is(json, "max"))
            greatest.value = json_amount(json);
        else if (json_key_is(json, "percentile"))
            read_pairs(json, percentiles);
        else if (json_key_is(json, "bins") && nanoseconds == 1)
            read_pairs(json, bins);
    }
    if (reader_failed(json->reader) || count == 0 || percentiles->len + bins->len == 0)
        return NULL;
    Distribution *values = series_of(fio, latency);
    for (guint i = 0; i < bins->len; i++) {
        const RankedValue bin = g_array_index(bins, RankedValue, i);
        distribution_add_value(values, bin.rank, bin.value);
    }
    if (bins->len > 0)
        return values;
    /* A percentile is the middle of a bucket, and so may pass the maximum of the same rank. */
    for (guint i = 0; i < percentiles->len; i++)
        greatest.value = fmax(greatest.value, g_array_index(percentiles, RankedValue, i).value);
    g_array_append_val(percentiles, greatest);
    for (guint i = 0; i < percentiles->len; i++) {
        RankedValue *listed = &g_array_index(percentiles, RankedValue, i);
        *listed =
            (RankedValue){rank_of_percentile(listed->rank, count), listed->value * nanoseconds};
    }
    add_ranked_values(values, percentiles, count);
    fio->has_percentiles[latency] = true;
    return values;
}

/* fio 2 has `clat` in µs where fio 3 has `clat_ns`. */
static void read_direction(FioOutput *fio)
{
    Json *json = fio->json;
    span_assign(fio->direction, json->value->key);
    fio->operations = 0;
    double throughput = 0;
    Distribution *filled[FIO_LATENCY_COUNT] = {0};
    for (JsonLevel members = json_members(json); json_next(json, members);) {
        Span key = json->value->key;
        const double nanoseconds = take_suffix(&key, "_ns") ? 1 : 1000;
        FioLatency latency = 0;
        while (latency < FIO_LATENCY_COUNT && !span_is(key, LATENCY_NAMES[latency]))
            latency++;
        /* A sync is not submitted first, so its only latency is that of completion. */
        if (latency < FIO_LATENCY_COUNT)
            filled[latency] = read_latency(
                fio, g_str_equal(fio->direction->str, "sync") ? FIO_CLAT : latency, nanoseconds);
        else if (span_is(key, "total_ios"))
            fio->operations = json_amount(json);
        else if (span_is(key, "iops"))
            throughput = json_amount(json);
    }
    for (FioLatency each = 0; each < FIO_LATENCY_COUNT; each++) {
        if (filled[each] && throughput > 0)
            filled[each]->throughput += throughput;
    }
}

/* `mixed` is the sum of the directions, where those are given too; `All clients` that of the jobs.
 */
static void read_job(FioOutput *fio)
{
    static const char *const directions[] = {"read", "write", "trim", "sync", NULL};
    Json *json = fio->json;
    g_string_truncate(fio->job, 0);
    g_string_truncate(fio->direction, 0);
    for (JsonLevel members = json_members(json); json_next(json, members);) {
        if (json_key_is(json, "jobname")) {
            json_copy_text(json, fio->job);
        } else if (json_key_is(json, "groupid")) {
            fio->group = (uint32_t)fmin(fmax(json_number(json), 0), UINT32_MAX);
        } else if (g_str_equal(fio->job->str, "All clients")) {
            continue;
        } else if (json_key_is(json, "error") && json_number(json) > 0) {
            json->reader->input->has_failed_runs = true;
            input_note(json->reader->input, NOTE_DAMAGE, 0, "A job ended with an error.");
        } else if (span_is_any(json->value->key, directions) ||
                   (json_key_is(json, "mixed") && fio->direction->len == 0)) {
            read_direction(fio);
        }
    }
}

/* The jobs of a group run side by side, and `stonewall` starts the next group after them. */
static void average_groups(const FioOutput *fio, const Distributions *latencies)
{
    g_autofree unsigned *counts = g_new0(unsigned, fio->json->reader->profile->symbols->count + 1);
    for (uint32_t i = 0; i < fio->groups->count; i++)
        counts[fio->groups->pairs[i].first]++;
    for (guint i = 0; i < latencies->series->len; i++) {
        const Series *series = &g_array_index(latencies->series, Series, i);
        series->values->throughput /= MAX(counts[series->name], 1);
    }
}

void fio_read(Json *json)
{
    Reader *reader = json->reader;
    g_autoptr(GString) job = g_string_new(NULL);
    g_autoptr(GString) direction = g_string_new(NULL);
    g_autoptr(PairIndex) groups = pair_index_new();
    FioOutput fio = {json, .job = job, .direction = direction, .groups = groups};
    for (FioLatency each = 0; each < FIO_LATENCY_COUNT; each++)
        fio.latencies[each] = distributions_new(UNIT_NANOSECONDS, true);
    for (JsonLevel members = json_members(json); json_next(json, members);) {
        if (json_key_is(json, "fio version"))
            input_add_fact(reader->input, "Recorded with", json_string(json));
        if (!json_key_is(json, "jobs") && !json_key_is(json, "client_stats"))
            continue;
        for (JsonLevel jobs = json_elements(json); json_next(json, jobs);)
            read_job(&fio);
    }
    for (FioLatency each = 0; each < FIO_LATENCY_COUNT; each++) {
        g_autoptr(Distributions) latencies = fio.latencies[each];
        if (latencies->series->len == 0 ||
            !reader_offer_metric(reader, span_of(LATENCY_NAMES[each])))
            continue;
        average_groups(&fio, latencies);
        set_primary_distributions(reader, g_steal_pointer(&latencies));
        if (fio.has_percentiles[each])
            note_listed_percentiles(reader);
    }
    if (reader->input->metrics->len == 0)
        reader_fail(reader, "has no percentiles of latency; run fio with --clat_percentiles=1, and "
                            "without --gtod_reduce");
}
