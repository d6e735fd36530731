sources += files(
  'perf_report.c',
)
