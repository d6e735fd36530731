test_files += files(
  'test_cpuprofile.c',
  'test_decompress.c',
  'test_demangle.c',
  'test_foreign.c',
  'test_perf_data.c',
  'test_pprof.c',
  'test_speedscope.c',
)
