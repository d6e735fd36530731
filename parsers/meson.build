sources += files(
  'batch.c',
  'blocks.c',
  'decompress.c',
  'demangle.c',
  'detect.c',
  'folded.c',
  'folded_line.c',
  'foreign.c',
  'format.c',
  'names.c',
  'nature.c',
  'paste.c',
  'perf_common.c',
  'perf_script.c',
  'perf_script_line.c',
  'read.c',
  'reader.c',
  'scan.c',
  'stream.c',
)

subdir('perf_report')
subdir('pictures')
subdir('profiles')
subdir('tables')
subdir('tracers')
