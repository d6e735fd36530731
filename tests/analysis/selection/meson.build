test_files += files(
  'test_selection.c',
)
