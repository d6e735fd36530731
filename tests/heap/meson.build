test_files += files(
  'test_massif.c',
)
