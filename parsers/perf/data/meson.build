sources += files(
  'perf_data.c',
  'recording.c',
  'through_perf.c',
)

if can_symbolize
  sources += files(
    'advice.c',
    'direct.c',
    'processes.c',
    'records.c',
    'runs.c',
    'sample.c',
    'stack_table.c',
    'stacks.c',
  )
endif
