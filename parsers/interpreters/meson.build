sources += files(
  'rprof.c',
  'stackprof.c',
)
