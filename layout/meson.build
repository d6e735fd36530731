sources += files(
  'axis.c',
  'body.c',
  'chart.c',
  'coloring.c',
  'draw.c',
  'exhibit.c',
  'figure.c',
  'gone.c',
  'heading.c',
  'labels.c',
  'matches.c',
  'paragraph.c',
  'scene.c',
  'short_names.c',
  'style.c',
  'theme.c',
  'wording.c',
)

subdir('bars')
subdir('flame')
subdir('graph')
subdir('report')
subdir('tree')
