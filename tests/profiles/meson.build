test_files += files(
  'test_cpuprofile.c',
  'test_demangle.c',
  'test_pprof.c',
  'test_speedscope.c',
)
