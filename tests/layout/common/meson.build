test_files += files(
  'test_columns.c',
  'test_labels.c',
  'test_lines.c',
  'test_scale.c',
  'test_themes.c',
)
