test_files += files(
  'test_combining.c',
  'test_export.c',
  'test_formats.c',
  'test_functions.c',
  'test_includes.c',
  'test_limits.c',
  'test_outputs.c',
  'test_pairing.c',
  'test_selection.c',
  'test_stripping.c',
  'test_units.c',
  'test_usage.c',
)
