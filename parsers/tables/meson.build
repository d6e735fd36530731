sources += files(
  'cells.c',
  'column.c',
  'counter_line.c',
  'headings.c',
  'latency_stats.c',
  'perf_stat.c',
  'sheet_finish.c',
  'sheet_head.c',
  'table.c',
  'table_layout.c',
  'written_number.c',
)
