sources += files(
  'counter_line.c',
  'perf_stat.c',
)
