sources += files(
  'aligned.c',
  'builder_finish.c',
  'builder_head.c',
  'cells.c',
  'column.c',
  'headings.c',
  'histogram.c',
  'table.c',
  'table_layout.c',
  'written_number.c',
)
