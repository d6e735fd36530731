sources += files(
  'dhat.c',
  'massif.c',
  'valgrind_frame.c',
)
