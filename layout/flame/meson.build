sources += files(
  'callouts.c',
  'flame.c',
  'frame_text.c',
  'frames.c',
  'heights.c',
  'over_time.c',
  'paint.c',
  'ranking.c',
  'towers.c',
)
