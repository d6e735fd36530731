test_files += files(
  'test_call_formats.c',
  'test_estimate.c',
)
