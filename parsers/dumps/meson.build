sources += files(
  'dump_lines.c',
  'macos_sample.c',
  'printed_tree.c',
  'stack_dump.c',
)
