sources += files(
  'dump_lines.c',
  'macos_sample.c',
  'stack_dump.c',
)
