test_files += files(
  'test_lanes.c',
  'test_readings.c',
  'test_timeline.c',
)
