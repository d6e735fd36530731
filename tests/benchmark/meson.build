test_files += files(
  'test_benchmark.c',
)
