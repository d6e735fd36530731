test_files += files(
  'test_report_files.c',
  'test_report_rebuild.c',
  'test_report_round_trip.c',
  'test_report_rows.c',
  'test_report_style.c',
  'test_report_tokens.c',
)
