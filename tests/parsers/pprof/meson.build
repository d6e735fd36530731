test_files += files(
  'test_pprof.c',
)
