sources += files(
  'pprof.c',
  'pprof_frames.c',
  'pprof_saved.c',
  'pprof_wire.c',
)
