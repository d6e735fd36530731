/* A libFuzzer target: bytes are read, selected, exported and laid out. FUZZ_FORMAT names their
 * format; without it they go through detection.
 *
 * Options follow from the input's length, which the fuzzer varies like anything else. So every
 * fixture is a seed as it is, and every finding is a file that the program can be run on. */
#include "analysis/pipeline.h"
#include "export/dot.h"
#include "export/export.h"
#include "export/pprof.h"
#include "export/table.h"
#include "layout/report/report.h"
#include "model/limits.h"
#include "parsers/format.h"
#include "tests/fuzz/target.h"
#include "tests/scenes.h"

static const char *format;

static bool one_in(GRand *dice, int count)
{
    return g_rand_int_range(dice, 0, count) == 0;
}

static const Chart *any_chart(GRand *dice)
{
    return CHARTS[g_rand_int_range(dice, 0, (int)g_strv_length((char **)CHARTS))];
}

static const char *any_size(GRand *dice)
{
    int count = 0;
    while (SIZES[count].name)
        count++;
    return SIZES[g_rand_int_range(dice, 0, count)].name;
}

static void export_all(const Profile *profile, const Comparison *comparison, GRand *dice)
{
    g_autoptr(GString) out = g_string_new(NULL);
    const bool json = one_in(dice, 2);
    /* A part of the program's own limit, to suit the fuzzer's on memory. */
    if (export_folded_size(profile) < LIMIT_FOLDED_BYTES / 64)
        export_folded(profile, true, out);
    export_rows(&(TableRequest){&profile, 1, comparison,
                                .form = (TableForm)g_rand_int_range(dice, 0, TABLE_LATEX + 1)},
                out, NULL);
    if (comparison)
        (json ? export_check_json : export_check_markdown)(comparison, out);
    export_info(profile, json, out);
    assert_true(g_utf8_validate_len(out->str, out->len, NULL));
    export_pprof(profile->input, out, NULL);
}

/* Labels are distinct within a figure, and a report's page may hold several. */
static void forget_labels(const Scene *scene)
{
    for (guint number = 0; number < scene->pages->len; number++) {
        const GArray *tooltips = ((const Drawing *)scene->pages->pdata[number])->tooltips;
        for (guint i = 0; i < tooltips->len; i++)
            g_array_index(tooltips, Tooltip, i).label = NO_ITEM;
    }
}

static void lay_out(ChartInput input, GRand *dice)
{
    const Style style = fixed_style(any_size(dice), THEMES[0]);
    Figure figure = {&style, any_chart(dice), input, .has_pages = style.size.is_paginated};
    figure.options.log = (figure.chart->supported_options & SUPPORTS_LOG) && one_in(dice, 3);
    figure.options.normalize = input.comparison && input.comparison->normalized;
    const bool is_report = figure.has_pages && one_in(dice, 2);
    g_debug("%s --size %s%s%s%s%s", is_report ? "report" : figure.chart->name, style.size.name,
            figure.options.log ? " --log" : "", input.comparison ? " --baseline" : "",
            figure.options.normalize ? " --normalize" : "",
            input.profiles[0]->is_reversed ? " --reverse" : "");

    g_autoptr(GError) error = NULL;
    CallGraph *graph = NULL;
    g_autoptr(Scene) scene =
        is_report ? report_layout(&figure, "", &error) : figure_layout(&figure, &graph, &error);
    assert_true(scene || error);
    if (scene && is_report)
        forget_labels(scene);
    if (scene)
        assert_sound_scene(scene, style.font_size);
    if (graph) {
        g_autoptr(GString) dot = g_string_new(NULL);
        export_dot(graph, "title", dot);
        call_graph_free(graph);
    }
}

static Input *read_any(Span bytes)
{
    const ReadOptions options = {.format = format,
                                 .reads_input_only = true,
                                 .keeps_times = true,
                                 .keeps_lines = true,
                                 .keeps_durations = true,
                                 .keeps_related_metrics = true,
                                 .is_compared = true};
    return read_input_from_memory(bytes, "input", &options, NULL);
}

int LLVMFuzzerInitialize(int *argc, char ***argv)
{
    format = g_getenv("FUZZ_FORMAT");
    assert_true(!format || format_named(format));
    g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
    g_setenv("CMOCKA_TEST_ABORT", "1", true);
    return 0;
}

/* A frame of `zstd --long=31` has 2 GiB reserved, of which only what the output fills is ever
 * touched. The fuzzer would count it all, and cannot see into the library anyway. */
static bool is_zstd(Span bytes)
{
    return span_starts_with(bytes, "\x28\xB5\x2F\xFD");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GRand) dice = g_rand_new_with_seed((guint32)size);
    AnalysisOptions options = {.selection.collapse_recursion = one_in(dice, 8),
                               .hides_secrets = true,
                               .joins_threads = true,
                               .comparing.tests_further_columns = true};
    options.selection.reverse = one_in(dice, 8);
    options.selection.own_code = one_in(dice, 8);
    options.projection = one_in(dice, 8) ? PROJECT_LINES : PROJECT_FUNCTIONS;
    options.comparing.normalize = one_in(dice, 2);
    const Span bytes = {(const char *)data, size};
    Input *input = is_zstd(bytes) ? NULL : read_any(bytes);
    if (!input)
        return 0;

    g_auto(Analysis) analysis;
    analysis_init(&analysis);
    analysis_add(&analysis, input, false, NULL);
    if (!analysis.baseline && one_in(dice, 4))
        analysis.baseline = read_any(span_head(bytes, size / 2));
    if (analysis_run(&analysis, &options, NULL)) {
        const Profile *profile = analysis.profiles->pdata[0];
        export_all(profile, analysis.comparison, dice);
        lay_out((ChartInput){&profile, 1, analysis.comparison}, dice);
    }
    return 0;
}
