sources += files(
  'glyph_masks.c',
  'painter.c',
  'pdf.c',
  'png.c',
  'svg.c',
  'svg_picture.c',
)
