test_files += files(
  'test_latency_stats.c',
  'test_perf_stat.c',
  'test_refusals.c',
  'test_table.c',
)
