sources += files(
  'bins.c',
  'distribution.c',
  'percentile_lines.c',
  'percentile_table.c',
)
