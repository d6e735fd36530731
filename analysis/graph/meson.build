sources += files(
  'call_graph.c',
  'candidates.c',
  'digest.c',
  'shortlist.c',
)
