test_files += files(
  'test_aligned.c',
  'test_cell_log.c',
  'test_refusals.c',
  'test_roles.c',
  'test_table.c',
)
