test_files += files(
  'test_java.c',
)
