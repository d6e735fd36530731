test_files += files(
  'test_figure_sets.c',
  'test_folders.c',
  'test_limits.c',
  'test_manual.c',
  'test_outputs.c',
  'test_privacy.c',
  'test_record.c',
  'test_usage.c',
)
