test_files += files(
  'test_cpuprofile.c',
  'test_json.c',
  'test_speedscope.c',
  'test_trace_event.c',
)
