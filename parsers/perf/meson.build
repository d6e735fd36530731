sources += files(
  'command_line.c',
  'description.c',
  'event_choice.c',
  'events.c',
)

subdir('data')
subdir('report')
subdir('script')
subdir('stat')
