test_files += files(
  'test_drawn_svg.c',
  'test_flame_text.c',
  'test_own_svg.c',
)
