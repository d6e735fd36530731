sources += files(
  'dot.c',
  'folded.c',
  'info.c',
  'json.c',
  'table.c',
)
