sources += files(
  'check.c',
  'dot.c',
  'folded.c',
  'info.c',
  'json.c',
  'table.c',
)
