test_files += files(
  'test_damaged_lines.c',
  'test_formats.c',
  'test_metric_choice.c',
  'test_read_runs.c',
)

subdir('benchmark')
subdir('calls')
subdir('common')
subdir('distributions')
subdir('dumps')
subdir('firefox')
subdir('folded')
subdir('heap')
subdir('indented')
subdir('interpreters')
subdir('java')
subdir('json')
subdir('perf')
subdir('pictures')
subdir('pprof')
subdir('scheduler')
subdir('summaries')
subdir('syscalls')
subdir('tables')
subdir('trace_cmd')
subdir('tracers')
