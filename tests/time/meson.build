test_files += files(
  'test_breakdown.c',
  'test_categories.c',
  'test_time_pattern.c',
  'test_timeline.c',
  'test_times.c',
)
