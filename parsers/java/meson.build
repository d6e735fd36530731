sources += files(
  'flame_html.c',
  'jfr.c',
  'jfr_chunk.c',
)
