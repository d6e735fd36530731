sources += files(
  'dump_lines.c',
  'macos_sample.c',
  'outline.c',
  'stack_dump.c',
)
