test_files += files(
  'test_benchmark.c',
  'test_tools.c',
)
