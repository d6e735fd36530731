test_files += files(
  'test_lines_and_phases.c',
  'test_report.c',
  'test_suite_pages.c',
  'test_summary.c',
)
