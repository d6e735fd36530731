test_files += files(
  'test_projection.c',
)
