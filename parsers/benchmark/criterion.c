/* A result is two files: `benchmark.json` has the name, and `estimates.json` the times in ns. */
#include "parsers/benchmark/criterion.h"

#include "model/error.h"
#include "parsers/benchmark/benchmark.h"
#include "parsers/benchmark/parameters.h"

#include <math.h>

static const struct {
    const char *name;
    const char *key; /* that a whole one has */
} RESULT_FILES[] = {{"benchmark.json", "\"full_id\""}, {"estimates.json", "\"median_abs_dev\""}};

static bool has_file(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_file_test(path, G_FILE_TEST_IS_REGULAR);
}

/* `tukey.json` is written first, so a run that was cut short has that. */
bool is_criterion_result(const char *folder)
{
    return has_file(folder, "tukey.json") ||
           (has_file(folder, RESULT_FILES[0].name) && has_file(folder, RESULT_FILES[1].name));
}

/* A file that is empty or cut would take its benchmark out of the gate, or give its times to
 * another. */
static bool append_file(GString *text, const char *folder, size_t index, GError **error)
{
    g_autofree char *path = g_build_filename(folder, RESULT_FILES[index].name, NULL);
    g_autofree char *contents = NULL;
    if (!g_file_get_contents(path, &contents, NULL, NULL) ||
        !strstr(contents, RESULT_FILES[index].key) || !g_str_has_suffix(g_strchomp(contents), "}"))
        return fail(error, ERROR_INPUT, "%s: is missing or damaged; run that benchmark again",
                    path);
    g_string_append_printf(text, "%s%s", text->len > 1 ? "," : "", contents);
    return true;
}

GString *criterion_text(const GPtrArray *folders, GError **error)
{
    g_autoptr(GString) text = g_string_new("[");
    for (guint i = 0; i < folders->len; i++) {
        if (!append_file(text, folders->pdata[i], 0, error) ||
            !append_file(text, folders->pdata[i], 1, error))
            return NULL;
    }
    g_string_append_c(text, ']');
    return g_steal_pointer(&text);
}

typedef struct {
    double value;
    double standard_error;
} TimeEstimate;

static TimeEstimate read_estimate(Json *json)
{
    TimeEstimate estimate = {NAN, NAN};
    for (JsonLevel members = json_members(json); json_next(json, members);) {
        if (json_key_is(json, "point_estimate"))
            estimate.value = json_amount(json);
        else if (json_key_is(json, "standard_error"))
            estimate.standard_error = json_amount(json);
    }
    return estimate;
}

/* Either file. The time that criterion prints is the slope over batches of growing size, or the
 * mean where they had one size. */
static void read_file(Json *json, Results *results, GString *name)
{
    TimeEstimate slope = {NAN, NAN};
    TimeEstimate mean = slope;
    for (JsonLevel members = json_members(json); json_next(json, members);) {
        if (json_key_is(json, "full_id"))
            json_copy_text(json, name);
        else if (json_key_is(json, "slope"))
            slope = read_estimate(json);
        else if (json_key_is(json, "mean"))
            mean = read_estimate(json);
    }
    const TimeEstimate time = isnan(slope.value) ? mean : slope;
    if (isnan(time.value))
        return;
    const size_t row = results_row(results, (BenchmarkId){.name = span_of_string(name)});
    results_add_path_parameters(results, row, span_of_string(name), span_of_string(name));
    criterion_add(results, row, (Measure){SPAN("time"), SPAN(UNIT_NANOSECONDS), time.value},
                  time.standard_error);
}

/* The list that criterion_text() makes, or an `estimates.json` alone. */
static void read_criterion_json(Reader *reader, Results *results)
{
    g_autoptr(GString) name = g_string_new("benchmark");
    g_autoptr(Json) json = json_open(reader);
    if (!json_is(json, JSON_LIST)) {
        read_file(json, results, name);
        return;
    }
    for (JsonLevel files = json_elements(json); json_next(json, files);)
        read_file(json, results, name);
}

/* The `estimates.json` under `change` has ratios, and lacks this key. */
const BenchmarkForm criterion_json = {.json_key = "\"median_abs_dev\"",
                                      .read = read_criterion_json};

void criterion_add(Results *results, size_t row, Measure estimate, double standard_error)
{
    enum { DEFAULT_SAMPLES = 100 };
    results_add(results, row, estimate);
    estimate.value = deviation_of_iteration(standard_error, DEFAULT_SAMPLES);
    results_state_spread(results, row, estimate, 0);
}
