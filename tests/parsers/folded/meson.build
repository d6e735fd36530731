test_files += files(
  'test_folded.c',
)
