sources += files(
  'callouts.c',
  'flame.c',
  'frame_text.c',
  'frames.c',
  'heights.c',
  'naming.c',
  'outside_labels.c',
  'over_time.c',
  'paint.c',
  'ranking.c',
  'roles.c',
  'towers.c',
)
