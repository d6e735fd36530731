sources += files(
  'call_graph.c',
  'neighbours.c',
  'reduced_tree.c',
  'shortlist.c',
)
