sources += files(
  'chart.c',
  'figure.c',
  'scene.c',
)

subdir('bars')
subdir('common')
subdir('flame')
subdir('graph')
subdir('report')
subdir('tree')
