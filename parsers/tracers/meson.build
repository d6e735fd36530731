sources += files(
  'bcc.c',
  'bpftrace.c',
  'dtrace.c',
  'ftrace.c',
  'ftrace_graph.c',
)
