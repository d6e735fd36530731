test_files += files(
  'test_cpuprofile.c',
  'test_demangle.c',
  'test_json.c',
  'test_pprof.c',
  'test_speedscope.c',
  'test_trace_event.c',
)
