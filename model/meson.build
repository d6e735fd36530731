sources += files(
  'error.c',
  'profile.c',
  'symbols.c',
  'table.c',
  'text.c',
  'transform.c',
  'tree.c',
  'units.c',
)
