sources += files(
  'category_panels.c',
  'counters.c',
  'lane_picture.c',
  'lanes.c',
  'state_lanes.c',
  'step_area.c',
  'threads.c',
  'timeline.c',
)
