sources += files(
  'gpu_table.c',
  'metric_tables.c',
  'node_prof.c',
  'nsys.c',
  'nvprof.c',
  'perf_trace.c',
)
