sources += files(
  'chart.c',
  'figure.c',
  'scene.c',
)

subdir('bars')
subdir('breakdown')
subdir('common')
subdir('curve')
subdir('distribution')
subdir('flame')
subdir('graph')
subdir('report')
subdir('timeline')
subdir('tree')
