sources += files(
  'cpuprofile.c',
  'cpuprofile_nodes.c',
  'json_kind.c',
  'script_frame.c',
  'speedscope.c',
  'speedscope_profile.c',
)
