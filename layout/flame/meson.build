sources += files(
  'flame.c',
)
