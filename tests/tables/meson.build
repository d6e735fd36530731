test_files += files(
  'test_aligned.c',
  'test_refusals.c',
  'test_table.c',
)
