sources += files(
  'flame_svg.c',
  'flame_text.c',
  'tooltip.c',
)
