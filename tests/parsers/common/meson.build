test_files += files(
  'test_decompress.c',
  'test_demangle.c',
  'test_line_count.c',
  'test_paste.c',
  'test_stripping.c',
  'test_unsupported_formats.c',
)
