sources += files(
  'folded.c',
)
