libraries += dependency('yajl', include_type: 'system')

sources += files(
  'json_formats.c',
  'json_kind.c',
  'json_numbers.c',
  'script_frame.c',
  'speedscope.c',
  'speedscope_profile.c',
  'trace.c',
  'trace_calls.c',
  'trace_event.c',
  'v8_profile.c',
  'v8_tree.c',
)
