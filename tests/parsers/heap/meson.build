test_files += files(
  'test_dhat.c',
  'test_massif.c',
)
