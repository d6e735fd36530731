sources += files(
  'box_text.c',
  'boxes.c',
  'curves.c',
  'edge_labels.c',
  'fitting.c',
  'graph.c',
  'layout.c',
  'order.c',
  'picture.c',
  'positions.c',
  'ranks.c',
)
