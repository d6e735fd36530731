sources += files(
  'drawing.c',
  'help.c',
  'inputs.c',
  'messages.c',
  'options.c',
  'outputs.c',
  'safe_write.c',
  'settings.c',
  'values.c',
)
