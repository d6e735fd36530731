test_files += files(
  'test_time_pattern.c',
)
