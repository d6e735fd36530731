sources += files(
  'latency_stats.c',
  'perf_stat.c',
  'table.c',
  'written_number.c',
)
