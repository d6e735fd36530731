sources += files(
  'bars.c',
  'cells.c',
  'data.c',
  'marks.c',
  'notes.c',
  'visible.c',
)
