test_files += files(
  'test_categories.c',
  'test_groups.c',
)
