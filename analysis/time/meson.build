sources += files(
  'readings.c',
  'steps.c',
  'time_pattern.c',
  'time_series.c',
)
