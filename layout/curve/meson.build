sources += files(
  'curve.c',
  'curve_data.c',
)
