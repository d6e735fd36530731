#include "parsers/benchmark/benchmark.h"

#include "parsers/format.h"
#include "parsers/json/json_kind.h"

static const BenchmarkForm *const FORMS[] = {
    &google_json, &jmh_json,       &pytest_json,  &dotnet_json,   &criterion_json,
    &go_text,     &google_console, &google_csv,   &jmh_text,      &jmh_csv,
    &pytest_text, &rust_text,      &dotnet_table, &criterion_csv,
};

/* NULL if it has none. */
static const BenchmarkForm *form_of(Span head)
{
    const JsonKind kind = json_kind(head);
    if (kind == JSON_HYPERFINE)
        return &hyperfine_json;
    const bool may_be_json = kind == JSON_OTHER || kind == JSON_UNDECIDED;
    for (size_t i = 0; i < G_N_ELEMENTS(FORMS); i++) {
        const BenchmarkForm *form = FORMS[i];
        if (form->json_key ? may_be_json && span_contains(head, form->json_key) : form->is_in(head))
            return form;
    }
    return NULL;
}

static Sniff sniff_benchmark(Span head)
{
    return form_of(head) ? SNIFF_CERTAIN : SNIFF_NO;
}

static void read_benchmark(Reader *reader)
{
    const BenchmarkForm *form = form_of(reader_head(reader));
    g_autoptr(Results) results = results_new(reader);
    (form ? form : &go_text)->read(reader, results);
    results_finish(results);
}

const Format benchmark_format = {
    .name = "benchmark",
    .summary = "results of Go, Google Benchmark, JMH, pytest, Rust, .NET or hyperfine",
    .sniff = sniff_benchmark,
    .read = read_benchmark,
};
