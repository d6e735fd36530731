test_files += files(
  'test_graph_chart.c',
  'test_graph_layout.c',
)
