test_files += files(
  'test_trace_dat.c',
)
