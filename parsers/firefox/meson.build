sources += files(
  'document.c',
  'firefox.c',
  'frames.c',
)

if can_symbolize
  sources += files('addresses.c')
endif
