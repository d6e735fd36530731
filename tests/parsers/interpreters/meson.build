test_files += files(
  'test_interpreters.c',
)
