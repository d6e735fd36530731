sources += files(
  'distributions.c',
  'functions.c',
  'pipeline.c',
  'ranking.c',
  'ranking_rows.c',
  'suites.c',
  'wait_sites.c',
)

subdir('comparison')
subdir('graph')
subdir('groups')
subdir('names')
subdir('runs')
subdir('selection')
subdir('time')
