sources += files(
  'aligned.c',
  'builder_finish.c',
  'builder_head.c',
  'cells.c',
  'column.c',
  'headings.c',
  'table.c',
  'table_layout.c',
)
