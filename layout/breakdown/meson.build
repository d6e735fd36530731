sources += files(
  'bar_data.c',
  'breakdown.c',
  'history.c',
)
