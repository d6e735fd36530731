test_files += files(
  'test_manual.c',
)
