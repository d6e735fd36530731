sources += files(
  'tree.c',
)
