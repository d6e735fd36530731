sources += files(
  'callouts.c',
  'captions.c',
  'cells.c',
  'flame.c',
  'frames.c',
)
