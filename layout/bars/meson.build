sources += files(
  'bars.c',
  'board.c',
  'columns.c',
  'gather.c',
  'marks.c',
  'paints.c',
  'picks.c',
  'remarks.c',
  'roster.c',
  'rows.c',
  'ruler.c',
  'scales.c',
)
