sources += files(
  'format.c',
  'read.c',
)

subdir('benchmark')
subdir('calls')
subdir('common')
subdir('dumps')
subdir('folded')
subdir('heap')
subdir('java')
subdir('json')
subdir('perf')
subdir('pictures')
subdir('pprof')
subdir('tables')
subdir('tracers')
