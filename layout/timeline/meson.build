sources += files(
  'counters.c',
  'lanes.c',
  'step_area.c',
  'timeline.c',
)
