test_files += files(
  'test_damaged_lines.c',
  'test_decompress.c',
  'test_formats.c',
  'test_line_count.c',
  'test_paste.c',
  'test_stripping.c',
  'test_unsupported_formats.c',
)
