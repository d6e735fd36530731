test_files += files(
  'test_flame.c',
  'test_flame_chart.c',
  'test_labels.c',
  'test_render.c',
  'test_themes.c',
)
