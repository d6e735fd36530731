/* The tools whose results are the format `benchmark`, in each form that they write. */
#pragma once

#include "parsers/benchmark/results.h"

typedef struct {
    /* A key that only this tool's JSON has, in its quotes; NULL for text. */
    const char *json_key;
    /* For text: whether the head of an input has its results. It must be quick where it has not. */
    bool (*is_in)(Span head);
    void (*read)(Reader *reader, Results *results);
} BenchmarkForm;

extern const BenchmarkForm criterion_csv;
extern const BenchmarkForm criterion_json;
extern const BenchmarkForm dotnet_json;
extern const BenchmarkForm dotnet_table;
extern const BenchmarkForm go_text;
extern const BenchmarkForm google_console;
extern const BenchmarkForm google_csv;
extern const BenchmarkForm google_json;
extern const BenchmarkForm hyperfine_json;
extern const BenchmarkForm jmh_csv;
extern const BenchmarkForm jmh_json;
extern const BenchmarkForm jmh_text;
extern const BenchmarkForm pytest_json;
extern const BenchmarkForm pytest_text;
extern const BenchmarkForm rust_text;
