test_files += files(
  'test_summaries.c',
)
