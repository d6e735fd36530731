sources += files(
  'format.c',
  'read.c',
)

subdir('common')
subdir('folded')
subdir('json')
subdir('perf')
subdir('pictures')
subdir('pprof')
subdir('tables')
subdir('tracers')
