sources += files(
  'conversion.c',
  'description.c',
  'merge.c',
  'runs.c',
  'statistics.c',
)
