test_files += files(
  'test_render.c',
)
