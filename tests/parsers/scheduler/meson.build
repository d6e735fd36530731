test_files += files(
  'test_critical_path.c',
  'test_system_calls.c',
  'test_waits.c',
)
