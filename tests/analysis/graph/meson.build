test_files += files(
  'test_call_graph.c',
)
