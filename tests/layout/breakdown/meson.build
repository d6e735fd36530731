test_files += files(
  'test_breakdown.c',
)
