sources += files(
  'bars.c',
  'cells.c',
  'marks.c',
  'notes.c',
  'visible.c',
)
