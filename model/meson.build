sources += files(
  'error.c',
  'numbers.c',
  'profile.c',
  'profile_edit.c',
  'symbols.c',
  'table.c',
  'text.c',
  'times.c',
  'transform.c',
  'tree.c',
  'units.c',
  'waits.c',
)
