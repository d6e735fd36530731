sources += files(
  'boxes.c',
  'drawn_frames.c',
  'flame_svg.c',
  'flame_text.c',
  'inclusive.c',
  'own_frames.c',
  'svg_document.c',
  'tooltip.c',
)
