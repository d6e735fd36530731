sources += files(
  'frame.c',
  'header.c',
  'line.c',
  'perf_script.c',
  'records.c',
)
