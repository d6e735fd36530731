sources += files(
  'perf_data.c',
  'recording.c',
  'through_perf.c',
)

if can_symbolize
  sources += files(
    'advice.c',
    'depth_limit.c',
    'direct.c',
    'processes.c',
    'record_queue.c',
    'sample.c',
    'sorted_runs.c',
    'stack_counter.c',
    'stack_table.c',
    'tracepoints.c',
  )
endif
