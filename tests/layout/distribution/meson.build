test_files += files(
  'test_distribution_chart.c',
)
