sources += files(
  'call_graph.c',
  'reduced_tree.c',
  'shortlist.c',
)
