sources += files(
  'callgrind.c',
  'callgrind_costs.c',
  'gprof.c',
  'marshal.c',
  'pstats.c',
  'pstats_functions.c',
  'pstats_saved.c',
)
