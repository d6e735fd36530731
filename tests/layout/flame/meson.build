test_files += files(
  'test_flame.c',
  'test_flame_chart.c',
)
