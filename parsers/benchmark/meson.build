sources += files(
  'benchmark.c',
  'dotnet.c',
  'go_bench.c',
  'google.c',
  'hyperfine.c',
  'jmh.c',
  'lines.c',
  'parameters.c',
  'pytest.c',
  'results.c',
  'row_list.c',
  'rust.c',
)
