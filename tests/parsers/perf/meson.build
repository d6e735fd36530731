test_files += files(
  'test_command_line.c',
  'test_perf_events.c',
  'test_perf_script.c',
  'test_perf_stat.c',
  'test_report_files.c',
  'test_report_rebuild.c',
  'test_report_round_trip.c',
  'test_report_rows.c',
  'test_report_style.c',
  'test_report_tokens.c',
)

subdir('data')
