sources += files(
  'ghc.c',
  'ghc_json.c',
  'importtime.c',
  'instruments.c',
)
