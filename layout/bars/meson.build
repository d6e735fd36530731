sources += files(
  'bars.c',
)
