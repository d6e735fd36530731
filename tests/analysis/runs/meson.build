test_files += files(
  'test_combining.c',
  'test_statistics.c',
)
