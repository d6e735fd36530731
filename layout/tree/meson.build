sources += files(
  'cells.c',
  'names.c',
  'rows.c',
  'tree.c',
)
