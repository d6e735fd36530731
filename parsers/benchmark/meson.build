sources += files(
  'benchmark.c',
  'go_bench.c',
  'hyperfine.c',
)
