sources += files(
  'line.c',
  'perf_script.c',
)
