sources += files(
  'trace_dat.c',
)
