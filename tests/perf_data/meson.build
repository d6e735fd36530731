test_files += files(
  'test_perf_data.c',
)
