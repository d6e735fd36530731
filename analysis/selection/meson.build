sources += files(
  'pattern.c',
  'redaction.c',
  'secrets.c',
  'selection.c',
)
