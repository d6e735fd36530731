sources += files(
  'bcc.c',
  'bcc_histogram.c',
  'bpf_frame.c',
  'bpftrace.c',
  'bpftrace_maps.c',
  'dtrace.c',
  'ftrace.c',
  'ftrace_graph.c',
  'ftrace_graph_line.c',
  'ftrace_line.c',
  'latency_stats.c',
  'printed_stack.c',
)
