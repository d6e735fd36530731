test_files += files(
  'test_bar_properties.c',
  'test_bar_series.c',
  'test_bars.c',
  'test_wait_sites.c',
)
