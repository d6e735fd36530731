sources += files(
  'cpuprofile.c',
  'perf_data.c',
  'pprof.c',
  'speedscope.c',
)
