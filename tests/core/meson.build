test_files += files(
  'test_call_tree.c',
  'test_combining.c',
  'test_export.c',
  'test_functions.c',
  'test_groups.c',
  'test_includes.c',
  'test_limits.c',
  'test_outputs.c',
  'test_pairing.c',
  'test_selection.c',
  'test_units.c',
  'test_usage.c',
)
