test_files += files(
  'test_firefox.c',
)
