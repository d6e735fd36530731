#include "parsers/benchmark/benchmark.h"

#include "parsers/format.h"
#include "parsers/json/json_kind.h"

static Sniff sniff_benchmark(Span head)
{
    return json_kind(head) == JSON_HYPERFINE ? SNIFF_CERTAIN : go_bench_sniff(head);
}

static void read_benchmark(Reader *reader)
{

    reader->profile->table = table_new();
    reader->profile->table->overlapping = true;
    reader->has_no_total = true;
    if (json_kind(reader_head(reader)) == JSON_HYPERFINE)
        hyperfine_read(reader);
    else
        go_bench_read(reader);
}

const Format benchmark_format = {
    .name = "benchmark",
    .summary = "the output of `go test -bench`, and hyperfine's JSON",
    .sniff = sniff_benchmark,
    .read = read_benchmark,
};
