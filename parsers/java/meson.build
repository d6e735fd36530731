sources += files(
  'flame_html.c',
  'java_source.c',
  'jfr.c',
  'jfr_chunk.c',
  'jfr_first_samples.c',
)
