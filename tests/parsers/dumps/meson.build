test_files += files(
  'test_dumps.c',
)
