test_files += files(
  'test_export.c',
  'test_save.c',
)
