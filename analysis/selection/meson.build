sources += files(
  'pattern.c',
  'redaction.c',
  'selection.c',
)
