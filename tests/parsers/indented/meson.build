test_files += files(
  'test_indented.c',
)
