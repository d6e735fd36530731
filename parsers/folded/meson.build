sources += files(
  'folded.c',
  'line.c',
)
