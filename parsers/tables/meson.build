sources += files(
  'cells.c',
  'column.c',
  'headings.c',
  'line_shape.c',
  'sheet_finish.c',
  'sheet_head.c',
  'table.c',
  'table_layout.c',
  'written_number.c',
)
