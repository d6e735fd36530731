sources += files(
  'chart.c',
  'figure.c',
  'scene.c',
)

subdir('bars')
subdir('breakdown')
subdir('common')
subdir('flame')
subdir('graph')
subdir('report')
subdir('timeline')
subdir('tree')
