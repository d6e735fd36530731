test_files += files(
  'test_strace.c',
)
