test_files += files(
  'test_call_formats.c',
)
