test_files += files(
  'test_bucket_rows.c',
  'test_functions.c',
)

subdir('comparison')
subdir('graph')
subdir('groups')
subdir('names')
subdir('runs')
subdir('selection')
subdir('time')
