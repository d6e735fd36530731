test_files += files(
  'test_curve.c',
)
