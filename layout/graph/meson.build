sources += files(
  'graph.c',
)
