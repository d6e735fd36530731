test_files += files(
  'test_call_tree.c',
  'test_distribution.c',
  'test_estimate.c',
  'test_times.c',
  'test_units.c',
)
