sources += files(
  'critical_path.c',
  'history.c',
  'schedule.c',
  'stack_signs.c',
  'system_call_names.c',
  'system_calls.c',
  'thread_event.c',
  'time_weights.c',
)
