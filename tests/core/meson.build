test_files += files(
  'test_formats.c',
)
