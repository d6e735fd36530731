sources += files(
  'display_names.c',
  'frame_names.c',
  'group_names.c',
  'identity.c',
  'input_names.c',
  'libraries.c',
  'plumbing.c',
  'projection.c',
  'sentence_name.c',
  'short_names.c',
)
