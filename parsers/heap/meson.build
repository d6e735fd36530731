sources += files(
  'massif.c',
)
