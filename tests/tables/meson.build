test_files += files(
  'test_refusals.c',
  'test_table.c',
)
