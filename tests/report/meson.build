test_files += files(
  'test_report.c',
)
