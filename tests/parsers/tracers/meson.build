test_files += files(
  'test_bcc.c',
  'test_bcc_histogram.c',
  'test_bpftrace.c',
  'test_dtrace.c',
  'test_ftrace.c',
  'test_ftrace_graph.c',
  'test_latency_stats.c',
)
