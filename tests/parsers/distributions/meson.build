test_files += files(
  'test_histograms.c',
  'test_values.c',
)
