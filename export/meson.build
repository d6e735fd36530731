sources += files(
  'folded.c',
  'info.c',
  'json.c',
  'table.c',
)
